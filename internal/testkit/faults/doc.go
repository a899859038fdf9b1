// Package faults holds tests that break a real cluster in the middle of a job.
// docs/cluster.md says what they check and how to run more of them.
package faults
