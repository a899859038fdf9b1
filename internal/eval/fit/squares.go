package fit

import (
	"context"

	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/numeric/metric"
)

// A SquaresRanker gives the squared errors of a side's candidates without predicting a row.
type SquaresRanker struct{}

// SquaresSide returns nil if the side's learner or split has no such shortcut.
func (*Fitter) SquaresSide(context.Context, search.Ask, int) (*SquaresRanker, error) { return nil, nil }

// Squares returns the sums over all frames for the move of a group, or false if it needs a Predictor.
func (*SquaresRanker) Squares(context.Context, int) (metric.Squares, bool, error) {
	return metric.Squares{}, false, nil
}
