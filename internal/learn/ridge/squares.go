package ridge

import (
	"math"
	"slices"

	"github.com/tandem-fs/tandem/internal/learn/fast"
	"github.com/tandem-fs/tandem/internal/learn/scatter"
	"github.com/tandem-fs/tandem/internal/numeric/dense"
)

// A standIn implements fast.Learner and fast.Squared.
type standIn struct {
	scatter.StandIn
	penalty float64
}

// A squaresBase implements fast.SquaresBase.
//
// Let U hold the ones and the base's features, and L·Lᵀ = UᵀU + Λ on the training rows. A candidate x has there the
// products t = Uᵀx, and l = L⁻¹t. What U does not explain of it is q = x − U·L⁻ᵀl, and its coefficient is
// β = (xᵀy − tᵀw)/(xᵀx + λ − lᵀl), where w is the base's. On the scored rows the base's errors r become r − β·q,
// whose squares need only rᵀr, qᵀr and qᵀq. With V = UᵀU and v = Uᵀx on those rows,
//
//	qᵀr = xᵀy − vᵀw − tᵀg, where g = L⁻ᵀL⁻¹Uᵀr
//	qᵀq = xᵀx + lᵀ(L⁻¹VL⁻ᵀl − 2·L⁻¹v)
type squaresBase struct {
	penalty, errors float64
	// size counts the columns of U, and width is the length of a row of the two matrices.
	size, width int
	// ofTrain has a row for each entry of t: that column of L⁻¹, and then that entry of w and of g.
	ofTrain []float64
	// ofScored has the columns of L⁻¹VL⁻ᵀ, one for each entry of l. Then it has a row for each entry of v:
	// that column of −2·L⁻¹, and then that entry of w.
	ofScored []float64
}

// pivotFloor returns the least pivot that keeps about ten digits, and is far from underflow.
func pivotFloor(squares float64) float64 { return max(1e-6*squares, 1e-280) }

// SquaresBase implements fast.Squared.
func (l standIn) SquaresBase(vectors []fast.Products) (fast.SquaresBase, bool) {
	target, features := vectors[0], vectors[1:]
	size := len(features)
	var factor dense.Cholesky
	scored := make([][]float64, size) // V
	for i, f := range features {
		row := slices.Clone(f.Train[1:][:i+1])
		if i > 0 { // the intercept has no penalty
			row[i] += float64(l.penalty * f.Divisor * f.Divisor)
		}
		if !factor.Append(row, pivotFloor(f.Train[1+i])) {
			return nil, false
		}
		scored[i] = f.Scored[1:][:size]
	}

	w := slices.Clone(target.Train[1:][:size])
	factor.Solve(w)
	fitted, g := make([]float64, size), slices.Clone(target.Scored[1:][:size])
	dense.Dots(fitted, w, scored)
	errors := target.Scored[0] - dense.Dot(w, g)
	dense.AddScaled(g, -1, fitted)
	errors -= dense.Dot(w, g)
	factor.Solve(g)

	width := dense.Padded(size + 2)
	ofTrain, ofScored := dense.Vectors(size, width), dense.Vectors(2*size, width)
	for i, column := range ofTrain {
		column[i] = 1
		factor.Forward(column[:size])
		dense.Affine(ofScored[size+i], -2, column, 0)
		column[size], column[size+1], ofScored[size+i][size] = w[i], g[i], w[i]

		clear(fitted)
		fitted[i] = 1
		factor.Backward(fitted)
		dense.Dots(ofScored[i], fitted, scored)
		factor.Forward(ofScored[i][:size])
	}
	b := &squaresBase{l.penalty, errors, size, width, slices.Concat(ofTrain...), slices.Concat(ofScored...)}
	return b, math.Abs(errors) <= math.MaxFloat64
}

func (b *squaresBase) Errors() float64 { return max(b.errors, 0) }

func (b *squaresBase) Bytes() int64 { return int64(8 * (len(b.ofTrain) + len(b.ofScored))) }

func (b *squaresBase) NewScorer() fast.SquaresScorer {
	return &squaresScorer{b, make([]float64, 2*b.width), make([]float64, b.width)}
}

type squaresScorer struct {
	base *squaresBase
	// train and scored are weighted sums of the rows of the base's matrices. train has room for v after l.
	train, scored []float64
}

func (s *squaresScorer) Errors(x fast.Products) (float64, bool) {
	size := s.base.size
	dense.Combine(s.train[:s.base.width], s.base.ofTrain, x.Train[1:][:size])
	l, tw, tg := s.train[:size], s.train[size], s.train[size+1]
	dense.Combine(s.scored, s.base.ofScored, append(l, x.Scored[1:][:size]...))

	squares := x.Train[size+1]
	pivot := squares + float64(s.base.penalty*x.Divisor*x.Divisor) - dense.Dot(l, l)
	beta := (x.Train[0] - tw) / pivot
	qr := x.Scored[0] - s.scored[size] - tg
	qq := x.Scored[size+1] + dense.Dot(l, s.scored)
	errors := s.base.errors + float64(beta*(float64(beta*qq)-qr-qr))
	return max(errors, 0), pivot > pivotFloor(squares) && math.Abs(errors) <= math.MaxFloat64
}
