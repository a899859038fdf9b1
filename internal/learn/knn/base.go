package knn

import (
	"context"
	"slices"

	"github.com/tandem-fs/tandem/internal/learn/fast"
)

// A term is a column's values.
type term struct {
	column        int
	train, scored block
	overflows     bool
}

func (t *term) Column() int  { return t.column }
func (t *term) Bytes() int64 { return t.train.bytes() + t.scored.bytes() }

// Column implements fast.Learner.
func (Learner) Column(frame fast.Frame, column fast.Column) fast.Term {
	t := &term{column: column.Index()}
	if !column.IsDense() || !t.readDense(frame, column) {
		train, scored := column.Sparse()
		isDense := denseFeatures(train)
		t.train = newBlock(train, isDense)
		t.scored = newBlock(scored, isDense)
	}
	t.overflows = t.train.overflows() || t.scored.overflows()
	return t
}

// readDense keeps a column of numbers, unless it proves to be mostly zeros.
func (t *term) readDense(frame fast.Frame, column fast.Column) (kept bool) {
	train, scored := make([]float64, len(frame.Train.Labels)), make([]float64, frame.Scored)
	column.Dense(train, scored)
	nonzeros := 0
	for _, x := range train {
		if x != 0 {
			nonzeros++
		}
	}
	if !worthDense(nonzeros, len(train)) {
		return false
	}
	t.train = block{dense: [][]float64{train}, features: 1}
	t.scored = block{dense: [][]float64{scored}, features: 1}
	return true
}

// A base lists each query's nearest rows under the columns that the candidates share.
type base struct {
	voter   *voter
	queries int
	terms   []fast.Term
	// length is that of every list. It is 0 if the base overflows, since a candidate may yet remove the cause.
	length int
	// The lists of `lanes` queries are interleaved, so that a vector holds the same place of each.
	rows      []int32
	distances []float64
}

// listLength is enough for most queries. The fewer features a base has, the more a new one reorders its lists.
func listLength(k, features int) int {
	if features <= 4 {
		return 236 + 4*k
	}
	return 108 + 4*k
}

// Base implements fast.Learner.
func (l Learner) Base(ctx context.Context, frame fast.Frame, terms []fast.Term) (fast.Base, error) {
	b := &base{voter: l.newVoter(frame.Train), queries: frame.Scored, terms: slices.Clone(terms)}
	if overflows(terms) {
		return b, nil
	}
	in := b.space(terms)
	b.length = min(listLength(b.voter.k, in.train.features), in.train.rows)
	size := (b.queries + lanes - 1) / lanes * lanes * b.length
	b.rows = make([]int32, size)
	b.distances = make([]float64, size)
	keep := func(query int, n *nearest) {
		first := b.start(query)
		for i, row := range n.rows {
			b.rows[first+i*lanes] = row
			b.distances[first+i*lanes] = n.distances[i]
		}
	}
	if err := new(scanner).scan(&in, newIndex(&in.train), b.length, requestAll(b.queries), ctx.Err, keep); err != nil {
		return nil, err
	}
	return b, nil
}

// start returns where a query's list begins.
func (b *base) start(query int) int { return query/lanes*lanes*b.length + query%lanes }

// listsAll reports whether every list has all the training rows.
func (b *base) listsAll() bool { return b.length == len(b.voter.Labels) }

func (b *base) space(terms []fast.Term) space {
	train, scored := make([]block, len(terms)), make([]block, len(terms))
	for i, t := range terms {
		train[i] = t.(*term).train
		scored[i] = t.(*term).scored
	}
	return space{join(len(b.voter.Labels), train...), join(b.queries, scored...)}
}

func overflows(terms []fast.Term) bool {
	return slices.ContainsFunc(terms, func(t fast.Term) bool { return t.(*term).overflows })
}

// Bytes implements fast.Base.
func (b *base) Bytes() int64 { return int64(12*len(b.rows) + 16*len(b.terms) + 8*b.voter.Classes) }

// NewScorer implements fast.Base.
func (b *base) NewScorer() fast.Scorer { return &scorer{base: b} }
