package trees

import (
	"math"

	"github.com/tandem-fs/tandem/internal/learn/fast"
	"github.com/tandem-fs/tandem/internal/numeric"
)

// A sum holds a gradient in its high 32 bits and a Hessian in its low ones, so that one addition adds both.
type sum int64

func (s sum) gradient() int32 { return int32(s >> 32) }
func (s sum) hessian() int32  { return int32(s) }

const (
	// allUnits is what the sizes of all rows' gradients add up to, and their Hessians too, before rounding.
	allUnits = 1 << 30
	// leastTotal keeps a unit from underflowing when nothing is left to learn.
	leastTotal = 1e-280
	// lanes is how many partial totals are kept, as a vector register does.
	lanes = 4
)

// gradients are the training rows' gradients and Hessians for one tree.
type gradients struct {
	// rows has them in whole units.
	rows                      []sum
	gradientUnit, hessianUnit float64

	// g and h have them before rounding.
	g, h []float64
}

// set takes the derivatives of the loss at some predictions of the plane-th boosted class.
func (d *gradients) set(o *objective, plane int, predicted []float64) error {
	n := o.rows()
	d.rows = numeric.Resize(d.rows, n)
	d.g = numeric.Resize(d.g, n)
	d.h = numeric.Resize(d.h, n)
	a, b := o.curvature()
	gTotal, hTotal := derive(d.g, d.h, predicted, o.wanted[plane*n:][:n], o.weights, a, b)
	if !(gTotal+hTotal <= math.MaxFloat64) {
		return fast.ErrNotFinite
	}
	d.gradientUnit = max(gTotal, leastTotal) / allUnits
	d.hessianUnit = max(hTotal, leastTotal) / allUnits
	quantize(d.rows, d.g, d.h, 1/d.gradientUnit, 1/d.hessianUnit)
	return nil
}

// derive sets g to w·(p − wanted) and h to w·(a·p·(1 − p) + b), and returns the totals of |g| and of h.
func derive(g, h, p, wanted, w []float64, a, b float64) (gTotal, hTotal float64) {
	var totals [2][lanes]float64
	done := 0
	if numeric.AVX2 && len(g) >= lanes {
		done = len(g) &^ (lanes - 1)
		deriveAVX2(&totals, g[:done], h[:done], p[:done], wanted[:done], w[:done], a, b)
	}
	deriveFrom(done, &totals, g, h, p, wanted, w, a, b)
	for lane := range lanes {
		gTotal += totals[0][lane]
		hTotal += totals[1][lane]
	}
	return gTotal, hTotal
}

func deriveFrom(from int, totals *[2][lanes]float64, g, h, p, wanted, w []float64, a, b float64) {
	for i := from; i < len(g); i++ {
		g[i] = float64(w[i] * (p[i] - wanted[i]))
		h[i] = float64(w[i] * (float64(float64(a*p[i])*(1-p[i])) + b))
		totals[0][i%lanes] += math.Abs(g[i])
		totals[1][i%lanes] += h[i]
	}
}

// rounder, added to a small number, leaves the nearest integer in the low bits.
const rounder = 0x1.8p52

// quantize rounds g and h to whole units. Each Hessian gets one unit more, so that only a sum of no rows is 0.
func quantize(dst []sum, g, h []float64, gScale, hScale float64) {
	done := 0
	if numeric.AVX2 && len(dst) >= lanes {
		done = len(dst) &^ (lanes - 1)
		quantizeAVX2(dst[:done], g[:done], h[:done], gScale, hScale)
	}
	quantizeFrom(done, dst, g, h, gScale, hScale)
}

func quantizeFrom(from int, dst []sum, g, h []float64, gScale, hScale float64) {
	for i := from; i < len(dst); i++ {
		high := math.Float64bits(float64(g[i]*gScale) + rounder)
		low := math.Float64bits(float64(h[i]*hScale) + (rounder + 1))
		dst[i] = sum(high<<32 | low&math.MaxUint32)
	}
}
