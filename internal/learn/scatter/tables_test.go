package scatter_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/tandem-fs/tandem/internal/learn/learnertest"
	"github.com/tandem-fs/tandem/learner"
)

// A shape describes a random table.
type shape struct {
	name                    string
	rows, features, classes int // 1 class is a regression
	// filled is the share of the values that are not 0.
	filled            float64
	awkward, weighted bool
}

// A table has training rows, and others to score.
type table struct {
	Train, Scored    [][]float64
	Labels           []int32
	Targets, Weights []float64
	classes          int
}

const scoredRows = 21

// awkwardFeatures is the number of the first features that awkward overwrites or reads.
const awkwardFeatures = 10

func (s shape) table() table {
	random := rand.New(rand.NewPCG(uint64(s.rows), uint64(s.features)))
	t := table{classes: s.classes}
	for i := range s.rows + scoredRows {
		label := i % s.classes
		row := make([]float64, s.features)
		for j := range row {
			if random.Float64() < s.filled || j%50 == 3 {
				row[j] = random.NormFloat64() + 0.7*float64((j+label)%s.classes) + float64(j%3)
			}
		}
		if s.awkward {
			row[1] = row[0]              // a duplicate
			row[2] = 2                   // a constant
			row[5] = 3*row[3] - row[4]/2 // collinear
			clear(row[6:awkwardFeatures])
			row[6+random.IntN(3)] = 1 // one-hot, and then a feature of zeros
			if i == s.rows {
				clear(row[6:awkwardFeatures]) // a category that training did not see
			}
		}
		if i >= s.rows {
			t.Scored = append(t.Scored, row)
			continue
		}
		t.Train, t.Labels = append(t.Train, row), append(t.Labels, int32(label))
		if s.classes == 1 {
			t.Targets = append(t.Targets, 40+row[0]-2*row[3]+random.NormFloat64())
		}
		if s.weighted {
			t.Weights = append(t.Weights, float64(1+random.IntN(3)))
		}
	}
	return t
}

func (t table) problem() learner.Problem {
	return learner.Problem{
		X: learnertest.Matrix(t.Train...), Labels: t.Labels, Classes: t.classes, Targets: t.Targets, Weights: t.Weights,
	}
}

func (t table) predict(test *testing.T, l learner.Learner) []float64 {
	test.Helper()
	got, err := learnertest.Predict(test.Context(), l, t.problem(), learnertest.Matrix(t.Scored...))
	if err != nil {
		test.Fatal(err)
	}
	return got
}

// shapes returns tables that are long and wide, dense and sparse.
func shapes(classes int) []shape {
	return []shape{
		{name: "plain", rows: 90, features: 12, classes: classes, filled: 1},
		{name: "awkward", rows: 90, features: 14, classes: classes, filled: 1, awkward: true},
		{name: "weighted", rows: 90, features: 14, classes: classes, filled: 1, awkward: true, weighted: true},
		{name: "sparse", rows: 150, features: 20, classes: classes, filled: 0.15, awkward: true, weighted: true},
		{name: "many features", rows: 100, features: 70, classes: classes, filled: 1, weighted: true},
		{name: "square", rows: 24, features: 24, classes: classes, filled: 1},
		{name: "wide", rows: 25, features: 150, classes: classes, filled: 1, awkward: true},
		{name: "wide and sparse", rows: 40, features: 150, classes: classes, filled: 0.1, awkward: true, weighted: true},
	}
}

func expectClose(t *testing.T, what string, got, want []float64, tolerance float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s: got %d values, want %d", what, len(got), len(want))
	}
	for i := range got {
		if !(math.Abs(got[i]-want[i]) <= tolerance) {
			t.Errorf("%s: value %d is %v, want %v", what, i, got[i], want[i])
			return
		}
	}
}
