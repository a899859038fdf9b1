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

// A term is a column's features.
type term struct {
	column   int
	features []*Feature
}

func (t *term) Column() int { return t.column }

func (t *term) Bytes() (size int64) {
	const overhead = 200
	for _, f := range t.features {
		size += overhead + int64(8*len(f.Means)) + f.train.bytes() + f.scored.bytes()
		if f.memo != nil {
			size += 16 * memoSize
		}
	}
	return size
}

// Column implements fast.Learner.
func (l StandIn) Column(frame fast.Frame, column fast.Column) fast.Term {
	rows := l.Method.Rows(frame.Train)
	var features []*Feature
	var scored []vector
	if column.IsDense() {
		train := vector{values: make([]float64, rows.Count)}
		scored = []vector{{values: make([]float64, frame.Scored)}}
		column.Dense(train.values, scored[0].values)
		features = []*Feature{rows.feature(train)}
		features[0].memo = new(memo)
	} else {
		trainX, scoredX := column.Sparse()
		features = rows.features(trainX)
		scored = transpose(scoredX)
	}
	for i, f := range features {
		f.id = featureID(column.Index())<<32 | featureID(i)
		if !frame.LeaveOneOut {
			f.scored = scored[i]
		}
	}
	return &term{column.Index(), features}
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
	s := &scorer{base: b, trainer: b.method.NewTrainer(b.frame.Train, b.rows), set: Set{Rows: b.rows}}
	s.bordered.Set = &s.set
	if b.solver != nil {
		s.bordered.penalty = b.solver.penalty
		s.bordered.gram = slices.Clone(b.solver.gram)
		s.bordered.factor.CopyFrom(&b.solver.factor)
		s.bordered.start = b.slack
	}
	return s
}
