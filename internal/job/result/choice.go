package result

// A Choice says how rows that the search did not see settled a run's selection.
type Choice struct {
	// Contender is the one that won. Its Size is 0 if none did better than no groups.
	Contender
	// Contenders has the best size of each.
	Contenders []Contender `json:"contenders,omitempty"`
}

// A Contender is one way to select, at one size.
type Contender struct {
	// Learner is the one that searched. The steps and the validation figures are its own.
	Learner string `json:"learner"`
	// Ranked says that it took the groups in the order of their importance, and did not search.
	Ranked bool `json:"ranked,omitempty"`
	Size   int  `json:"size"`
	// HeldOut is its score on the withheld rows. It is nil if the split has no folds to withhold, or time ran out.
	HeldOut *float64 `json:"held_out,omitempty"`
}

// Standing returns the score that runs are compared by: that on withheld rows, or else the validation score.
func (f *Findings) Standing(metric string) float64 {
	if f.Choice != nil && f.Choice.HeldOut != nil {
		return *f.Choice.HeldOut
	}
	return f.Validation.Of(metric)
}

// Way says how the contender selects.
func (c Contender) Way() string {
	if c.Ranked {
		return "order of importance"
	}
	return "search"
}

// Won reports whether a contender gave the selection.
func (c *Choice) Won(other Contender) bool {
	return c.Size > 0 && c.Learner == other.Learner && c.Ranked == other.Ranked
}

// BestBy completes "best", by saying which score is the best run's Standing.
func (r *Result) BestBy() string {
	if best, err := r.Find(""); err == nil && r.Runs[best].Choice != nil && r.Runs[best].Choice.HeldOut != nil {
		return "by held-out score"
	}
	return "on validation"
}
