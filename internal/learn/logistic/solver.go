package logistic

import (
	"context"
	"math"
	"slices"

	"github.com/tandem-fs/tandem/internal/learn/fast"
	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/internal/numeric/dense"
)

// A solver minimises the objective by preconditioned conjugate gradients, with Polak and Ribière's rule
// (Nocedal and Wright, "Numerical Optimization", 2006, section 5.2).
//
// The preconditioner is a recent Hessian. It is factored anew once the steps since the last have cost about
// as much as that does. So with few features this is nearly Newton's method, and with very many the
// Hessian stays diagonal and a step costs two passes over the non-zeros.
type solver struct {
	loss    *loss
	x       design
	weights []float64
	hessian hessian
	// at is where the weights are. It is one of points, or a base's point, which must not change.
	at     *point
	points [2]point

	// gradient is that of the objective, and newton is the Hessian's inverse times it.
	gradient, newton, lastNewton []float64
	// direction is the line that the weights move along, and change what that does to the scores.
	direction, change, spare []float64
}

// limits say when a solver stops.
type limits struct {
	// tolerance bounds the root mean square of a step's changes to the scores, each weighed by its curvature.
	tolerance float64
	steps     int
}

const (
	// maxFactor is the most weights that a Hessian is factored for.
	maxFactor = 1024
	// rowWork is what a step spends on one score apart from products with X, in multiplications.
	rowWork = 24
	// A Hessian that costs at most so many steps is factored before the first.
	cheapFactor = 8
	// rounding is a gain, for each unit of the rows' weight, that the rounding of a probability near 1 can hide.
	rounding = 1e-14
)

// stepWork returns the multiplications of one step, apart from solving with the factor.
func (s *solver) stepWork() float64 {
	return float64(s.loss.outputs * (2*s.x.work() + rowWork*s.x.rows))
}

// factorSteps returns about how many steps take as long as factoring the Hessian.
func (s *solver) factorSteps() int {
	outputs, size := int64(s.loss.outputs), int64(len(s.weights))
	if size > maxFactor {
		return math.MaxInt
	}
	dots := outputs * (outputs + 1) / 2 * int64(s.x.width) * int64(s.x.work()/2+2*s.x.rows)
	return max(1, int(float64(dots+size*size*size/3)/s.stepWork()))
}

// fit minimises the objective from the priors, and reports whether it converged.
func (s *solver) fit(ctx context.Context, until limits) (converged bool, err error) {
	s.weights = numeric.Zeros(s.weights, s.x.width*s.loss.outputs)
	s.loss.priorScores(s.weights[:s.loss.outputs])
	s.evaluate()
	s.hessian.pinned = s.hessian.pinned[:0]
	s.precondition(s.factorSteps() <= cheapFactor)
	return s.minimise(ctx, until)
}

// evaluate finds the point of the weights.
func (s *solver) evaluate() {
	s.at = &s.points[0]
	s.at.scores = numeric.Resize(s.at.scores, s.x.rows*s.loss.outputs)
	s.x.multiply(s.at.scores, s.weights)
	s.loss.differentiate(s.at)
}

// precondition takes the Hessian at the present point, or just its diagonal.
func (s *solver) precondition(inFull bool) {
	s.hessian.factor.Truncate(0)
	if inFull {
		s.hessian.border(s.loss, &s.x, s.at)
	} else {
		s.hessian.setDiagonal(s.loss, &s.x, s.at)
	}
	s.hessian.couple()
}

// minimise goes on from the present point and Hessian, and reports whether it converged.
func (s *solver) minimise(ctx context.Context, until limits) (converged bool, err error) {
	size := len(s.weights)
	s.direction = numeric.Zeros(s.direction, size)
	s.lastNewton = numeric.Zeros(s.lastNewton, size)
	s.change = numeric.Resize(s.change, len(s.at.scores))
	s.spare = numeric.Resize(s.spare, 2*s.x.rows)
	factorSteps, age := s.factorSteps(), 0
	lastDecrement := math.Inf(1) // which makes the next step a restart
	for step := range until.steps {
		if err := ctx.Err(); err != nil {
			return false, err
		}
		// Curvatures change most in the first steps, and a restart costs most in the last.
		isDoubled := step > 0 && step&(step-1) == 0
		if age >= factorSteps {
			s.precondition(true)
			age = 0
			lastDecrement = math.Inf(1)
		} else if isDoubled && s.hessian.factor.Size() == 0 {
			s.precondition(false)
			lastDecrement = math.Inf(1)
		}

		s.setGradient()
		decrement := s.setNewton()
		if !(math.Abs(decrement) <= math.MaxFloat64) {
			return false, fast.ErrNotFinite
		}
		if decrement <= 0 {
			return true, nil
		}
		slope := s.setDirection(decrement, lastDecrement)
		lastDecrement = decrement

		length := -slope / s.curvature(s.at)
		age++
		// Under a fresh Hessian the best length is 1, so one far from that shows that the factor is stale.
		if s.hessian.factor.Size() == size && (length < 0.25 || length > 4) {
			age += factorSteps / 4
		}
		if max(decrement, -slope*length) <= s.negligible(until.tolerance) {
			if length < math.MaxFloat64 {
				dense.AddScaled(s.weights, length, s.direction)
			}
			return true, nil
		}
		if !s.search(slope, length) {
			return decrement <= rounding*s.loss.total, nil
		}
	}
	return false, nil
}

