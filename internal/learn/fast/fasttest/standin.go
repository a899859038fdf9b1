package fasttest

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/tandem-fs/tandem/internal/learn/fast"
	"github.com/tandem-fs/tandem/internal/learn/learnertest"
)

// CheckStandIn returns the first candidate for which a stand-in's predictions are further from Fit's than a tolerance.
func CheckStandIn(ctx context.Context, l fast.Screened, regression bool, tolerance float64) error {
	for seed := range uint64(examples) {
		e := newExample(seed, regression)
		base, candidates := e.step()
		predictions, err := e.scoreEach(ctx, l.StandIn(), base, candidates)
		if err != nil {
			return err
		}
		for i, columns := range candidates {
			if err := e.compare(ctx, l, columns, predictions[i], tolerance); err != nil {
				return fmt.Errorf("seed %d, from the base %v: %w", seed, base, err)
			}
		}
	}
	return nil
}

// step returns a base, which may be empty, and its candidates: itself, and itself with each column added or removed.
// The last two add all of the other columns and remove all of its own, as a large group does.
func (e example) step() (base []int, candidates [][]int) {
	if e.train.Seed%5 != 0 {
		base = randomColumns(rand.New(rand.NewPCG(e.train.Seed, 1)))
	}
	candidates = [][]int{base}
	for _, column := range allColumns() {
		moved := without(base, []int{column})
		if len(moved) == len(base) {
			moved = append(moved, column)
			slices.Sort(moved)
		}
		candidates = append(candidates, moved)
	}
	return base, append(candidates, allColumns(), nil)
}

// scoreEach has one scorer of a new base predict by each candidate in turn.
func (e example) scoreEach(ctx context.Context, l fast.Learner, base []int, candidates [][]int) ([][]float64, error) {
	shared, err := l.Base(ctx, e.frame(), e.terms(l, base))
	if err != nil {
		return nil, err
	}
	scorer := shared.NewScorer()
	predictions := make([][]float64, len(candidates))
	for i, columns := range candidates {
		planes, err := scorer.Score(e.terms(l, without(columns, base)), e.terms(l, without(base, columns)))
		if err != nil {
			return nil, fmt.Errorf("the columns %v from the base %v: %w", columns, base, err)
		}
		predictions[i] = slices.Clone(planes)
	}
	return predictions, nil
}

// checkStandIn scores a step's candidates in one order and then in the other.
func (e example) checkStandIn(ctx context.Context, l fast.Learner) error {
	base, candidates := e.step()
	first, err := e.scoreEach(ctx, l, base, candidates)
	if err != nil {
		return err
	}
	slices.Reverse(first)
	slices.Reverse(candidates)
	second, err := e.scoreEach(ctx, l, base, candidates)
	if err != nil {
		return err
	}
	for i, columns := range candidates {
		what := fmt.Sprintf("the stand-in, on the columns %v from the base %v", columns, base)
		if want := e.scored.Rows() * e.train.Classes; len(first[i]) != want {
			return fmt.Errorf("%s, gives %d predictions, want %d", what, len(first[i]), want)
		}
		if err := learnertest.CheckFinite(first[i]); err != nil {
			return fmt.Errorf("%s: %w", what, err)
		}
		if !slices.Equal(first[i], second[i]) {
			return fmt.Errorf("%s, depends on the candidates before", what)
		}
	}
	return nil
}
