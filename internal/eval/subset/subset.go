// Package subset runs the tasks of a job whose subsets are scored by the submitter's own code.
//
// Every score that enters the search is the scorer's. A built-in learner may spare it work in two ways:
// as a twin it bounds each candidate's score, and for a shortlist it ranks them.
package subset

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/tandem-fs/tandem/internal/eval/fit"
	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/job/task"
)

// A ScoreFunc returns the score of each subset of groups. More is better, and NaN is worst.
type ScoreFunc func(ctx context.Context, subsets [][]int) ([]float64, error)

// An Evaluator answers the asks of one job.
type Evaluator struct {
	Data  *fit.Data
	Score ScoreFunc
	// Threads is how many may rate candidates at once.
	Threads int
}

// A candidate is one of an ask's, with a score that it cannot pass.
type candidate struct {
	index int
	bound search.Move
}

// Run runs a task.
func (e Evaluator) Run(ctx context.Context, t task.Task) (task.Result, error) {
	if t.Kind == task.Finish {
		return task.Result{Output: &job.Output{}}, nil
	}
	best, err := e.Best(ctx, *t.Ask, t.Range)
	return task.Result{Best: best}, err
}

// Best returns the best move among some candidates of an ask, or as many as its shortlist holds.
func (e Evaluator) Best(ctx context.Context, ask search.Ask, span task.Range) ([]search.Move, error) {
	side := ask.Sides[0]
	ratings := slices.Repeat([]float64{math.Inf(1)}, span.Len())
	if side.StandIn || e.Data.Spec.Scorer.Twin != nil && span.Len() > 1 {
		if err := e.rate(ctx, ratings, ask, span); err != nil {
			return nil, err
		}
	}
	candidates := make([]candidate, span.Len())
	for i, rating := range ratings {
		candidates[i] = candidate{span.From + i, move(side, span.From+i, rating)}
	}
	slices.SortFunc(candidates, func(a, b candidate) int { return ask.Compare(a.bound, b.bound) })
	if !side.StandIn {
		best, err := e.winner(ctx, ask, candidates)
		return []search.Move{best}, err
	}
	var listed []search.Move
	for _, c := range candidates[:min(len(candidates), ask.Listed())] {
		listed = append(listed, c.bound)
	}
	return listed, nil
}

// winner scores candidates in the order of their bounds, until none that is left could beat the best.
// A score above its bound shows that the twin is none, and then all are scored.
func (e Evaluator) winner(ctx context.Context, ask search.Ask, left []candidate) (search.Move, error) {
	var scored []search.Move
	trusted := true
	for len(left) > 0 {
		batch := left
		if trusted {
			batch = nextBatch(ask, left, scored)
		}
		if len(batch) == 0 {
			break
		}
		left = left[len(batch):]
		subsets := make([][]int, len(batch))
		for i, c := range batch {
			subsets[i] = ask.Sides[0].Groups(c.index)
		}
		scores, err := e.Score(ctx, subsets)
		if err != nil {
			return search.Move{}, err
		}
		for i, c := range batch {
			exact := move(ask.Sides[0], c.index, scores[i])
			trusted = trusted && exact.Score <= c.bound.Score
			scored = append(scored, exact)
		}
	}
	return slices.MinFunc(scored, ask.Compare), nil
}

// nextBatch returns the first candidates that could still win: all that have no bound, or else as many as have been
// scored. Batches that double keep a parallel scorer busy, and waste at most half of its work.
func nextBatch(ask search.Ask, left []candidate, scored []search.Move) []candidate {
	unbounded := search.Points(math.Inf(1))
	size := 0
	for size < len(left) && left[size].bound.Score == unbounded {
		size++
	}
	batch := left[:min(len(left), cmp.Or(size, len(scored), 1))]
	if len(scored) == 0 {
		return batch
	}
	best := slices.MinFunc(scored, ask.Compare)
	if i := slices.IndexFunc(batch, func(c candidate) bool { return ask.Compare(best, c.bound) < 0 }); i >= 0 {
		return batch[:i]
	}
	return batch
}

func move(side search.Side, candidate int, score float64) search.Move {
	return search.Move{Groups: [2]int{side.Moved(candidate), search.Nothing}, Score: search.Points(score)}
}
