package eval

import (
	"context"

	"github.com/tandem-fs/tandem/internal/eval/fit"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/numeric/metric"
)

// scoreGiven scores the whole selections that an ask lists, each with the weights that it has.
func scoreGiven(f *fit.Fitter, ask search.Ask) scoreFunc {
	m, classes := f.Spec.MetricNamed(ask.Metric), f.Classes()
	_, truth := f.Scored(ask.Split)
	return func(ctx context.Context, scores []int64, candidate int) error {
		given := ask.Given.Selections[ask.Sides[0].Moved(candidate)]
		views := make([][]float64, len(given.Selected))
		for view, groups := range given.Selected {
			var err error
			views[view], err = f.Predict(ctx, ask.Split, ask.Given.Learners[view], groups)
			if err != nil {
				return err
			}
		}
		if given.Vote != nil {
			views = [][]float64{views[given.Vote.Lead], given.Vote.Rest(views)}
			given.Alpha = given.Vote.Alpha
		}
		var posteriors []metric.Posterior
		for _, probabilities := range views {
			posteriors = append(posteriors, metric.NewPosterior(probabilities, truth.Labels, classes))
		}
		predictions := &metric.Predictions{Classes: classes}
		predictions.Add(truth, posteriors, given.Alpha)
		scores[0] = m.Points(predictions)
		return nil
	}
}

// scoreByImportance gives the most important of an ask's groups the most points, and those beyond its list none.
func scoreByImportance(ctx context.Context, f *fit.Fitter, ask search.Ask) (scoreFunc, error) {
	side := ask.Sides[0]
	order, err := f.ByImportance(ctx, ask.Split.Whole(), side.Learner, side.Base, ask.Listed())
	points := make(map[int]int64, len(order))
	for place, group := range order {
		points[group] = int64(len(order) - place)
	}
	return func(_ context.Context, scores []int64, candidate int) error {
		scores[0] = points[side.Moved(candidate)]
		return nil
	}, err
}
