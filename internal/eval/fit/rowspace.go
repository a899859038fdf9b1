package fit

import (
	"github.com/tandem-fs/tandem/internal/numeric/dense"
	"github.com/tandem-fs/tandem/learner"
)

// InRowSpace returns a design with a feature for each training row, if it is dense and has far more. A linear model
// with an L2 penalty predicts the same from either, but for rounding, since its weights lie in the span of those rows.
//
// With X·Xᵀ = L·Lᵀ, a row x has the coordinates L⁻¹·X·x in an orthonormal basis of that span.
func (d Design) InRowSpace() Design {
	x := d.Train.X
	if x.Features() < 4*x.Rows() || 4*len(x.Values) < x.Rows()*x.Features() || x.Rows() == 0 {
		return d
	}
	const dependent = 1e-10 // a row is left out of the basis if no more of its square is its own
	train := denseRows(x)
	var factor dense.Cholesky
	products := dense.Vectors(len(train), len(train))
	for i, row := range train {
		dense.Dots(products[i][:i+1], row, train[:i+1])
		factor.Append(products[i][:i+1], dependent*products[i][i])
		for j := range i {
			products[j][i] = products[i][j]
		}
	}
	scored := dense.Vectors(d.Scored.Rows(), len(train))
	row := make([]float64, x.Features())
	for i := range scored {
		setRow(row, d.Scored, i)
		dense.Dots(scored[i], row, train)
	}
	d.Train.X = coordinates(&factor, products)
	d.Scored = coordinates(&factor, scored)
	return d
}

func denseRows(x *learner.Matrix) [][]float64 {
	rows := dense.Vectors(x.Rows(), x.Features())
	for i, row := range rows {
		setRow(row, x, i)
	}
	return rows
}

func setRow(dst []float64, x *learner.Matrix, row int) {
	clear(dst)
	indices, values := x.Row(row)
	for entry, feature := range indices {
		dst[feature] = values[entry]
	}
}

// coordinates makes a matrix of some rows' products with the training rows, which it overwrites.
func coordinates(factor *dense.Cholesky, products [][]float64) *learner.Matrix {
	x := &learner.Matrix{Offsets: []int32{0}, Columns: []int32{0, int32(factor.Size())}}
	for _, row := range products {
		factor.Forward(row)
		for feature, value := range row {
			if value != 0 {
				x.Indices = append(x.Indices, int32(feature))
				x.Values = append(x.Values, value)
			}
		}
		x.Offsets = append(x.Offsets, int32(len(x.Values)))
	}
	return x
}
