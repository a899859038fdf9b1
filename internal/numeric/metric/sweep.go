package metric

import (
	"cmp"
	"slices"

	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/internal/numeric/vote"
)

// RuledOut stands for the points of a pair that bounds alone have put below the floor.
const RuledOut = -1

// A Sweeper finds the best α of pairs of candidates. It is a faster way to what Metric.Sweep gives:
// bounds rule out most values of α, and the others are scored as Metric.Points scores them. It serves one thread.
type Sweeper interface {
	// Prepare keeps a candidate's predictions, which lie row after row.
	Prepare(predictions []float64) Candidate
	// Sweep returns a pair's best points and the first α that reaches them, if those points reach floor.
	// Otherwise it returns fewer points than floor.
	Sweep(first, second Candidate, floor int64) (points int64, alpha int)
}

// A Candidate is what a Sweeper keeps of one. Nothing changes it, so the sweepers of one metric and truth may share it.
type Candidate interface {
	// Bytes returns its size in memory.
	Bytes() int64
}

// Promising returns the places of some candidates, with those first that are likely to make the best pairs.
// Their scores raise the floor early, which matters only where a pair that reaches it costs far more than the others.
func Promising(candidates []Candidate) []int32 {
	loss := func(place int32) float64 {
		if c, ok := candidates[place].(*orderCandidate); ok {
			return c.loss
		}
		return 0
	}
	places := numeric.Sequence(nil, len(candidates))
	slices.SortStableFunc(places, func(x, y int32) int { return cmp.Compare(loss(x), loss(y)) })
	return places
}

// NewSweeper returns a sweeper for the predictions of some rows.
func (m Metric) NewSweeper(truth Truth, classes int) Sweeper {
	if m.Sweeper != nil {
		return m.Sweeper(m, truth, classes)
	}
	return plainSweeper{m, truth, &Predictions{Classes: classes}}
}

// A plainSweeper serves any metric, by scoring every α.
type plainSweeper struct {
	metric  Metric
	truth   Truth
	scratch *Predictions
}

func (s plainSweeper) Prepare(predictions []float64) Candidate {
	return NewPosterior(predictions, s.truth.Labels, s.scratch.Classes)
}

func (s plainSweeper) Sweep(first, second Candidate, _ int64) (points int64, alpha int) {
	return s.metric.Sweep(s.scratch, s.truth, first.(Posterior), second.(Posterior))
}

// An incumbent is the best α of a pair so far.
type incumbent struct {
	floor, points int64
	alpha         int
}

func newIncumbent(floor int64) incumbent { return incumbent{floor: floor, points: RuledOut} }

// needs returns the fewest points at which an α, or any later one, would matter.
func (best *incumbent) needs(alpha int) int64 {
	if alpha < best.alpha {
		return max(best.floor, best.points)
	}
	return max(best.floor, best.points+1)
}

// offer takes note of the exact points at an α.
func (best *incumbent) offer(points int64, alpha int) {
	if points > best.points || points == best.points && alpha < best.alpha {
		best.points, best.alpha = points, alpha
	}
}

// A blender scores a vote exactly, under a metric that does not read which class each row is given.
type blender struct {
	metric Metric
	blend  *Predictions
}

func newBlender(m Metric, truth Truth, classes int) blender {
	return blender{m, Undecided(truth, classes)}
}

func (b blender) pointsAt(first, second []float64, alpha int) int64 {
	mix(b.blend.Probabilities, first, second, alpha)
	return b.metric.Points(b.blend)
}

// mix writes the very numbers that Predictions.Add would.
func mix(dst, first, second []float64, alpha int) {
	weight := weightOf(alpha)
	numeric.Sum(dst, []numeric.Scaled{{X: first, Weight: weight}, {X: second, Weight: 1 - weight}})
}

func weightOf(alpha int) float64 { return float64(alpha) / vote.Steps }

// roundingOf returns more than the relative error of a sum of so many terms.
func roundingOf(terms int) float64 { return float64(terms+16) * 0x1p-50 }

// mostPoints bounds the points of a loss by row, if the values of some rows, each cut off at the ceiling,
// sum to at least loss. It allows each row twice what rounding can add.
func (m Metric) mostPoints(loss float64, rows int) int64 {
	all := Whole(m.Ceiling) * int64(rows)
	if !(loss > 0) {
		return all
	}
	lost := float64(min(loss/m.unit(), m.Ceiling*float64(rows)) * vote.Unit)
	return all - int64(lost) + int64(rows)
}
