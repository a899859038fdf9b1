package result

import (
	"slices"

	"github.com/tandem-fs/tandem/internal/numeric/metric"
)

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
	if heldOut := f.HeldOut(); heldOut != nil {
		return *heldOut
	}
	return f.Validation.Of(metric)
}

// HeldOut returns the run's score on withheld rows. It is nil if there were none, or the run has no findings.
func (f *Findings) HeldOut() *float64 {
	if f == nil || f.Choice == nil {
		return nil
	}
	return f.Choice.HeldOut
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
	if best, err := r.Find(""); err == nil && r.Runs[best].HeldOut() != nil {
		return "by held-out score"
	}
	return "on validation"
}

// RanksByHeldOut reports whether held-out scores have a say in which of several runs is best.
func (r *Result) RanksByHeldOut() bool {
	return len(r.Runs) > 1 && slices.ContainsFunc(r.Runs, func(run Run) bool { return run.HeldOut() != nil })
}

// HeldOutNote goes under a table of runs that RanksByHeldOut.
const HeldOutNote = "Held-out scores rank the runs. " +
	"They are of validation folds that a search did not see, not of the test rows."

// SizeReasons says, in sentences, why the run's size won over others that have a better held-out score.
func (r *Result) SizeReasons(run Run) (reasons []string) {
	if run.HeldOut() == nil || run.Choice.Size == 0 {
		return nil
	}
	others := slices.Clone(run.Choice.Contenders)
	for _, size := range run.Sizes {
		others = append(others, Contender{Size: len(size.Groups), HeldOut: size.HeldOut})
	}
	var smaller, larger bool
	for _, other := range others {
		if other.HeldOut != nil && metric.Named(r.Metric).Better(*other.HeldOut, *run.HeldOut()) {
			smaller = smaller || other.Size < run.Choice.Size
			larger = larger || other.Size > run.Choice.Size
		}
	}
	if smaller {
		reasons = append(reasons,
			"A smaller size scores better, but that may be luck: few rows cannot show that a weak column helps, so it is kept.")
	}
	if larger {
		reasons = append(reasons,
			"A larger size scores better, but by too little to count, or the sizes after it do not keep that up.")
	}
	return reasons
}
