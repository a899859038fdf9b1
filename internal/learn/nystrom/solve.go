package nystrom

import (
	"slices"

	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/internal/numeric/dense"
)

// moments are all that least squares needs of some rows. Those of two sets of rows add up.
type moments struct {
	size, outputs int
	// sums has the lower triangle of the design's Gram matrix, and then the design's products with each output.
	sums []float64
}

func triangle(n int) int { return n * (n + 1) / 2 }

func newMoments(size, outputs int) *moments {
	return &moments{size, outputs, make([]float64, triangle(size)+size*outputs)}
}

func (m *moments) gramRow(j int) []float64 { return m.sums[triangle(j):][:j+1] }

func (m *moments) cross(k int) []float64 { return m.sums[triangle(m.size)+k*m.size:][:m.size] }

func (m *moments) clone() *moments { return &moments{m.size, m.outputs, slices.Clone(m.sums)} }

func (m *moments) add(other *moments) { dense.AddScaled(m.sums, 1, other.sums) }

// subtractFrom makes m the moments of the other rows among all.
func (m *moments) subtractFrom(all *moments) {
	numeric.Sum(m.sums, []numeric.Scaled{{X: all.sums, Weight: 1}, {X: m.sums, Weight: -1}})
}

// A solver is the memory for solving the normal equations.
type solver struct {
	factor  dense.Cholesky
	row     []float64
	weights dense.Buffer
}

// solve returns each output's weights, which are good until the next call. The intercept has no penalty.
func (s *solver) solve(m *moments, penalty float64) [][]float64 {
	s.factor.Truncate(0)
	s.factor.Append(m.gramRow(0), 0)
	for j := 1; j < m.size; j++ {
		s.row = append(s.row[:0], m.gramRow(j)...)
		s.row[j] += penalty
		s.factor.Append(s.row, penalty/2) // only rounding could leave less than the penalty
	}
	weights := s.weights.Vectors(m.outputs, m.size)
	for k, own := range weights {
		copy(own, m.cross(k))
		s.factor.Solve(own)
	}
	return weights
}
