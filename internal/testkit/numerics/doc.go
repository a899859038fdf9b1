// Package numerics tests that no score moves while the version of the numerics stays.
//
// Nodes of one version share a job's tasks, and a job resumes under any build of its version, so each
// must compute the very same numbers. testdata/numerics-N.txt holds a digest for each of many small runs.
//
// After adding a learner, metric or strategy, or raising job.Numerics, record the new runs:
//
//	go test ./internal/testkit/numerics -update
//
// To check another build, such as a release, add -binary PATH.
package numerics
