package fit

import (
	"context"
	"errors"

	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/learn"
	"github.com/tandem-fs/tandem/internal/sys/cache"
)

// AskScorer returns the scores that the plugin of a job with a Scorer gives some subsets.
func (f *Fitter) AskScorer(ctx context.Context, subsets [][]int) ([]float64, error) {
	scorers, ok := f.Plugins.(learn.Scorers)
	if !ok {
		return nil, errors.New("there is no plugin to score subsets")
	}
	ref := f.Spec.Scorer.Problem
	problem, err := cache.Get(f.Memory, decoded(ref), func() (learn.Problem, int64, error) {
		data, err := f.Blobs.Get(ctx, ref)
		return learn.Problem{Digest: ref.Checksum(), Data: data}, ref.Size, err
	})
	if err != nil {
		return nil, err
	}
	l := f.Spec.Learners[job.ScoringLearner]
	scores := make([]float64, len(subsets))
	for i, groups := range subsets {
		scores[i], err = scorers.Score(f.watched(ctx, job.ScoringLearner, groups), l.Plugin, l.Params, problem, groups)
		if err != nil {
			return nil, f.explain(err, job.ScoringLearner, groups)
		}
		f.Fits++
	}
	return scores, nil
}
