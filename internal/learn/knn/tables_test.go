package knn

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/tandem-fs/tandem/internal/learn/fast"
	"github.com/tandem-fs/tandem/learner"
)

// A recipe draws one row of a column's features.
type recipe func(*rand.Rand) []float64

func normal(mean, deviation float64) recipe {
	return func(r *rand.Rand) []float64 { return []float64{mean + float64(deviation*r.NormFloat64())} }
}

// levels draws one of a few evenly spaced values, so that many distances are equal but for rounding.
func levels(count int, step float64) recipe {
	return func(r *rand.Rand) []float64 { return []float64{step * float64(r.IntN(count))} }
}

func sometimes(share float64, draw recipe) recipe {
	return func(r *rand.Rand) []float64 {
		values := draw(r)
		if r.Float64() >= share {
			clear(values)
		}
		return values
	}
}

func flag(share float64) recipe { return sometimes(share, normal(1, 0)) }

// bag draws some words, of which the first are common and the last rare.
func bag(words, draws int, step float64) recipe {
	return func(r *rand.Rand) []float64 {
		values := make([]float64, words)
		for range draws {
			values[int(math.Pow(float64(words+1), r.Float64()))-1] += step
		}
		return values
	}
}

// A table has training rows and then scored rows.
type table struct {
	frame fast.Frame
	// columns are indexed by column, row and feature.
	columns [][][]float64
}

func newTable(seed uint64, train, scored int, recipes ...recipe) *table {
	r := rand.New(rand.NewPCG(seed, 0))
	t := &table{frame: fast.Frame{Train: learner.Problem{Classes: 3}, Scored: scored}}
	for range train {
		t.frame.Train.Labels = append(t.frame.Train.Labels, r.Int32N(3))
	}
	for _, draw := range recipes {
		column := make([][]float64, train+scored)
		for row := range column {
			column[row] = draw(r)
		}
		t.columns = append(t.columns, column)
	}
	return t
}

// regress gives every row a target and a weight of its own, so that any wrong neighbour shows.
func (t *table) regress(weighted bool) *table {
	p := &t.frame.Train
	p.Classes = 1
	clear(p.Labels)
	for row := range p.Labels {
		p.Targets = append(p.Targets, math.Sqrt(float64(row)))
		if weighted {
			p.Weights = append(p.Weights, 1+1/float64(1+row%7))
		}
	}
	return t
}

func (t *table) matrices(columns ...int) (train, scored *learner.Matrix) {
	matrix := func(from, to int) *learner.Matrix {
		x := &learner.Matrix{Offsets: []int32{0}, Columns: []int32{0}}
		for i, column := range columns {
			x.Columns = append(x.Columns, x.Columns[i]+int32(len(t.columns[column][0])))
		}
		for row := from; row < to; row++ {
			for i, column := range columns {
				for feature, value := range t.columns[column][row] {
					if value != 0 {
						x.Indices = append(x.Indices, x.Columns[i]+int32(feature))
						x.Values = append(x.Values, value)
					}
				}
			}
			x.Offsets = append(x.Offsets, int32(len(x.Values)))
		}
		return x
	}
	rows := len(t.frame.Train.Labels)
	return matrix(0, rows), matrix(rows, rows+t.frame.Scored)
}

func (t *table) problem(columns ...int) (p learner.Problem, scored *learner.Matrix) {
	p = t.frame.Train
	p.X, scored = t.matrices(columns...)
	return p, scored
}

func (t *table) terms(columns ...int) (terms []fast.Term) {
	for _, index := range columns {
		terms = append(terms, Learner{}.Column(t.frame, column{t, index}))
	}
	return terms
}

func (t *table) base(tb testing.TB, l Learner, columns ...int) fast.Base {
	tb.Helper()
	b, err := l.Base(tb.Context(), t.frame, t.terms(columns...))
	if err != nil {
		tb.Fatal(err)
	}
	return b
}

// A column implements fast.Column.
type column struct {
	*table
	index int
}

func (c column) Index() int                              { return c.index }
func (c column) Sparse() (train, scored *learner.Matrix) { return c.matrices(c.index) }
func (c column) IsDense() bool                           { return len(c.columns[c.index][0]) == 1 }

func (c column) Dense(train, scored []float64) {
	for row, values := range c.columns[c.index] {
		if row < len(train) {
			train[row] = values[0]
		} else {
			scored[row-len(train)] = values[0]
		}
	}
}

func upTo(n int) []int {
	columns := make([]int, n)
	for i := range columns {
		columns[i] = i
	}
	return columns
}
