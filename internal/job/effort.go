package job

import "time"

// Counts measure work done. Caches and retries move them, so they are statistics, not results.
type Counts struct {
	Fits  int64 `json:"fits"`
	Pairs int64 `json:"pairs"`
	// ExactSweeps counts the pairs that no bound ruled out.
	ExactSweeps int64 `json:"exact_sweeps"`
}

// Plus returns the sum of two counts.
func (c Counts) Plus(d Counts) Counts {
	return Counts{c.Fits + d.Fits, c.Pairs + d.Pairs, c.ExactSweeps + d.ExactSweeps}
}

// Effort is what some tasks cost.
type Effort struct {
	Counts
	Tasks int64         `json:"tasks"`
	Busy  time.Duration `json:"busy"`
	// Finishing is the part of Busy that went to the final model, its test and its baselines.
	Finishing time.Duration `json:"finishing,omitzero"`
}

// Plus returns the sum of two efforts.
func (e Effort) Plus(f Effort) Effort {
	return Effort{e.Counts.Plus(f.Counts), e.Tasks + f.Tasks, e.Busy + f.Busy, e.Finishing + f.Finishing}
}
