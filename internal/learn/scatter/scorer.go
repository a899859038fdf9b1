package scatter

import (
	"context"
	"slices"

	"github.com/tandem-fs/tandem/internal/learn/fast"
)

// A scorer implements fast.Scorer.
type scorer struct {
	// The predictor's set has the base's features and then the added ones. kept has those that are not removed.
	predictor
	base    *base
	kept    []*Feature
	removed []int
	// bordered extends the base's factor. anew factorises from nothing.
	bordered, anew primal
}

func (s *scorer) Score(add, remove []fast.Term) ([]float64, error) {
	ctx := context.Background()
	s.move(add, remove)
	if len(s.kept) == 0 && !s.frame.LeaveOneOut {
		return s.priors(), nil
	}
	solver, err := s.solver(ctx)
	if err != nil {
		return nil, err
	}
	return s.predict(ctx, solver)
}

// move lists a candidate's features.
func (s *scorer) move(add, remove []fast.Term) {
	s.set.Features = append(s.set.Features[:0], s.base.features...)
	for _, t := range add {
		s.set.Features = append(s.set.Features, t.(*term).features...)
	}
	s.removed = s.removed[:0]
	s.kept = s.kept[:0]
	next := 0
	for _, t := range remove {
		first := s.base.first[t.Column()]
		s.kept = append(s.kept, s.set.Features[next:first]...)
		next = first + len(t.(*term).features)
		for feature := first; feature < next; feature++ {
			s.removed = append(s.removed, feature)
		}
	}
	s.kept = append(s.kept, s.set.Features[next:]...)
}

// solver returns the solver of the kept features that shares most with the base, and leaves its features in the set.
func (s *scorer) solver(ctx context.Context) (Solver, error) {
	penalty := s.base.method.Penalty(s.kept)
	size, known := len(s.set.Features), len(s.base.features)
	// Past the number of rows, only a border that is narrow and never singular beats the dual form.
	suitsPrimal := size <= s.set.Count || size-known <= s.set.Count && penalty > 0 && penalty == s.bordered.penalty
	if s.base.solver == nil || !suitsPrimal || !s.set.canFactor(size) {
		s.set.Features = append(s.set.Features[:0], s.kept...)
		return s.newSolver(ctx, penalty)
	}

	p := &s.bordered
	p.gram = p.gram[:known]
	p.factor.Truncate(known)
	p.dependent = append(p.dependent[:0], s.base.solver.dependent...)
	p.removed, p.barred = p.removed[:0], p.barred[:0]
	if err := p.extend(ctx); err != nil {
		return nil, err
	}
	if penalty != p.penalty || len(s.removed) > 0 && len(p.dependent) > 0 {
		return s.refactor(ctx, penalty)
	}
	for _, feature := range s.removed {
		p.remove(feature)
	}
	return p, nil
}

// refactor factorises the kept features from the products that the bordered solver has.
func (s *scorer) refactor(ctx context.Context, penalty float64) (Solver, error) {
	s.set.Features = append(s.set.Features[:0], s.kept...)
	p := &s.anew
	p.Set, p.penalty = &s.set, penalty
	p.gram, p.dependent = p.gram[:0], p.dependent[:0]
	p.factor.Truncate(0)
	for i, row := range s.bordered.gram {
		if before, isRemoved := slices.BinarySearch(s.removed, i); !isRemoved {
			p.gram = append(p.gram, without(row, s.removed[:before]))
		}
	}
	return p, p.extend(ctx)
}

// without returns the values that are not at some ascending places.
func without(values []float64, places []int) []float64 {
	if len(places) == 0 {
		return values
	}
	kept := make([]float64, 0, len(values)-len(places))
	next := 0
	for _, place := range places {
		kept = append(kept, values[next:place]...)
		next = place + 1
	}
	return append(kept, values[next:]...)
}
