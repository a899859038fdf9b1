package metric

import (
	"math"
	"slices"

	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/internal/numeric/dense"
	"github.com/tandem-fs/tandem/internal/numeric/vote"
)

// A squaresSweeper serves a metric of the sum of squared errors. That sum is a quadratic in α, which one dot
// product gives. It rounds otherwise than the blend does, so it only rules out pairs and values of α.
type squaresSweeper struct {
	exact blender
	// ideal holds the predictions that would have no error.
	ideal []float64
	// mostPoints bounds the points, given no more than the sum.
	mostPoints func(squares float64) int64
}

// residuals are a candidate's predictions less the ideal ones.
type residuals struct {
	predictions, errors []float64
	// squares sums the squared errors, and length is that of the predictions as a vector.
	squares, length float64
}

func (r *residuals) Bytes() int64 { return int64(16 * len(r.errors)) }

// sweepSquares is the Sweeper of a metric that has OfSquares.
func sweepSquares(m Metric, truth Truth, _ int) Sweeper {
	all := SquaresOf(truth.Targets)
	return squaresSweeper{newBlender(m, truth, 1), truth.Targets, func(squares float64) int64 {
		return m.SquaresPoints(Squares{all.Rows, squares, all.Total})
	}}
}

// sweepBrier relies on no row's value reaching the ceiling, which takes probabilities that sum to far more than 1.
func sweepBrier(m Metric, truth Truth, classes int) Sweeper {
	indicators := make([]float64, len(truth.Labels)*classes)
	for row, label := range truth.Labels {
		indicators[row*classes+int(label)] = 1
	}
	return squaresSweeper{newBlender(m, truth, classes), indicators, func(squares float64) int64 {
		if classes == 2 {
			squares /= 2
		}
		return m.mostPoints(squares, len(truth.Labels))
	}}
}

func (s squaresSweeper) Prepare(predictions []float64) Candidate {
	errors := slices.Clone(predictions)
	numeric.Sum(errors, []numeric.Scaled{{X: predictions, Weight: 1}, {X: s.ideal, Weight: -1}})
	return &residuals{predictions, errors, dense.Dot(errors, errors), math.Sqrt(dense.Dot(predictions, predictions))}
}

func (s squaresSweeper) Sweep(a, b Candidate, floor int64) (points int64, alpha int) {
	first, second := a.(*residuals), b.(*residuals)
	cross := dense.Dot(first.errors, second.errors)
	lowest := vertex(first, second, cross)
	if s.boundAt(first, second, cross, lowest) < floor {
		return RuledOut, 0
	}
	best := newIncumbent(floor)
	nearest := int(math.Round(lowest * vote.Steps))
	for i := range vote.Steps + 1 {
		t := (nearest + i) % (vote.Steps + 1)
		if s.boundAt(first, second, cross, weightOf(t)) >= best.needs(t) {
			best.offer(s.exact.pointsAt(first.predictions, second.predictions, t), t)
		}
	}
	return best.points, best.alpha
}

// vertex returns the first candidate's weight, from 0 to 1, at which the quadratic is least.
func vertex(first, second *residuals, cross float64) float64 {
	rise, fall := first.squares-cross, second.squares-cross
	switch {
	case !(fall > 0):
		return 0
	case !(rise > 0 && rise+fall <= math.MaxFloat64):
		return 1
	}
	return fall / (rise + fall)
}

// boundAt returns no fewer points than the blend earns at a weight of the first candidate.
func (s squaresSweeper) boundAt(first, second *residuals, cross, weight float64) int64 {
	rest := 1 - weight
	sum := float64(weight*weight*first.squares) + float64(2*weight*rest*cross) + float64(rest*rest*second.squares)
	// The sums may be off in their last bits, and so may each blended prediction.
	sum -= float64(roundingOf(len(s.ideal)) * (first.squares + second.squares))
	length := math.Sqrt(sum) - float64(0x1p-50*(first.length+second.length))
	if !(length > 0) { // it is NaN if the sum is negative or has overflowed
		return s.mostPoints(0)
	}
	return s.mostPoints(length * length)
}
