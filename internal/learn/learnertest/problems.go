package learnertest

import (
	"math/rand/v2"

	"github.com/tandem-fs/tandem/learner"
)

// Matrix returns dense rows as a matrix in which each feature is a column.
func Matrix(rows ...[]float64) *learner.Matrix {
	x := &learner.Matrix{Offsets: []int32{0}}
	for feature := range len(rows[0]) + 1 {
		x.Columns = append(x.Columns, int32(feature))
	}
	for _, row := range rows {
		for feature, value := range row {
			if value != 0 {
				x.Indices = append(x.Indices, int32(feature))
				x.Values = append(x.Values, value)
			}
		}
		x.Offsets = append(x.Offsets, int32(len(x.Indices)))
	}
	return x
}

// Random returns a sparse problem of positive values that is easy but not trivial.
// Row r has class r modulo classes, and feature j is likeliest in class j modulo classes.
func Random(seed uint64, rows, features, classes int) learner.Problem {
	random := rand.New(rand.NewPCG(seed, 0))
	p := learner.Problem{Classes: classes, Seed: seed}
	dense := make([][]float64, rows)
	for row := range dense {
		p.Labels = append(p.Labels, int32(row%classes))
		dense[row] = make([]float64, features)
		for feature := range features {
			chance := 0.3 / float64(classes)
			if feature%classes == row%classes {
				chance = 0.8
			}
			if random.Float64() < chance {
				dense[row][feature] = float64(500+random.IntN(1000)) / 1001
			}
		}
	}
	p.X = Matrix(dense...)
	return p
}

// Weighted returns the problem with row weights from a quarter to two.
func Weighted(p learner.Problem) learner.Problem {
	random := rand.New(rand.NewPCG(p.Seed, 1))
	p.Weights = make([]float64, len(p.Labels))
	for row := range p.Weights {
		p.Weights[row] = float64(3+random.IntN(22)) / 12
	}
	return p
}

// Scaled returns the problem with every value multiplied by a factor.
func Scaled(p learner.Problem, factor float64) learner.Problem {
	p = clone(p)
	for i := range p.X.Values {
		p.X.Values[i] *= factor
	}
	return p
}

// A Case is a problem with a name.
type Case struct {
	Name string
	learner.Problem
}

// Cases returns the problems that every learner must cope with. No value is negative.
func Cases() []Case {
	absent := Random(3, 30, 9, 3)
	absent.Classes = 6
	for row, label := range absent.Labels {
		absent.Labels[row] = []int32{1, 2, 4}[label]
	}
	small := func(classes int, labels []int32, rows ...[]float64) learner.Problem {
		return learner.Problem{X: Matrix(rows...), Labels: labels, Classes: classes}
	}
	return []Case{
		{"one row", small(3, []int32{1}, []float64{1, 2})},
		{"one class", small(2, []int32{0, 0}, []float64{1, 0}, []float64{2, 1})},
		{"one feature", small(2, []int32{0, 1, 0, 1}, []float64{1}, []float64{3}, []float64{0.5}, []float64{4})},
		{"constant feature", small(2, []int32{0, 1, 1}, []float64{2}, []float64{2}, []float64{2})},
		{"empty rows", small(3, []int32{0, 1, 2, 1}, []float64{0, 0}, []float64{1, 0}, []float64{0, 2}, []float64{0, 0})},
		{"only empty rows", small(2, []int32{0, 1, 1}, []float64{0}, []float64{0}, []float64{0})},
		{"absent classes", absent},
		{"two classes", Random(4, 41, 7, 2)},
		{"six classes", Random(5, 90, 20, 6)},
		{"nineteen classes", Random(6, 77, 40, 19)},
		{"weighted rows", Weighted(Random(7, 50, 12, 5))},
		{"huge values", Scaled(Random(8, 24, 6, 3), 1e30)},
		{"tiny values", Scaled(Random(9, 24, 6, 3), 1e-200)},
	}
}
