package finish

import (
	"context"
	"errors"
	"fmt"
	"maps"

	"github.com/tandem-fs/tandem/internal/eval/fit"
	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/result"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/numeric/metric"
	"github.com/tandem-fs/tandem/internal/sys/cache"
)

// From manyKeys in a column, a rival is also tried on condensed columns. One penalty cannot suit both a few
// numbers and thousands of words, and no split of a tree asks whether a row has any key at all.
const manyKeys = 16

// A grid is the settings of one learner among which a rival is chosen. All of them encode alike.
type grid struct {
	settings []job.Learner
	linear   bool
	// forms lists the ways in which every setting is tried: true is on condensed columns.
	forms []bool
}

// size counts the models of a grid, which are numbered form by form.
func (g grid) size() int { return len(g.forms) * len(g.settings) }

func (g grid) only(model int) grid {
	setting, form := model%len(g.settings), model/len(g.settings)
	return grid{g.settings[setting : setting+1], g.linear, g.forms[form : form+1]}
}

// A tunedKey names a rival of all groups, which the runs on those groups share.
type tunedKey struct {
	spec, groups, settings string
	trials                 int
}

func (c contest) sharedTuned(ctx context.Context, g grid) (rival, error) {
	g.forms = []bool{false}
	if c.keys >= manyKeys && !c.Spec.Split.LeaveOneOut { // where a row would have a part in its own prediction
		g.forms = append(g.forms, true)
	}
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
		if g.size() > 1 || len(c.trials) == 1 {
			best, r.predictions.Validation, err = c.tune(ctx, c.Spec.Validation(t.trial), g)
			if err != nil && !errors.Is(err, fit.ErrNoLeaveOneOut) {
				return r, err
			}
		}
		chosen := g.only(best)
		r.Learner = chosen.settings[0].Type
		r.Params = maps.Clone(chosen.settings[0].Params)
		if chosen.forms[0] {
			r.Params["condensed"] = true
		}
		if len(t.test.rows) == 0 {
			continue
		}
		split := c.Spec.Test(t.trial)
		probabilities, err := c.predictEach(ctx, split, chosen)
		if err != nil {
			return r, err
		}
		tests = append(tests, votesOf(c.Data, split, probabilities[0]))
	}
	r.Groups = len(c.groups)
	r.Cost = result.Cost(c.Spec, c.groups)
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

// predictEach returns the probabilities of a split's rows under each of a grid's models.
func (c contest) predictEach(ctx context.Context, split search.Split, g grid) ([][]float64, error) {
	each := make([][]float64, g.size())
	for _, frame := range split.Frames() {
		design, err := c.Design(ctx, frame, g.settings[0], c.groups)
		if err != nil {
			return nil, err
		}
		for form, condensed := range g.forms {
			own := design
			if condensed {
				own = own.Condensed()
			}
			if g.linear {
				own = own.InRowSpace()
			}
			for setting, l := range g.settings {
				probabilities, err := own.Predict(ctx, l)
				if err != nil {
					return nil, err
				}
				c.Fits++
				model := form*len(g.settings) + setting
				each[model] = append(each[model], probabilities...)
			}
		}
	}
	return each, nil
}
