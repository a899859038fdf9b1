// Package upgrade tests that the present build takes over whatever an earlier release has stored.
//
// Each release is built from the git history and writes job folders, a cluster's state and pickled
// selectors. The tests run both programs as a user does, and import nothing of Tandem's. They compare
// steps, selections and predictions, since a later release may rightly add to the other figures.
package upgrade
