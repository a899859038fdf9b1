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

// A grid is the settings of one learner among which a rival is chosen. All of them encode alike.
type grid struct {
	settings []job.Learner
	linear   bool
}

func (g grid) only(setting int) grid { return grid{g.settings[setting : setting+1], g.linear} }

// A tunedKey names a rival of all groups, which the runs on those groups share.
type tunedKey struct {
	spec, groups, settings string
	trials                 int
}

func (c contest) sharedTuned(ctx context.Context, g grid) (rival, error) {
	key := tunedKey{c.SpecKey(), fmt.Sprint(c.groups), fmt.Sprint(g.settings), len(c.trials)}
	return cache.Get(c.Memory, key, func() (rival, int64, error) {
		r, err := c.tuned(ctx, g)
		return r, c.predictionBytes(c.Classes()), err
	})
}

// tuned predicts by all groups, in each trial with the settings that are best on its validation rows.
func (c contest) tuned(ctx context.Context, g grid) (r rival, err error) {
	var tests []votes
	for _, t := range c.trials {
		best := 0
		if len(g.settings) > 1 || len(c.trials) == 1 {
			best, r.predictions.Validation, err = c.tune(ctx, c.Spec.Validation(t.trial), g)
			if err != nil && !errors.Is(err, fit.ErrNoLeaveOneOut) {
				return r, err
			}
		}
		r.Learner = g.settings[best].Type
		r.Params = g.settings[best].Params
		if len(t.test.rows) == 0 {
			continue
		}
		split := c.Spec.Test(t.trial)
		probabilities, err := c.predictEach(ctx, split, g.only(best))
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
	ctx context.Context, split search.Split, g grid,
) (best int, predictions *metric.Predictions, err error) {
	each, err := c.predictEach(ctx, split, g)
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

// predictEach returns the probabilities of a split's rows under each of a grid's settings.
func (c contest) predictEach(ctx context.Context, split search.Split, g grid) ([][]float64, error) {
	each := make([][]float64, len(g.settings))
	for _, frame := range split.Frames() {
		design, err := c.Design(ctx, frame, g.settings[0], c.groups)
		if err != nil {
			return nil, err
		}
		if g.linear {
			design = design.InRowSpace()
		}
		for i, l := range g.settings {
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