// negligible returns the squared size of a step, as the Hessian measures, that is just within a tolerance.
func (s *solver) negligible(tolerance float64) float64 {
	// Where the classes separate, the curvatures vanish with the loss.
	const floor = 1e-3
	return tolerance * tolerance * (dense.Total(s.at.curvatures) + float64(floor*s.loss.total))
}

func (s *solver) setGradient() {
	outputs := s.loss.outputs
	s.gradient = numeric.Resize(s.gradient, len(s.weights))
	s.x.correlate(s.gradient, s.at.slopes, 0)
	dense.AddScaled(s.gradient[outputs:], s.loss.penalty, s.weights[outputs:])
	for _, weight := range s.hessian.pinned {
		s.gradient[weight] = 0
	}
}

// setNewton solves for the gradient, and returns the dot product of the two: the squared Newton decrement.
func (s *solver) setNewton() float64 {
	s.newton = append(s.newton[:0], s.gradient...)
	s.hessian.solve(s.newton)
	if s.loss.outputs > 1 {
		// Each feature's weights sum to 0 at the optimum. Only the penalty would pull a stray sum back, and slowly.
		for feature := range slices.Chunk(s.newton, s.loss.outputs) {
			centre(feature)
		}
	}
	return dense.Dot(s.gradient, s.newton)
}

// setDirection chooses the next line, and returns the objective's slope along it, which is below 0.
func (s *solver) setDirection(decrement, lastDecrement float64) (slope float64) {
	carried := max(0, (decrement-dense.Dot(s.gradient, s.lastNewton))/lastDecrement)
	slope = float64(carried*dense.Dot(s.gradient, s.direction)) - decrement
	if slope > -decrement/10 {
		carried, slope = 0, -decrement
	}
	numeric.Sum(s.direction, []numeric.Scaled{{X: s.direction, Weight: carried}, {X: s.newton, Weight: -1}})
	s.newton, s.lastNewton = s.lastNewton, s.newton
	s.x.multiply(s.change, s.direction)
	return slope
}

// curvature returns the objective's second derivative along the direction.
func (s *solver) curvature(at *point) float64 {
	penalised := s.direction[s.loss.outputs:]
	return s.loss.curvatureAlong(at, s.change, s.spare) + float64(s.loss.penalty*dense.Dot(penalised, penalised))
}

// search moves to near the lowest point of the line, by Newton's method within a bracket, from a first guess
// at the step's length. The objective is convex, so slopes alone lead there, and they stay precise where
// differences of its values would be noise. It reports false if rounding hides that point.
func (s *solver) search(firstSlope, length float64) bool {
	const tries, longest, nearness = 80, 1e6, 0.2
	trial := &s.points[0]
	if trial == s.at {
		trial = &s.points[1]
	}
	trial.scores = numeric.Resize(trial.scores, len(s.change))
	weights, direction := s.weights[s.loss.outputs:], s.direction[s.loss.outputs:]
	along, squares := dense.Dot(weights, direction), dense.Dot(direction, direction)

	low, high := 0.0, math.Inf(1)
	length = min(length, longest)
	for range tries {
		addScaled(trial.scores, s.at.scores, length, s.change)
		s.loss.differentiate(trial)
		slope := dense.Dot(trial.slopes, s.change) + float64(s.loss.penalty*(along+float64(length*squares)))
		curvature := s.curvature(trial)
		if math.Abs(slope) <= min(-firstSlope*nearness, curvature*length*nearness) {
			dense.AddScaled(s.weights, length, s.direction)
			s.at = trial
			return true
		}
		if slope < 0 {
			low = length
		} else {
			high = length
		}
		length = min(length-slope/curvature, 4*length)
		if !(low < length && length < high) {
			length = (low + min(high, float64(4*low)+longest)) / 2
		}
	}
	return false
}
