package fit

import (
	"context"

	"github.com/tandem-fs/tandem/internal/learn"
	"github.com/tandem-fs/tandem/internal/sys/cache"
)

// A paceKey names the record of one learner's times.
type paceKey struct {
	spec    string
	learner int
}

// watched returns the context in which a learner is to be trained on some groups.
func (f *Fitter) watched(ctx context.Context, learner int, groups []int) context.Context {
	if f.Spec.Learners[learner].Plugin == "" {
		return ctx
	}
	const paceBytes = 500
	pace, _ := cache.Get(f.Memory, paceKey{f.SpecKey(), learner}, func() (*learn.Pace, int64, error) {
		return new(learn.Pace), paceBytes, nil
	})
	warn := func(err error) {
		if f.Warn != nil {
			f.Warn(f.explain(err, learner, groups).Error())
		}
	}
	return learn.WithWatch(ctx, learn.Watch{Pace: pace, Budget: f.Spec.Budget, Stage: f.Stage, Warn: warn})
}
