// Package scatter is the linear algebra that ridge regression and linear discriminant analysis share.
//
// Let Z hold the features, each centred within groups of rows and multiplied by the root of the row's weight.
// Both learners solve (ZᵀZ + λI)·b = r: ridge with all rows in one group, and LDA with a group for each class.
// A learner is a Method, which says what λ and r are and makes a Model of the solutions.
package scatter

import (
	"math"

	"github.com/tandem-fs/tandem/internal/numeric/dense"
)

// Rows are the training rows' groups and weights.
type Rows struct {
	Count int
	// Totals holds each group's weight, and Total that of all.
	Totals []float64
	Total  float64

	groups []int32
	// roots holds the square roots of the weights, or is nil if all are 1.
	roots []float64
}

// NewRows makes Rows of each row's group, below a count. Groups may be nil for one, and weights if all are 1.
func NewRows(rows int, groups []int32, count int, weights []float64) *Rows {
	r := &Rows{Count: rows, Totals: make([]float64, count), groups: groups}
	if weights != nil {
		r.roots = make([]float64, rows)
	}
	for row := range rows {
		weight := 1.0
		if weights != nil {
			weight = weights[row]
			r.roots[row] = math.Sqrt(weight)
		}
		r.Totals[r.group(row)] += weight
	}
	r.Total = dense.Total(r.Totals)
	return r
}

func (r *Rows) group(row int) int32 {
	if r.groups == nil {
		return 0
	}
	return r.groups[row]
}

func (r *Rows) root(row int) float64 {
	if r.roots == nil {
		return 1
	}
	return r.roots[row]
}

// Weigh multiplies each row's value by the root of its weight.
func (r *Rows) Weigh(x []float64) {
	if r.roots != nil {
		dense.Multiply(x, x, r.roots)
	}
}

// Unweigh undoes Weigh.
func (r *Rows) Unweigh(x []float64) {
	if r.roots != nil {
		dense.Divide(x, x, r.roots)
	}
}

// Center subtracts each group's mean from values that are weighed already, and returns the means.
func (r *Rows) Center(x []float64) (means []float64) {
	means = make([]float64, len(r.Totals))
	if r.groups == nil && r.roots == nil {
		means[0] = dense.Total(x) / r.Total
		dense.Affine(x, 1, x, -means[0])
		return means
	}
	for row, value := range x {
		means[r.group(row)] += float64(r.root(row) * value)
	}
	r.average(means)
	for row := range x {
		x[row] -= float64(r.root(row) * means[r.group(row)])
	}
	return means
}

// average turns each group's weighted sum into its mean, which is 0 if it has no rows.
func (r *Rows) average(sums []float64) {
	for group, total := range r.Totals {
		if total > 0 {
			sums[group] /= total
		}
	}
}

// between returns what the groups' means of two features add to their product.
func (r *Rows) between(a, b []float64) (sum float64) {
	for group, total := range r.Totals {
		sum += float64(float64(total*a[group]) * b[group])
	}
	return sum
}
