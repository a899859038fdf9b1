package scatter

import (
	"cmp"
	"context"
	"slices"

	"github.com/tandem-fs/tandem/internal/learn/fast"
)

// ExactBase returns a base whose scores have the very bits of Fit. It shares only the terms, since Fit
// factorises the features in column order.
func ExactBase(m Method, frame fast.Frame, terms []fast.Term) fast.Base {
	return &exactBase{m, frame, m.Rows(frame.Train), slices.Clone(terms)}
}

type exactBase struct {
	method Method
	frame  fast.Frame
	rows   *Rows
	terms  []fast.Term
}

func (b *exactBase) Bytes() int64 { return int64(8*b.rows.Count + 16*len(b.terms)) }

func (b *exactBase) NewScorer() fast.Scorer {
	return &exactScorer{base: b, predictor: newPredictor(b.method, b.frame, b.rows)}
}

type exactScorer struct {
	predictor
	base  *exactBase
	terms []fast.Term
}

func byColumn(a, b fast.Term) int { return cmp.Compare(a.Column(), b.Column()) }

func (s *exactScorer) Score(add, remove []fast.Term) ([]float64, error) {
	s.terms = append(append(s.terms[:0], s.base.terms...), add...)
	slices.SortFunc(s.terms, byColumn)
	s.set.Features = s.set.Features[:0]
	for _, t := range s.terms {
		if _, removed := slices.BinarySearchFunc(remove, t, byColumn); !removed {
			s.set.Features = append(s.set.Features, t.(*term).features...)
		}
	}
	if len(s.set.Features) == 0 && !s.frame.LeaveOneOut {
		return s.priors(), nil
	}
	ctx := context.Background()
	solver, err := s.newSolver(ctx, s.base.method.Penalty(s.set.Features))
	if err != nil {
		return nil, err
	}
	return s.predict(ctx, solver)
}
