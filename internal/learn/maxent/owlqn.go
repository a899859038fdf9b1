package maxent

import (
	"context"
	"math"
	"math/bits"

	"github.com/tandem-fs/tandem/internal/numeric"
)

const (
	// Armijo's rule: a step must lower the objective by this share of what its slope predicts.
	sufficientDecrease = 0.1
	maxHalvings        = 50
)

// A solver runs OWL-QN on a working set: the weights that are not 0, or whose slope
// exceeds their penalty. On text these are a small share of all, and so is the cost of an iteration.
type solver struct {
	loss logLoss
	set  []coordinate
	// member has a bit for each lane of each vector of weights, set if it is in the working set.
	member []uint8
	// intercept is the number of the feature that has no penalty, or −1.
	intercept int

	history   history
	direction []float64
	kept      []int32
}

// A coordinate is one weight of the working set, as of the last accepted step.
type coordinate struct {
	vector, lane uint32
	// penalty is 1, or 0 for an intercept.
	penalty       float64
	weight, slope float64
	// pseudoSlope is the objective's slope in the direction that descends, or 0 if neither does.
	pseudoSlope float64
}

// minimise leaves the loss's weights at the best point found.
func (s *solver) minimise(ctx context.Context, l Learner) (converged bool) {
	s.set = s.set[:0]
	s.member = numeric.Zeros(s.member, len(s.loss.weights))
	s.intercept = -1
	if l.Intercept {
		s.intercept = len(s.loss.Features) - 1
	}
	s.history.reset()
	objective := s.loss.value()
	s.loss.differentiate()
	for pass := 0; ctx.Err() == nil; pass++ {
		s.growSet()
		if s.pseudoGradient() < l.Tolerance*s.loss.cost {
			return true
		}
		if pass == l.MaxPasses {
			break
		}
		s.shrinkSet()
		s.setDirection()
		next, found := s.lineSearch(objective)
		if !found {
			break
		}
		objective = next
		s.accept()
	}
	return false
}

// growSet adds to the working set every weight whose slope exceeds its penalty.
func (s *solver) growSet() {
	features := len(s.loss.Features)
	for first := 0; first < len(s.member); first += features {
		for j, squares := range s.loss.squares {
			penalty := 1.0
			v := first + j
			if j == s.intercept {
				penalty = 0
			}
			entering := lanesAbove(&s.loss.gradient[v], penalty) &^ s.member[v]
			for ; entering != 0; entering &= entering - 1 {
				lane := bits.TrailingZeros8(entering)
				s.member[v] |= 1 << lane
				s.set = append(s.set, coordinate{
					vector: uint32(v), lane: uint32(lane), penalty: penalty, slope: s.loss.gradient[v][lane],
				})
				s.history.add(1 / math.Sqrt(max(squares, 1)))
			}
		}
	}
}

// lanesAbove returns a bit for each lane whose slope is above the limit in size. It compares
// the numbers' bits, which have the same order, so that it need not branch.
func lanesAbove(slopes *vector, limit float64) uint8 {
	bound := math.Float64bits(limit)
	above := func(slope float64) uint64 { return (bound - math.Float64bits(slope)&^(1<<63)) >> 63 }
	return uint8(above(slopes[0]) | above(slopes[1])<<1 | above(slopes[2])<<2 | above(slopes[3])<<3 |
		above(slopes[4])<<4 | above(slopes[5])<<5 | above(slopes[6])<<6 | above(slopes[7])<<7)
}

// pseudoGradient sets the pseudo-gradient and returns its length.
func (s *solver) pseudoGradient() float64 {
	sum := 0.0
	for i := range s.set {
		c := &s.set[i]
		if c.weight != 0 {
			c.pseudoSlope = c.slope + math.Copysign(c.penalty, c.weight)
		} else {
			c.pseudoSlope = math.Copysign(max(math.Abs(c.slope)-c.penalty, 0), c.slope)
		}
		sum += float64(c.pseudoSlope * c.pseudoSlope)
	}
	return math.Sqrt(sum)
}

// shrinkSet drops the weights that stay at 0, once they are enough to repay moving the others.
func (s *solver) shrinkSet() {
	s.kept = s.kept[:0]
	for i := range s.set {
		if c := &s.set[i]; c.weight != 0 || c.pseudoSlope != 0 {
			s.kept = append(s.kept, int32(i))
		}
	}
	if 8*len(s.kept) > 7*len(s.set) {
		return
	}
	s.set = keep(s.set, s.kept)
	s.history.keep(s.kept)
	clear(s.member)
	for _, c := range s.set {
		s.member[c.vector] |= 1 << c.lane
	}
}

// setDirection sets the quasi-Newton direction, uphill: steps subtract it. Andrew and Gao hold every
// weight to the side of its pseudo-gradient. Holding only those at 0 still descends, and
// takes a third of the evaluations on text.
func (s *solver) setDirection() {
	s.direction = numeric.Resize(s.direction, len(s.set))
	for i := range s.set {
		s.direction[i] = s.set[i].pseudoSlope
	}
	s.history.solve(s.direction)
	for i := range s.set {
		if c := &s.set[i]; c.weight == 0 && s.direction[i]*c.pseudoSlope <= 0 {
			s.direction[i] = 0
		}
	}
}

// lineSearch halves the step until Armijo's rule holds, and returns the new objective.
// If it never holds, it restores the weights.
func (s *solver) lineSearch(objective float64) (next float64, found bool) {
	length := 1.0
	for range maxHalvings {
		penalty, predicted := s.tryStep(length)
		next = s.loss.value() + penalty
		if predicted < 0 && next <= math.FMA(sufficientDecrease, predicted, objective) {
			return next, true
		}
		length /= 2
	}
	for _, c := range s.set {
		s.loss.weights[c.vector][c.lane] = c.weight
	}
	return objective, false
}

// tryStep gives the loss the weights after a step, with a penalised weight stopping at 0 rather
// than change sign. It returns their penalty, and the change that the pseudo-gradient predicts.
func (s *solver) tryStep(length float64) (penalty, predicted float64) {
	for i := range s.set {
		c := &s.set[i]
		weight := c.weight - float64(length*s.direction[i])
		if weight*c.weight*c.penalty < 0 {
			weight = 0
		}
		s.loss.weights[c.vector][c.lane%lanes] = weight
		penalty += float64(c.penalty * math.Abs(weight))
		predicted += float64(c.pseudoSlope * (weight - c.weight))
	}
	return penalty, predicted
}

// accept moves to the weights last tried, and remembers the step.
func (s *solver) accept() {
	s.loss.differentiate()
	step := s.history.next()
	for i := range s.set {
		c := &s.set[i]
		weight, slope := s.loss.weights[c.vector][c.lane%lanes], s.loss.gradient[c.vector][c.lane%lanes]
		step.weights[i] = weight - c.weight
		step.slopes[i] = slope - c.slope
		c.weight, c.slope = weight, slope
	}
	step.setCurvature()
}
