package rank

import (
	"math"
	"slices"

	"github.com/tandem-fs/tandem/internal/numeric/dense"
)

const (
	// mostJoint is the most weights that are solved for together, which costs their number squared for each row.
	mostJoint = 128
	// damping is added to the diagonal, as a share of it. Along equal features the step is then long but finite.
	damping = 1e-10
)

// solveJointly moves the weights that are not 0 to the minimum of the approximation, as long as their signs hold.
// One that reaches 0 stays there, and the others go on (Lee, Battle, Raina and Ng 2007). Single coordinates would
// take thousands of sweeps for this where features are much alike, as in a spectrum.
func (l *lasso) solveJointly(penalty float64) {
	var moving []*coordinate
	for i := range l.active {
		if c := &l.active[i]; i == 0 || c.weight != 0 {
			moving = append(moving, c)
		}
	}
	if len(moving) > mostJoint {
		return
	}
	hessian := l.hessian(moving)
	for {
		step := l.newtonStep(moving, hessian, penalty)
		length, stop := 1.0, 0
		for i := 1; i < len(moving); i++ {
			if reach := -moving[i].weight / step[i]; 0 < reach && reach < length {
				length = reach
				stop = i
			}
		}
		for i, c := range moving {
			l.move(c, c.weight+float64(length*step[i]))
		}
		if stop == 0 {
			return
		}
		l.move(moving[stop], 0) // whatever rounding has left
		moving = slices.Delete(moving, stop, stop+1)
		hessian = slices.Delete(hessian, stop, stop+1)
		for i := stop; i < len(hessian); i++ {
			hessian[i] = slices.Delete(hessian[i], stop, stop+1)
		}
	}
}

// hessian returns the rows of the approximation's second derivatives, each up to the diagonal.
func (l *lasso) hessian(moving []*coordinate) [][]float64 {
	hessian := make([][]float64, len(moving))
	curved := make([]float64, len(l.targets))
	for i, c := range moving {
		clear(curved)
		c.curved.addTo(curved, 1)
		hessian[i] = make([]float64, i+1)
		for j := range hessian[i] {
			hessian[i][j] = moving[j].dot(curved)
		}
		hessian[i][i] *= 1 + damping
	}
	return hessian
}

func (l *lasso) newtonStep(moving []*coordinate, hessian [][]float64, penalty float64) []float64 {
	var factor dense.Cholesky
	step := make([]float64, len(moving))
	for i, c := range moving {
		factor.Append(hessian[i], 0)
		step[i] = c.dot(l.residuals)
		if i > 0 {
			step[i] -= math.Copysign(penalty, c.weight)
		}
	}
	factor.Solve(step)
	return step
}
