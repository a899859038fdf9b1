package eval

import (
	"context"

	"github.com/tandem-fs/tandem/internal/eval/fit"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/job/task"
	"github.com/tandem-fs/tandem/internal/numeric/metric"
)

// sweepProbabilities is sweepMargins for a metric that reads probabilities. No bound holds for those,
// so every pair is swept.
func sweepProbabilities(ctx context.Context, f *fit.Fitter, t task.Task) (task.Result, error) {
	ask := *t.Ask
	scoring := f.Spec.MetricNamed(ask.Metric)
	grid := task.NewGrid(ask)
	_, truth := f.Scored(ask.Split)
	sources := [2]*candidateSource[float64]{probabilities.source(f, t, 0), probabilities.source(f, t, 1)}
	scratch := &metric.Predictions{Classes: f.Classes()}

	result := task.Result{Best: t.Best}
	for i := t.Range.From; i < t.Range.To; i++ {
		cell := grid.Cell(i)
		var posteriors [2][]metric.Posterior
		for side, source := range sources {
			candidates, err := source.load(ctx, cell[side])
			if err != nil {
				return task.Result{}, err
			}
			for _, values := range candidates {
				posteriors[side] = append(posteriors[side], metric.NewPosterior(values, truth.Labels, f.Classes()))
			}
		}
		for a := cell[0].From; a < cell[0].To; a++ {
			for b := cell[1].From; b < cell[1].To; b++ {
				if err := ctx.Err(); err != nil {
					return task.Result{}, err
				}
				if !ask.Allows(a, b) {
					continue
				}
				first, second := posteriors[0][a-cell[0].From], posteriors[1][b-cell[1].From]
				move := search.Move{Groups: [2]int{ask.Sides[0].Moved(a), ask.Sides[1].Moved(b)}}
				move.Score, move.Alpha = scoring.Sweep(scratch, truth, first, second)
				result.Best = ask.Merge(result.Best, move)
				result.Counts.Pairs++
				result.Counts.ExactSweeps++
			}
		}
	}
	return result, nil
}
