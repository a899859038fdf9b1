package eval

import (
	"context"

	"github.com/tandem-fs/tandem/internal/eval/fit"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/numeric/metric"
	"github.com/tandem-fs/tandem/internal/numeric/stats"
)

// scoreByEvidence serves an ask for the evidence that its candidates know anything.
func scoreByEvidence(ctx context.Context, f *fit.Fitter, ask search.Ask) (scoreFunc, error) {
	predictor, err := f.Side(ctx, ask, 0)
	if err != nil {
		return nil, err
	}
	units, _ := stats.Renumbered(f.UnitsOf(predictor.Scored))
	var overlap float64
	if ask.Split.TrainsOnScoredRows() {
		overlap = 1 // see stats.Overlap
	}
	rows := &metric.Predictions{Classes: f.Classes()}
	rows.AddConstant(predictor.Truth, make([]float64, f.Classes()))
	return func(ctx context.Context, scores []int64, candidate int) error {
		if err := predictor.Probabilities(ctx, rows.Probabilities, ask.Sides[0].Groups(candidate)); err != nil {
			return err
		}
		scores[0] = metric.Whole(stats.Evidence(rows, units, overlap))
		return nil
	}, nil
}
