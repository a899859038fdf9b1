// Package stats says how far a job's figures can be trusted: intervals, paired tests, stability
// and correlations. It does no I/O, and keeps to package numeric's rules, so that it gives the
// same bits on every processor.
package stats

// Level is the share of intervals that may miss, and of jobs that may claim a difference where there is none.
const Level = 0.05
