package learn

import (
	"fmt"

	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/learn/fast"
	"github.com/tandem-fs/tandem/learner"
)

// StandIn returns what ranks a learner's candidates for a shortlist, and the learner whose settings it goes by.
// One that has no stand-in of its own borrows that of logistic for classes, and that of ridge for numbers.
// No stand-in knows a taxonomy.
func StandIn(l job.Learner, regression bool) (fast.Learner, job.Learner, error) {
	l.Tree = nil
	if l.Plugin == "" {
		own, err := New(l)
		if err != nil {
			return nil, l, err
		}
		if screened, ok := own.(fast.Screened); ok {
			return screened.StandIn(), l, nil
		}
	}
	lender, built, err := lenderOf(l, regression)
	if err != nil {
		return nil, l, err
	}
	screened, ok := built.(fast.Screened)
	if !ok {
		return nil, l, fmt.Errorf("%s has no stand-in", lender.Type)
	}
	return screened.StandIn(), lender, nil
}

// lenderOf returns the learner that lends its stand-in to another. It has its defaults, but weighs classes
// and marks missing numbers as the other does.
func lenderOf(l job.Learner, regression bool) (job.Learner, learner.Learner, error) {
	typ := "logistic"
	if regression {
		typ = "ridge"
	}
	given := map[string]any{}
	for _, name := range []string{classWeightParam, missingParam} {
		if value, ok := l.Params[name]; ok {
			given[name] = value
		}
	}
	lender, err := Resolve(l.Name, typ, given)
	if err != nil {
		return lender, nil, err
	}
	return lender, kinds[typ].build(lender.Params), nil
}
