package scatter

import (
	"context"
	"math"

	"github.com/tandem-fs/tandem/internal/learn/fast"
	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/internal/numeric/dense"
)

// A primal solver factorises A = L·Lᵀ. Features can be added by bordering L, and removed by a projection.
type primal struct {
	*Set
	penalty float64
	// gram holds the rows of ZᵀZ, each up to its diagonal.
	gram   [][]float64
	factor dense.Cholesky
	// dependent lists the features that vary, but that earlier ones determine.
	dependent []int
	// null spans the null space of the scaled A, if λ is 0.
	null basis
	// removed lists the features that are held at 0, and barred spans their columns of L⁻¹.
	removed []int
	barred  basis
	// start returns the slack under the first features, and their number. It may be nil.
	start func() (slack []float64, features int)

	row, fitted []float64
}

// extend brings gram and factor up to the set's features.
func (p *primal) extend(ctx context.Context) error {
	if !p.isFinite() {
		return fast.ErrNotFinite
	}
	p.factor.Grow(len(p.Features))
	for i := p.factor.Size(); i < len(p.Features); i++ {
		if err := ctx.Err(); err != nil {
			return err
		}
		if i == len(p.gram) {
			p.gram = p.extendGram(p.gram)
		}
		p.row = append(p.row[:0], p.gram[i]...)
		p.row[i] += p.penalty
		if !p.factor.Append(p.row, pivotFloor(p.penalty)*p.row[i]) && p.Features[i].Squares > 0 {
			p.dependent = append(p.dependent, i)
		}
	}
	p.null = p.null[:0]
	if p.penalty == 0 {
		for _, i := range p.dependent {
			x := nullVector(&p.factor, i)
			p.unscale(x)
			p.null = p.null.with(x)
		}
	}
	return nil
}

// remove holds a feature at 0. No feature may be dependent.
func (p *primal) remove(feature int) {
	p.removed = append(p.removed, feature)
	if p.Features[feature].Squares > 0 {
		x := make([]float64, len(p.Features))
		x[feature] = 1
		p.factor.Forward(x)
		p.barred = p.barred.with(x)
	}
}

func (p *primal) Solve(_ context.Context, r []float64) error {
	if len(p.null) > 0 {
		p.solveSingular(r)
		return nil
	}
	p.factor.Forward(r)
	p.barred.reject(r)
	p.factor.Backward(r)
	for _, feature := range p.removed {
		r[feature] = 0
	}
	return nil
}

// solveSingular applies the pseudo-inverse, which is any generalised inverse between two projections off the null space.
func (p *primal) solveSingular(r []float64) {
	scales := p.scales(0)
	dense.Multiply(r, r, scales)
	p.null.reject(r)
	p.unscale(r)
	p.factor.Solve(r)
	p.unscale(r)
	p.null.reject(r)
	dense.Multiply(r, r, scales)
}

func (p *primal) unscale(x []float64) {
	for j, f := range p.Features {
		x[j] *= math.Sqrt(f.Squares)
	}
}

func (p *primal) Regress(ctx context.Context, coefficients, residuals, y []float64) error {
	return regress(ctx, p.Set, p, coefficients, residuals, y)
}

func (*primal) Converged() bool { return true }

// Slack uses that a leverage is the sum of a row's squares in Z·L⁻ᵀ, whose columns are orthonormal but for λ.
func (p *primal) Slack(ctx context.Context, dst []float64) error {
	done := 0
	if p.start == nil {
		for row := range dst {
			dst[row] = 1 - p.root(row)*p.root(row)/p.Totals[p.group(row)]
		}
	} else {
		var slack []float64
		slack, done = p.start()
		copy(dst, slack)
	}
	for i := done; i < len(p.Features); i++ {
		if err := ctx.Err(); err != nil {
			return err
		}
		p.row = numeric.Zeros(p.row, i+1)
		p.row[i] = 1
		p.addSquares(dst, -1, p.row)
	}
	for _, unit := range p.barred {
		p.row = append(p.row[:0], unit...)
		p.addSquares(dst, 1, p.row)
	}
	return nil
}

// addSquares adds a multiple of the squares of Z·L⁻ᵀx to dst. It overwrites x.
func (p *primal) addSquares(dst []float64, sign float64, x []float64) {
	p.factor.Backward(x)
	p.fitted = numeric.Resize(p.fitted, p.Count)
	p.Combine(p.fitted, x)
	dense.Multiply(p.fitted, p.fitted, p.fitted)
	dense.AddScaled(dst, sign, p.fitted)
}
