package metric

import (
	"math"
	"slices"

	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/internal/numeric/dense"
	"github.com/tandem-fs/tandem/internal/numeric/vote"
)

// A convexSweeper serves a loss by row that is convex in α. A tangent lies below such a loss everywhere, so it
// rules out all of α on its rising side, and part of the other. Bisection takes a few of them to rule out the rest.
type convexSweeper struct {
	loss  convexLoss
	exact blender
	// open lists the values of α that are not yet ruled out.
	open []int
}

// A convexLoss reads one number of each row.
type convexLoss interface {
	prepare(predictions []float64) *convexCandidate
	// tangent returns a line that is below the sum of the rows' losses at every α, and all but meets it at one.
	tangent(first, second *convexCandidate, alpha int) line
}

// A line is given by its values at α = 0 and α = 1.
type line struct{ atZero, atOne float64 }

func (l line) at(alpha int) float64 {
	weight := weightOf(alpha)
	return float64(weight*l.atOne) + float64((1-weight)*l.atZero)
}

type convexCandidate struct {
	// predictions are what the exact score reads, and terms what tangents do.
	predictions, terms []float64
	// Under the absolute error, wild lists the rows that may be cut off at the ceiling, and rounding is more than
	// the other rows can put a tangent off.
	wild     []int32
	rounding float64
}

func (c *convexCandidate) Bytes() int64 { return int64(16*len(c.terms) + 4*len(c.wild)) }

func (s *convexSweeper) Prepare(predictions []float64) Candidate { return s.loss.prepare(predictions) }

func (s *convexSweeper) Sweep(a, b Candidate, floor int64) (points int64, alpha int) {
	first, second := a.(*convexCandidate), b.(*convexCandidate)
	m, rows := s.exact.metric, len(first.predictions)
	best := newIncumbent(floor)
	s.open = s.open[:0]
	for t := range vote.Steps + 1 {
		s.open = append(s.open, t)
	}
	for len(s.open) > 0 {
		middle := s.open[len(s.open)/2]
		tangent := s.loss.tangent(first, second, middle)
		ruledOut := func(t int) bool { return m.mostPoints(tangent.at(t), rows) < best.needs(t) }
		if !ruledOut(middle) {
			best.offer(s.exact.pointsAt(first.predictions, second.predictions, middle), middle)
		}
		s.open = slices.DeleteFunc(s.open, func(t int) bool { return t == middle || ruledOut(t) })
	}
	return best.points, best.alpha
}

// logLossFactors is how many probabilities share one logarithm. Their product cannot underflow.
const logLossFactors = 16

// A logLossTangents draws tangents of the log loss. Raising both candidates' probabilities to leastProbability,
// in place of their blend's, can only lower the loss, and makes it convex.
type logLossTangents struct {
	labels  []int32
	classes int
	// All three are padded to a multiple of logLossFactors, with rows of probability 1.
	ones, blend, inverse []float64
}

func sweepLogLoss(m Metric, truth Truth, classes int) Sweeper {
	rows := len(truth.Labels)
	ones := slices.Repeat([]float64{1}, (rows+logLossFactors-1)/logLossFactors*logLossFactors)
	return &convexSweeper{
		loss: logLossTangents{truth.Labels, classes, ones, slices.Clone(ones), slices.Clone(ones)},
		// Only the true class counts, so it is kept as if it were the only one.
		exact: newBlender(m, Truth{Labels: make([]int32, rows)}, 1),
	}
}

func (l logLossTangents) prepare(probabilities []float64) *convexCandidate {
	c := &convexCandidate{predictions: make([]float64, len(l.labels)), terms: slices.Clone(l.ones)}
	for row, label := range l.labels {
		c.predictions[row] = probabilities[row*l.classes+int(label)]
		c.terms[row] = max(c.predictions[row], leastProbability)
	}
	return c
}

// tangent sums −ln x ≥ 1 − ln r − x/r over the rows, where r is the blend at alpha. That holds for any r.
func (l logLossTangents) tangent(first, second *convexCandidate, alpha int) line {
	mix(l.blend, first.terms, second.terms, alpha)
	dense.Divide(l.inverse, l.ones, l.blend)
	products := l.blend
	for factors := 1; factors < logLossFactors; factors *= 2 {
		half := len(products) / 2
		dense.Multiply(products[:half], products[:half], products[half:])
		products = products[:half]
	}
	numeric.Logs(products, 0x1p-1000)

	rows, rounding := float64(len(l.ones)), roundingOf(len(l.ones))
	atBlend := float64((rows - dense.Total(products)) * (1 - rounding))
	at := func(c *convexCandidate) float64 { return atBlend - float64(dense.Dot(c.terms, l.inverse)*(1+rounding)) }
	return line{at(second), at(first)}
}

// An absoluteTangents draws tangents of the absolute error. A loss that is cut off at the ceiling is not convex,
// so a row counts as 0 if either candidate is that far off.
type absoluteTangents struct {
	targets, signs []float64
	ceiling        float64
}

func sweepAbsoluteErrors(m Metric, truth Truth, _ int) Sweeper {
	ceiling := min(m.Ceiling*m.unit(), largestFigure)
	return &convexSweeper{
		loss:  absoluteTangents{truth.Targets, make([]float64, len(truth.Targets)), ceiling},
		exact: newBlender(m, truth, 1),
	}
}

func (l absoluteTangents) prepare(predictions []float64) *convexCandidate {
	c := &convexCandidate{predictions: predictions, terms: make([]float64, len(predictions))}
	rounding := roundingOf(len(predictions))
	for row, prediction := range predictions {
		miss := prediction - l.targets[row]
		if !(math.Abs(miss) < l.ceiling) {
			c.wild = append(c.wild, int32(row))
			continue
		}
		c.terms[row] = miss
		c.rounding += float64(rounding*math.Abs(miss)) + float64(0x1p-50*math.Abs(prediction))
	}
	return c
}

// tangent sums |x| ≥ s·x over the rows, where s is the sign of the error at alpha.
// That holds for any s from −1 to 1.
func (l absoluteTangents) tangent(first, second *convexCandidate, alpha int) line {
	mix(l.signs, first.terms, second.terms, alpha)
	for row, miss := range l.signs {
		l.signs[row] = math.Copysign(1, miss)
	}
	for _, c := range []*convexCandidate{first, second} {
		for _, row := range c.wild {
			l.signs[row] = 0
		}
	}
	rounding := first.rounding + second.rounding
	return line{dense.Dot(second.terms, l.signs) - rounding, dense.Dot(first.terms, l.signs) - rounding}
}
