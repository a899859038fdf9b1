package finish

import (
	"context"
	"errors"
	"fmt"

	"github.com/tandem-fs/tandem/internal/eval/fit"
	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/numeric/metric"
	"github.com/tandem-fs/tandem/internal/sys/cache"
)

// A tunedKey names a rival of all groups, which the runs on those groups share.
type tunedKey struct {
	spec, groups, settings string
	trials                 int
}

func (c contest) sharedTuned(ctx context.Context, settings []job.Learner) (rival, error) {
	key := tunedKey{c.SpecKey(), fmt.Sprint(c.groups), fmt.Sprint(settings), len(c.trials)}
	return cache.Get(c.Memory, key, func() (rival, int64, error) {
		r, err := c.tuned(ctx, settings)
		return r, c.predictionBytes(c.Classes()), err
	})
}

// tuned predicts by all groups, in each trial with the settings that are best on its validation rows.
func (c contest) tuned(ctx context.Context, settings []job.Learner) (r rival, err error) {
	var tests []votes
	for _, t := range c.trials {
		best, validation, err := c.tune(ctx, c.Spec.Validation(t.trial), settings)
		if err != nil && !errors.Is(err, fit.ErrNoLeaveOneOut) {
			return r, err
		}
		r.Learner = settings[best].Type
		r.Params = settings[best].Params
		r.predictions.Validation = validation
		if len(t.test.rows) == 0 {
			continue
		}
		split := c.Spec.Test(t.trial)
		probabilities, err := c.predictEach(ctx, split, settings[best:best+1])
		if err != nil {
			return r, err
		}
		tests = append(tests, votesOf(c.Data, split, probabilities[0]))
	}
	r.Groups = len(c.groups)
	r.predictions.Test = pool(c.Data, tests...)
	return r, nil
}

// tune returns the first of the settings that score best on a split, and its predictions.
func (c contest) tune(
	ctx context.Context, split search.Split, settings []job.Learner,
) (best int, predictions *metric.Predictions, err error) {
	each, err := c.predictEach(ctx, split, settings)
	if err != nil {
		return 0, nil, err
	}
	scoring := c.Spec.Scoring()
	for i, probabilities := range each {
		own := pool(c.Data, votesOf(c.Data, split, probabilities))
		if i == 0 || scoring.Better(scoring.Of(own), scoring.Of(predictions)) {
			best = i
			predictions = own
		}
	}
	return best, predictions, nil
}

// predictEach returns the probabilities of a split's rows under each of some settings, which encode alike.
func (c contest) predictEach(ctx context.Context, split search.Split, settings []job.Learner) ([][]float64, error) {
	each := make([][]float64, len(settings))
	for _, frame := range split.Frames() {
		design, err := c.Design(ctx, frame, settings[0], c.groups)
		if err != nil {
			return nil, err
		}
		for i, l := range settings {
			probabilities, err := design.Predict(ctx, l)
			if err != nil {
				return nil, err
			}
			c.Fits++
			each[i] = append(each[i], probabilities...)
		}
	}
	return each, nil
}
