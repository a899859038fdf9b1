package scatter

import (
	"context"
	"slices"
	"sync"

	"github.com/tandem-fs/tandem/internal/learn/fast"
	"github.com/tandem-fs/tandem/learner"
)

// A StandIn implements fast.Learner. Its scores are those of Fit but for rounding: it borders the base's
// factor where Fit would factorise the features in column order.
type StandIn struct{ Method Method }

// Fit implements learner.Learner.
func (l StandIn) Fit(ctx context.Context, p learner.Problem) (learner.Model, error) {
	return Fit(ctx, l.Method, p)
}

// Load implements learner.Learner.
func (StandIn) Load(data []byte) (learner.Model, error) { return Load(data) }

// Column implements fast.Learner.
func (l StandIn) Column(frame fast.Frame, column fast.Column) fast.Term {
	return Column(l.Method, frame, column)
}

// A base is the features of some columns and, if they are few enough, their factor.
type base struct {
	method   Method
	frame    fast.Frame
	rows     *Rows
	features []*Feature
	// first gives the place of each column's first feature.
	first map[int]int
	// solver is nil if the features are too many. Scorers copy from it and never call it.
	solver *primal
	// slack is put off, because only some trainers read it.
	slack func() ([]float64, int)
}

// Base implements fast.Learner.
func (l StandIn) Base(ctx context.Context, frame fast.Frame, terms []fast.Term) (fast.Base, error) {
	b := &base{method: l.Method, frame: frame, rows: l.Method.Rows(frame.Train), first: map[int]int{}}
	for _, t := range terms {
		b.first[t.Column()] = len(b.features)
		b.features = append(b.features, t.(*term).features...)
	}
	s := &Set{Rows: b.rows, Features: b.features}
	if !s.canFactor(len(b.features)) {
		return b, nil
	}
	b.solver = &primal{Set: s, penalty: l.Method.Penalty(b.features)}
	b.slack = sync.OnceValues(func() ([]float64, int) {
		slack := make([]float64, s.Count)
		_ = b.solver.Slack(context.WithoutCancel(ctx), slack) // it fails only if it is cancelled
		return slack, len(b.features)
	})
	return b, b.solver.extend(ctx)
}

func (b *base) Bytes() int64 {
	size := int64(24*b.rows.Count + 32*len(b.features))
	if b.solver != nil {
		size += 2 * b.solver.factor.Bytes()
	}
	return size
}

func (b *base) NewScorer() fast.Scorer {
	s := &scorer{base: b, predictor: newPredictor(b.method, b.frame, b.rows)}
	s.bordered.Set = &s.set
	if b.solver != nil {
		s.bordered.penalty = b.solver.penalty
		s.bordered.gram = slices.Clone(b.solver.gram)
		s.bordered.factor.CopyFrom(&b.solver.factor)
		s.bordered.start = b.slack
	}
	return s
}
