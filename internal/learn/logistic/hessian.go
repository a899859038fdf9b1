package logistic

import (
	"slices"

	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/internal/numeric/dense"
)

// A hessian approximates the objective's second derivatives at some recent point: in full for the first
// features, and by its diagonal for the others. It only steers the solver, so it cannot move the optimum.
type hessian struct {
	factor dense.Cholesky
	// diagonal has a place for every weight, but only those beyond the factor are set.
	diagonal []float64

	// pinned lists the weights that must not move. For those in the factor, responses holds their
	// columns of its inverse, and coupling the factor of those columns' pinned rows.
	pinned    []int
	responses []float64
	coupling  dense.Cholesky

	rows, dots, spare, forces []float64
}

const (
	// jitter raises the diagonal by a share, so that collinear columns have a factor however weak the penalty.
	jitter = 1e-11
	// leastCurvature times the rows' weight stands in for the penalty of an intercept.
	leastCurvature = 1e-15
)

func (l *loss) ridge(feature int) float64 {
	if feature == 0 {
		return float64(leastCurvature * l.total)
	}
	return l.penalty
}

// border extends the factor to all the features.
func (h *hessian) border(l *loss, x *design, at *point) {
	outputs := l.outputs
	for j := h.factor.Size() / outputs; j < x.width; j++ {
		size := (j + 1) * outputs
		h.setRows(l, x, at, j)
		// Adding one number to every class's weight changes no probability. The solver never moves that
		// way, so any curvature will do there, and one like the rest keeps the factor accurate.
		common := 0.0
		if outputs > 1 {
			for k := range outputs {
				common += h.rows[k*size+j*outputs+k] / float64(outputs*outputs)
			}
		}
		for k := range outputs {
			row := h.rows[k*size:][:j*outputs+k+1]
			shift(row[j*outputs:], common)
			row[len(row)-1] = float64(row[len(row)-1]*(1+jitter)) + l.ridge(j)
			h.factor.Append(row, 0)
		}
	}
}

// setRows computes the loss's second derivatives by each weight of feature j and each of the features up to j.
func (h *hessian) setRows(l *loss, x *design, at *point, j int) {
	outputs := l.outputs
	size := (j + 1) * outputs
	h.rows = numeric.Resize(h.rows, outputs*size)
	h.dots = numeric.Resize(h.dots, j+1)
	h.spare = numeric.Resize(h.spare, 2*x.rows)
	feature, product := x.feature(j, x.plane(h.spare, 0)), x.plane(h.spare, 1)
	for k := range outputs {
		for other := range k + 1 {
			sign := 1.0
			if other == k {
				dense.Multiply(product, x.plane(at.curvatures, k), feature)
			} else {
				sign = -1
				dense.Multiply(product, x.plane(at.masses, k), feature)
				dense.Multiply(product, product, x.plane(at.probabilities, other))
			}
			x.correlate(h.dots, product, 0)
			for i, dot := range h.dots {
				h.rows[k*size+i*outputs+other] = sign * dot
				h.rows[other*size+i*outputs+k] = sign * dot
			}
		}
	}
}

// setDiagonal covers the features that the factor does not.
func (h *hessian) setDiagonal(l *loss, x *design, at *point) {
	from := h.factor.Size() / l.outputs
	h.diagonal = numeric.Resize(h.diagonal, x.width*l.outputs)
	x.correlateSquares(h.diagonal, at.curvatures, from)
	for j := from; j < x.width; j++ {
		shift(h.diagonal[j*l.outputs:][:l.outputs], l.ridge(j))
	}
}

// factored returns the pinned weights that are in the factor.
func (h *hessian) factored() []int {
	count, _ := slices.BinarySearch(h.pinned, h.factor.Size())
	return h.pinned[:count]
}

// couple prepares for the pinned weights. It must follow any change to them or to the factor.
func (h *hessian) couple() {
	size, pinned := h.factor.Size(), h.factored()
	h.responses = numeric.Zeros(h.responses, len(pinned)*size)
	h.forces = numeric.Resize(h.forces, len(pinned))
	h.coupling.Truncate(0)
	for i, weight := range pinned {
		response := h.responses[i*size:][:size]
		response[weight] = 1
		h.factor.Solve(response)
		for k, other := range pinned[:i+1] {
			h.forces[k] = response[other]
		}
		h.coupling.Append(h.forces[:i+1], 0)
	}
}

// solve multiplies a vector by the inverse of the Hessian of the weights that are not pinned.
func (h *hessian) solve(v []float64) {
	size := h.factor.Size()
	h.factor.Solve(v[:size])
	for i := size; i < len(v); i++ {
		v[i] /= h.diagonal[i]
	}
	h.project(v)
}

// project moves a vector to the nearest one, as the Hessian measures, that is 0 where weights are pinned.
// It returns the squared distance within the factor.
func (h *hessian) project(v []float64) (distance float64) {
	size, pinned := h.factor.Size(), h.factored()
	if len(pinned) > 0 {
		for i, weight := range pinned {
			h.forces[i] = v[weight]
		}
		h.coupling.Forward(h.forces)
		distance = dense.Dot(h.forces, h.forces)
		h.coupling.Backward(h.forces)
		for i, force := range h.forces {
			dense.AddScaled(v[:size], -force, h.responses[i*size:][:size])
		}
	}
	for _, weight := range h.pinned {
		v[weight] = 0
	}
	return distance
}
