package scatter

import (
	"context"
	"slices"

	"github.com/tandem-fs/tandem/internal/numeric/dense"
)

const (
	// tolerance is the share of the right-hand side that a residual may keep.
	tolerance = 1e-10
	maxPasses = 1000
)

// An iterative solver uses conjugate gradients (Hestenes and Stiefel 1952). A pass costs the features' non-zeros.
type iterative struct {
	*Set
	penalty     float64
	outOfPasses bool
}

func (s *iterative) Solve(ctx context.Context, r []float64) error {
	if s.penalty == 0 {
		return s.solveSingular(ctx, r)
	}
	fitted, inverseDiagonal := make([]float64, s.Count), make([]float64, len(r))
	for j, f := range s.Features {
		inverseDiagonal[j] = 1 / (f.Squares + s.penalty)
	}
	return s.descend(ctx, r, inverseDiagonal, func(dst, x []float64) {
		s.Combine(fitted, x)
		s.Project(dst, fitted)
		dense.AddScaled(dst, s.penalty, x)
	})
}

// solveSingular uses that the pseudo-inverse is ZᵀK⁻²Z with K = ZZᵀ, of which Z is scaled.
// Z·r lies in the range of K, as r need not in that of A, so both solves have a solution.
func (s *iterative) solveSingular(ctx context.Context, r []float64) error {
	squares := s.scales(0)
	dense.Multiply(squares, squares, squares)
	u := make([]float64, s.Count)
	dense.Multiply(r, r, squares)
	s.Combine(u, r)
	centred, ones := make([]float64, s.Count), slices.Repeat([]float64{1}, s.Count)
	for range 2 {
		err := s.descend(ctx, u, ones, func(dst, x []float64) {
			copy(centred, x)
			s.Center(centred)
			s.Project(r, centred)
			dense.Multiply(r, r, squares)
			s.Combine(dst, r)
		})
		if err != nil {
			return err
		}
	}
	s.Center(u)
	s.Project(r, u)
	dense.Multiply(r, r, squares)
	return nil
}

// descend replaces a right-hand side by the solution, for the matrix that multiply applies.
func (s *iterative) descend(ctx context.Context, x, preconditioner []float64, multiply func(dst, x []float64)) error {
	work := dense.Vectors(4, len(x))
	residual, scaled, direction, image := work[0], work[1], work[2], work[3]
	copy(residual, x)
	clear(x)
	dense.Multiply(direction, residual, preconditioner)
	size := dense.Dot(residual, direction)
	goal := tolerance * tolerance * size
	for pass := 0; size > goal; pass++ {
		if err := ctx.Err(); err != nil {
			return err
		}
		multiply(image, direction)
		curvature := dense.Dot(direction, image)
		if pass == maxPasses || !(curvature > 0) {
			s.outOfPasses = true
			break
		}
		dense.AddScaled(x, size/curvature, direction)
		dense.AddScaled(residual, -size/curvature, image)
		dense.Multiply(scaled, residual, preconditioner)
		next := dense.Dot(residual, scaled)
		dense.AddScaled(scaled, next/size, direction)
		direction, scaled = scaled, direction
		size = next
	}
	return nil
}

func (s *iterative) Regress(ctx context.Context, coefficients, residuals, y []float64) error {
	return regress(ctx, s.Set, s, coefficients, residuals, y)
}

func (s *iterative) Converged() bool { return !s.outOfPasses }
