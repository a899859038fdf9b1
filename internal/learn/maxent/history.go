package maxent

import (
	"github.com/tandem-fs/tandem/internal/numeric"
)

const historyLength = 10

// A history estimates the inverse Hessian from the latest steps, by L-BFGS (Nocedal 1980).
type history struct {
	// The first count steps are in use, the newest first.
	steps [historyLength]step
	count int
	// scales is the diagonal that the estimate starts from. It evens out rare and common features.
	scales []float64
}

// A step is a change in the weights and the change in the slopes that came with it.
type step struct {
	weights, slopes []float64
	// curvature is their dot product. The step is of use only if that is above 0.
	curvature float64
}

func (s *step) setCurvature() { s.curvature = dot(s.weights, s.slopes) }

func (h *history) reset() {
	h.count = 0
	h.scales = h.scales[:0]
}

// add appends a coordinate that no step has touched.
func (h *history) add(scale float64) {
	h.scales = append(h.scales, scale)
	for i := range h.count {
		s := &h.steps[i]
		s.weights = append(s.weights, 0)
		s.slopes = append(s.slopes, 0)
	}
}

// keep forgets all coordinates but those listed.
func (h *history) keep(kept []int32) {
	h.scales = keep(h.scales, kept)
	for i := range h.count {
		s := &h.steps[i]
		s.weights = keep(s.weights, kept)
		s.slopes = keep(s.slopes, kept)
		s.setCurvature()
	}
}

// keep moves the elements at ascending positions to the front, and returns them.
func keep[T any](all []T, positions []int32) []T {
	for to, from := range positions {
		all[to] = all[from]
	}
	return all[:len(positions)]
}

// next returns the newest step, for the caller to fill in and call setCurvature on.
func (h *history) next() *step {
	h.count = min(h.count+1, historyLength)
	spare := h.steps[h.count-1]
	copy(h.steps[1:h.count], h.steps[:])
	h.steps[0] = step{
		weights: numeric.Resize(spare.weights, len(h.scales)),
		slopes:  numeric.Resize(spare.slopes, len(h.scales)),
	}
	return &h.steps[0]
}

// solve multiplies q by the estimate, with the two-loop recursion.
func (h *history) solve(q []float64) {
	var alphas [historyLength]float64
	gamma := 0.0 // scales the first estimate to the curvature of the newest useful step
	for i, s := range h.steps[:h.count] {
		if s.curvature > 0 {
			alphas[i] = dot(s.weights, q) / s.curvature
			addScaled(q, -alphas[i], s.slopes)
			if gamma == 0 {
				gamma = s.curvature / h.scaledSquares(s.slopes)
			}
		}
	}
	if gamma == 0 {
		gamma = 1
	}
	for i, scale := range h.scales {
		q[i] *= gamma * scale
	}
	for i := h.count - 1; i >= 0; i-- {
		if s := h.steps[i]; s.curvature > 0 {
			addScaled(q, alphas[i]-dot(s.slopes, q)/s.curvature, s.weights)
		}
	}
}

func (h *history) scaledSquares(x []float64) (sum float64) {
	for i, scale := range h.scales {
		sum += float64(scale * x[i] * x[i])
	}
	return sum
}

func addScaled(dst []float64, weight float64, x []float64) {
	numeric.Sum(dst, []numeric.Scaled{{X: dst, Weight: 1}, {X: x, Weight: weight}})
}

func dot(a, b []float64) float64 {
	var s0, s1, s2, s3 float64
	for ; len(a) >= 4 && len(b) >= 4; a, b = a[4:], b[4:] {
		s0, s1, s2, s3 = s0+float64(a[0]*b[0]), s1+float64(a[1]*b[1]), s2+float64(a[2]*b[2]), s3+float64(a[3]*b[3])
	}
	for i, x := range a {
		s0 += float64(x * b[i])
	}
	return (s0 + s1) + (s2 + s3)
}
