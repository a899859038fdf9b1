package scatter

import (
	"context"
	"math"

	"github.com/tandem-fs/tandem/internal/learn/fast"
	"github.com/tandem-fs/tandem/internal/numeric/dense"
)

// A Solver applies the inverse of A = ZᵀZ + λI. If λ is 0, that is the pseudo-inverse. It serves one thread.
type Solver interface {
	// Solve replaces r by A⁻¹r.
	Solve(ctx context.Context, r []float64) error
	// Regress writes the coefficients A⁻¹Zᵀy of a centred y and, unless that is nil, the residuals. λ is above 0.
	Regress(ctx context.Context, coefficients, residuals, y []float64) error
	// Converged reports whether all solves so far reached their tolerance.
	Converged() bool
}

// A Factored solver also knows how much each row sways its own prediction.
type Factored interface {
	Solver
	// Slack writes 1 less each row's leverage. A residual divided by that is the error of a model without the row.
	// λ is above 0.
	Slack(ctx context.Context, dst []float64) error
}

// NewSolver returns the cheapest solver of a set.
func NewSolver(ctx context.Context, s *Set, penalty float64) (Solver, error) {
	if s.canFactor(min(s.Count, len(s.Features))) {
		return factorize(ctx, s, penalty)
	}
	if !s.isFinite() {
		return nil, fast.ErrNotFinite
	}
	return &iterative{Set: s, penalty: penalty}, nil
}

// factorize works on the smaller of ZᵀZ and ZZᵀ.
func factorize(ctx context.Context, s *Set, penalty float64) (Factored, error) {
	if len(s.Features) > s.Count {
		return newDual(ctx, s, penalty)
	}
	p := &primal{Set: s, penalty: penalty}
	return p, p.extend(ctx)
}

// regress implements Solver.Regress by Solve.
func regress(ctx context.Context, s *Set, solver Solver, coefficients, residuals, y []float64) error {
	s.Project(coefficients, y)
	if err := solver.Solve(ctx, coefficients); err != nil || residuals == nil {
		return err
	}
	s.Combine(residuals, coefficients)
	dense.Affine(residuals, -1, residuals, 0)
	dense.AddScaled(residuals, 1, y)
	return nil
}

// pivotFloor returns the share of a diagonal below which a pivot counts as 0.
func pivotFloor(penalty float64) float64 {
	if penalty > 0 {
		return 1e-14 // the penalty is lost in rounding
	}
	// scikit-learn drops singular values below 1e-4. The pivot of two near copies is twice the square of theirs.
	return 2e-8
}

// A basis is some orthonormal vectors.
type basis [][]float64

// reject takes from x its part in the basis's span.
func (b basis) reject(x []float64) {
	for _, unit := range b {
		dense.AddScaled(x, -dense.Dot(unit, x), unit)
	}
}

// with extends the basis by a vector outside its span, which it overwrites and keeps.
func (b basis) with(x []float64) basis {
	b.reject(x)
	b.reject(x) // the second pass mends the rounding of the first
	dense.Affine(x, 1/math.Sqrt(dense.Dot(x, x)), x, 0)
	return append(b, x)
}

// nullVector returns the vector that a matrix maps to 0 because its factor leaves variable i out.
func nullVector(factor *dense.Cholesky, i int) []float64 {
	x := make([]float64, factor.Size())
	before, _ := factor.Row(i)
	copy(x, before)
	factor.Backward(x[:i])
	x[i] = -1
	return x
}
