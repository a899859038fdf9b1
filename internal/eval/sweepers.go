package eval

import (
	"math"

	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/internal/numeric/dense"
	"github.com/tandem-fs/tandem/internal/numeric/metric"
	"github.com/tandem-fs/tandem/internal/numeric/vote"
)

// A sweeper finds the best α of two candidates, each of which it holds as a T. All give what metric.Sweep does.
type sweeper[T any] interface {
	// prepare keeps a candidate's predictions, which lie row after row.
	prepare(predictions []float64) T
	// bound returns no fewer points than sweep does.
	bound(first, second T) int64
	// sweep returns the best points and the first α that reaches them.
	sweep(first, second T) (points int64, alpha int)
}

// readsClasses reports whether a metric that does not sum ranks may read which class each row was given.
func readsClasses(m metric.Metric) bool { return m.Overall != nil && m.Target == metric.Classes }

// undecided returns a list of some rows whose Probabilities are to be overwritten. It serves a metric that does not
// read classes.
func undecided(truth metric.Truth, classes int) *metric.Predictions {
	p := &metric.Predictions{Classes: classes}
	p.AddConstant(truth, make([]float64, classes))
	return p
}

// A voteSweeper serves any metric.
type voteSweeper struct {
	metric  metric.Metric
	truth   metric.Truth
	scratch *metric.Predictions
}

func newVoteSweeper(m metric.Metric, truth metric.Truth, classes int) sweeper[metric.Posterior] {
	return voteSweeper{m, truth, &metric.Predictions{Classes: classes}}
}

func (s voteSweeper) prepare(predictions []float64) metric.Posterior {
	return metric.NewPosterior(predictions, s.truth.Labels, s.scratch.Classes)
}

func (voteSweeper) bound(_, _ metric.Posterior) int64 { return math.MaxInt64 }

func (s voteSweeper) sweep(first, second metric.Posterior) (points int64, alpha int) {
	return s.metric.Sweep(s.scratch, s.truth, first, second)
}

// A blendSweeper serves a metric that does not read classes.
type blendSweeper struct {
	metric metric.Metric
	blend  *metric.Predictions
}

func newBlendSweeper(m metric.Metric, truth metric.Truth, classes int) sweeper[[]float64] {
	return blendSweeper{m, undecided(truth, classes)}
}

func (blendSweeper) prepare(predictions []float64) []float64 { return predictions }

func (blendSweeper) bound(_, _ []float64) int64 { return math.MaxInt64 }

func (s blendSweeper) sweep(first, second []float64) (best int64, alpha int) {
	best = -1
	for t := range vote.Steps + 1 {
		if points := s.pointsAt(first, second, t); points > best {
			best, alpha = points, t
		}
	}
	return best, alpha
}

func (s blendSweeper) pointsAt(first, second []float64, alpha int) int64 {
	weight := float64(alpha) / vote.Steps
	numeric.Sum(s.blend.Probabilities, []numeric.Scaled{{X: first, Weight: weight}, {X: second, Weight: 1 - weight}})
	return s.metric.Points(s.blend)
}

// A squaresSweeper serves a metric of the sum of squared errors. That sum is a quadratic in α, which one dot
// product gives. It rounds otherwise than the blend does, so it only rules out pairs and values of α.
type squaresSweeper struct {
	exact   blendSweeper
	squares metric.Squares
	// rounding is more than the relative error of a sum over the rows.
	rounding float64
}

// residuals are a candidate's predictions less the targets.
type residuals struct {
	predictions, errors []float64
	// squares sums the squared errors, and length is that of the predictions as a vector.
	squares, length float64
}

func newSquaresSweeper(m metric.Metric, truth metric.Truth) sweeper[residuals] {
	return squaresSweeper{
		exact: blendSweeper{m, undecided(truth, 1)}, squares: metric.SquaresOf(truth.Targets),
		rounding: float64(len(truth.Targets)+16) * 0x1p-50,
	}
}

func (s squaresSweeper) prepare(predictions []float64) residuals {
	errors := make([]float64, len(predictions))
	numeric.Sum(errors, []numeric.Scaled{{X: predictions, Weight: 1}, {X: s.exact.blend.Targets, Weight: -1}})
	return residuals{predictions, errors, dense.Dot(errors, errors), math.Sqrt(dense.Dot(predictions, predictions))}
}

func (s squaresSweeper) bound(first, second residuals) int64 {
	cross := dense.Dot(first.errors, second.errors)
	return s.boundAt(first, second, cross, vertex(first, second, cross))
}

func (s squaresSweeper) sweep(first, second residuals) (best int64, alpha int) {
	cross := dense.Dot(first.errors, second.errors)
	alpha = int(math.Round(vertex(first, second, cross) * vote.Steps))
	best = s.exact.pointsAt(first.predictions, second.predictions, alpha)
	for t := range vote.Steps + 1 {
		beats := func(points int64) bool { return points > best || points == best && t < alpha }
		if t == alpha || !beats(s.boundAt(first, second, cross, float64(t)/vote.Steps)) {
			continue
		}
		if points := s.exact.pointsAt(first.predictions, second.predictions, t); beats(points) {
			best, alpha = points, t
		}
	}
	return best, alpha
}

// vertex returns the first candidate's weight, from 0 to 1, at which the quadratic is least.
func vertex(first, second residuals, cross float64) float64 {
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
func (s squaresSweeper) boundAt(first, second residuals, cross, weight float64) int64 {
	rest := 1 - weight
	sum := float64(weight*weight*first.squares) + float64(2*weight*rest*cross) + float64(rest*rest*second.squares)
	// The sums may be off in their last bits, and so may each blended prediction.
	sum -= float64(s.rounding * (first.squares + second.squares))
	length := math.Sqrt(sum) - float64(0x1p-50*(first.length+second.length))
	squares := s.squares
	if length > 0 { // it is NaN if the sum is negative or has overflowed
		squares.Errors = length * length
	}
	return s.exact.metric.SquaresPoints(squares)
}
