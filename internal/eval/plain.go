package eval

import (
	"context"

	"github.com/tandem-fs/tandem/internal/eval/fit"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/job/task"
)

// sweepProbabilities is sweepMargins for a metric that reads probabilities, or predicted numbers.
func sweepProbabilities(ctx context.Context, f *fit.Fitter, t task.Task) (task.Result, error) {
	m := f.Spec.MetricNamed(t.Ask.Metric)
	_, truth := f.Scored(t.Ask.Split)
	switch {
	case readsClasses(m):
		return sweepCells(ctx, f, t, newVoteSweeper(m, truth, f.Classes()))
	case m.OfSquares != nil:
		return sweepCells(ctx, f, t, newSquaresSweeper(m, truth))
	}
	return sweepCells(ctx, f, t, newBlendSweeper(m, truth, f.Classes()))
}

func sweepCells[T any](ctx context.Context, f *fit.Fitter, t task.Task, s sweeper[T]) (task.Result, error) {
	ask := *t.Ask
	grid := task.NewGrid(ask)
	sources := [2]*candidateSource[float64]{probabilities.source(f, t, 0), probabilities.source(f, t, 1)}
	var (
		spans      [2]task.Range
		candidates [2][]T
	)
	result := task.Result{Best: t.Best}
	for i := t.Range.From; i < t.Range.To; i++ {
		for side, span := range grid.Cell(i) {
			if span == spans[side] {
				continue
			}
			loaded, err := sources[side].load(ctx, span)
			if err != nil {
				return task.Result{}, err
			}
			spans[side] = span
			candidates[side] = nil
			for _, values := range loaded {
				candidates[side] = append(candidates[side], s.prepare(values))
			}
		}
		if err := sweepPairs(ctx, &result, ask, s, spans, candidates); err != nil {
			return task.Result{}, err
		}
	}
	return result, nil
}

// sweepPairs adds the pairs of one cell to a result.
func sweepPairs[T any](
	ctx context.Context, result *task.Result, ask search.Ask, s sweeper[T], spans [2]task.Range, candidates [2][]T,
) error {
	for i, first := range candidates[0] {
		for j, second := range candidates[1] {
			if err := ctx.Err(); err != nil {
				return err
			}
			a, b := spans[0].From+i, spans[1].From+j
			if !ask.Allows(a, b) {
				continue
			}
			result.Counts.Pairs++
			move := search.Move{Groups: [2]int{ask.Sides[0].Moved(a), ask.Sides[1].Moved(b)}}
			move.Score = s.bound(first, second)
			if !ask.Admits(result.Best, move) {
				continue
			}
			result.Counts.ExactSweeps++
			move.Score, move.Alpha = s.sweep(first, second)
			result.Best = ask.Merge(result.Best, move)
		}
	}
	return nil
}
