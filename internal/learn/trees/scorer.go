package trees

import (
	"cmp"
	"context"
	"slices"

	"github.com/tandem-fs/tandem/internal/learn/fast"
	"github.com/tandem-fs/tandem/internal/numeric"
)

// A term is a column's binned features.
type term struct {
	column   int
	features []*feature
}

// Column implements fast.Learner.
func (l Learner) Column(frame fast.Frame, column fast.Column) fast.Term {
	t := &term{column: column.Index()}
	if !column.IsDense() {
		train, scored := column.Sparse()
		t.features, _ = binMatrices(context.Background(), l.Bins, train, scored) // only its context can fail it
		return t
	}
	training := len(frame.Train.Labels)
	values := make([]float64, training+frame.Scored)
	column.Dense(values[:training], values[training:])
	b := binner{bins: l.Bins, trainingRows: training, allRows: len(values), sorted: make([]float64, training)}
	if f := b.bin(numeric.Sequence(nil, len(values)), values); f != nil {
		t.features = []*feature{f}
	}
	return t
}

// Column implements fast.Term.
func (t *term) Column() int { return t.column }

// Bytes implements fast.Term.
func (t *term) Bytes() int64 {
	size := int64(32)
	for _, f := range t.features {
		size += f.bytes()
	}
	return size
}

// A base shares only the bins and the labels: no exact shortcut leads from one set's trees to another's.
type base struct {
	learner Learner
	loss    *objective
	scored  int
	terms   []fast.Term
}

// Base implements fast.Learner.
func (l Learner) Base(_ context.Context, frame fast.Frame, terms []fast.Term) (fast.Base, error) {
	return l.newBase(frame, terms), nil
}

func (l Learner) newBase(frame fast.Frame, terms []fast.Term) *base {
	return &base{learner: l, loss: newObjective(frame.Train), scored: frame.Scored, terms: slices.Clone(terms)}
}

// Bytes implements fast.Base.
func (b *base) Bytes() int64 { return b.loss.bytes() }

// NewScorer implements fast.Base.
func (b *base) NewScorer() fast.Scorer { return &scorer{b, newBooster(b.loss, b.scored)} }

// features returns those of the base with some terms added and removed, in column order.
func (b *base) features(add, remove []fast.Term) (features []*feature) {
	byColumn := func(x, y fast.Term) int { return cmp.Compare(x.Column(), y.Column()) }
	terms := slices.Concat(b.terms, add)
	slices.SortFunc(terms, byColumn)
	for _, t := range terms {
		if _, removed := slices.BinarySearchFunc(remove, t, byColumn); !removed {
			features = append(features, t.(*term).features...)
		}
	}
	return features
}

type scorer struct {
	base    *base
	booster *booster
}

// Score implements fast.Scorer.
func (s *scorer) Score(add, remove []fast.Term) ([]float64, error) {
	s.booster.reset(s.base.features(add, remove))
	return s.booster.score(s.base.learner)
}

// score boosts and then predicts the frame's scored rows.
func (b *booster) score(l Learner) ([]float64, error) {
	if err := b.boost(context.Background(), l); err != nil {
		return nil, err
	}
	return b.predictScored()
}
