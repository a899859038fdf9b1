package metric

import (
	"cmp"
	"math"
	"slices"

	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/internal/numeric/outrank"
	"github.com/tandem-fs/tandem/internal/numeric/vote"
)

// An orderSweeper serves ROC AUC and average precision, each of which is 1 less a loss for every row that is
// outranked. Package outrank bounds that loss over spans of α. Spans that might reach the floor are split,
// down to single steps, where the bound is all but exact.
type orderSweeper struct {
	exact    blender
	contests []contest
	// byPrecision is set for average precision.
	byPrecision bool
	// mostPairs is about as many pairs of rows as can be counted in the time that it takes to score every step.
	// They grow with the square of the rows, where scoring only sorts them.
	mostPairs int

	first, second *orderCandidate
	counter       *outrank.Counter
	// level counts the ties of each contest's inside rows in turn, and tieLoss is what they alone cost.
	level   []int32
	tieLoss float64
	// above and below are scratch memory for each view's counts.
	above, below [2][]outrank.Counts
}

// A contest sets the rows of a stratum that are inside a class against those outside it.
type contest struct {
	class int
	// rows has the inside ones first.
	rows   []int32
	inside int
	// weight turns its loss into an amount of the metric.
	weight float64
}

type orderCandidate struct {
	predictions []float64
	orders      []*outrank.Order
	// loss is that of the candidate alone, and pairs the work that it brings to a count.
	loss  float64
	pairs int
}

func (c *orderCandidate) Bytes() int64 {
	size := int64(8 * len(c.predictions))
	for _, order := range c.orders {
		size += order.Bytes()
	}
	return size
}

func sweepArea(m Metric, truth Truth, classes int) Sweeper {
	return newOrderSweeper(m, truth, classes, false)
}

func sweepPrecision(m Metric, truth Truth, classes int) Sweeper {
	return newOrderSweeper(m, truth, classes, true)
}

func newOrderSweeper(m Metric, truth Truth, classes int, byPrecision bool) *orderSweeper {
	s := &orderSweeper{exact: newBlender(m, truth, classes), byPrecision: byPrecision, counter: outrank.NewCounter()}
	strata := s.exact.blend.ByStratum()
	// The metric is a mean over the classes that have any terms: inside rows for the precision, and otherwise pairs.
	terms, defined := make([]int, classes), 0
	from, to := positiveClasses(classes, m.Positive)
	for class := from; class < to; class++ {
		for _, rows := range strata {
			c := newContest(truth.Labels, rows, class)
			pairs := c.inside * (len(rows) - c.inside)
			if pairs > 0 {
				s.contests = append(s.contests, c)
			}
			if byPrecision {
				terms[class] += c.inside
			} else {
				terms[class] += pairs
			}
		}
		defined += min(terms[class], 1)
	}
	pairsPerRow := 512
	if numeric.AVX2 {
		pairsPerRow = 8192
	}
	for i, c := range s.contests {
		s.contests[i].weight = 1 / float64(terms[c.class]*defined)
		s.mostPairs = min(s.mostPairs+pairsPerRow*len(c.rows), math.MaxInt32) // no count may overflow
	}
	// A rare class counts as much as any for less work, so it rules out a poor pair soonest.
	slices.SortStableFunc(s.contests, func(x, y contest) int { return cmp.Compare(y.weight, x.weight) })
	return s
}

func newContest(labels, rows []int32, class int) contest {
	var inside, outside []int32
	for _, row := range rows {
		if int(labels[row]) == class {
			inside = append(inside, row)
		} else {
			outside = append(outside, row)
		}
	}
	return contest{class: class, rows: append(inside, outside...), inside: len(inside)}
}

// loss returns what one inside row loses. It never falls when a count of its standing rises.
func (s *orderSweeper) loss(c *contest, row outrank.Standing) float64 {
	if s.byPrecision {
		outside := row.Above + row.Level
		return float64(outside) / float64(int32(c.inside)-row.Below+outside)
	}
	return float64(row.Above) + float64(row.Level)/2
}

// mostPoints bounds the points of a vote that has at least some loss.
func (s *orderSweeper) mostPoints(loss float64) int64 {
	blend := s.exact.blend
	return s.exact.metric.earned(1-loss+roundingOf(len(blend.Probabilities))) * int64(len(blend.Rows))
}

func (s *orderSweeper) Prepare(predictions []float64) Candidate {
	candidate := &orderCandidate{predictions: predictions}
	var probabilities []float64
	for _, c := range s.contests {
		probabilities = probabilities[:0]
		for _, row := range c.rows {
			probabilities = append(probabilities, predictions[int(row)*s.exact.blend.Classes+c.class])
		}
		order, standings := outrank.NewOrder(probabilities, c.inside, s.byPrecision)
		candidate.orders = append(candidate.orders, order)
		candidate.pairs += order.Above.Pairs()
		if s.byPrecision {
			candidate.pairs += order.Below.Pairs()
		}
		for _, row := range standings {
			candidate.loss += float64(c.weight * s.loss(&c, row))
		}
	}
	return candidate
}

// A boundedStep is a value of α, and no fewer points than it earns.
type boundedStep struct {
	alpha  int
	points int64
}

func (s *orderSweeper) Sweep(a, b Candidate, floor int64) (points int64, alpha int) {
	s.first, s.second = a.(*orderCandidate), b.(*orderCandidate)
	steps := append(s.boundSteps(floor),
		boundedStep{0, s.mostPoints(s.second.loss)}, boundedStep{vote.Steps, s.mostPoints(s.first.loss)})
	// The highest bounds go first, since their scores tend to shut out the rest.
	slices.SortFunc(steps, func(x, y boundedStep) int {
		return cmp.Or(cmp.Compare(y.points, x.points), cmp.Compare(x.alpha, y.alpha))
	})
	best := newIncumbent(floor)
	for _, step := range steps {
		if step.points >= best.needs(step.alpha) {
			best.offer(s.exact.pointsAt(s.first.predictions, s.second.predictions, step.alpha), step.alpha)
		}
	}
	return best.points, best.alpha
}

// boundSteps lists the steps between the ends of the scale that might reach floor.
func (s *orderSweeper) boundSteps(floor int64) (steps []boundedStep) {
	if !s.countTies(floor) {
		return nil
	}
	if s.first.pairs+s.second.pairs > s.mostPairs {
		for t := 1; t < vote.Steps; t++ {
			steps = append(steps, boundedStep{t, s.mostPoints(0)})
		}
		return steps
	}
	s.counter.Reset()
	for open := []vote.Span{{First: 1, Last: vote.Steps - 1}}; len(open) > 0; {
		var spans []vote.Span
		for _, span := range open {
			spans = span.Split(spans, max(2, outrank.Batch/len(open)))
		}
		open = open[:0]
		for batch := range slices.Chunk(spans, outrank.Batch) {
			losses := s.countLosses(batch, floor)
			for i, span := range batch {
				switch points := s.mostPoints(losses[i]); {
				case points < floor:
				case span.First == span.Last:
					steps = append(steps, boundedStep{span.First, points})
				default:
					open = append(open, span)
				}
			}
		}
	}
	return steps
}

// countTies fills level, unless it finds that the ties alone put every step below floor.
func (s *orderSweeper) countTies(floor int64) (reachable bool) {
	s.level = s.level[:0]
	var loss float64
	for i := range s.contests {
		c := &s.contests[i]
		s.level = s.counter.Level(s.level, s.first.orders[i], s.second.orders[i])
		for _, level := range s.level[len(s.level)-c.inside:] {
			if level > 0 {
				loss += float64(c.weight * s.loss(c, outrank.Standing{Level: level}))
			}
		}
		if s.mostPoints(loss) < floor {
			return false
		}
	}
	s.tieLoss = loss
	return true
}

// countLosses returns no more than the loss at any step of each span. It stops once all are below floor.
func (s *orderSweeper) countLosses(spans []vote.Span, floor int64) (losses [outrank.Batch]float64) {
	s.counter.Start(spans)
	if !s.byPrecision {
		for span := range losses {
			losses[span] = s.tieLoss
		}
	}
	level := s.level
	for i := range s.contests {
		c, first, second := &s.contests[i], s.first.orders[i], s.second.orders[i]
		if s.byPrecision {
			s.addImprecision(&losses, c, first, second, level[:c.inside])
			level = level[c.inside:]
		} else {
			s.addOutranked(&losses, c, first, second)
		}
		if s.mostPoints(slices.Min(losses[:len(spans)])) < floor {
			break
		}
	}
	return losses
}

// addOutranked adds one contest's loss of ROC AUC, ties aside.
func (s *orderSweeper) addOutranked(losses *[outrank.Batch]float64, c *contest, first, second *outrank.Order) {
	for view := range 2 {
		for span, above := range s.counter.Total([2]*outrank.Ranking{first.Above, second.Above}, view) {
			losses[span] += float64(c.weight * float64(above))
		}
	}
}

// addImprecision adds one contest's loss of average precision.
func (s *orderSweeper) addImprecision(
	losses *[outrank.Batch]float64, c *contest, first, second *outrank.Order, level []int32,
) {
	for view := range 2 {
		s.above[view] = s.counter.Count(s.above[view], [2]*outrank.Ranking{first.Above, second.Above}, view)
		s.below[view] = s.counter.Count(s.below[view], [2]*outrank.Ranking{first.Below, second.Below}, view)
	}
	var sums [outrank.Batch]float64
	for row, ties := range level {
		// A view has the rows of its two rankings in the same places.
		group0, lane0 := first.Above.Place(row)
		group1, lane1 := second.Above.Place(row)
		above0, above1 := &s.above[0][group0], &s.above[1][group1]
		below0, below1 := &s.below[0][group0], &s.below[1][group1]
		for span := range sums {
			sums[span] += s.loss(c, outrank.Standing{
				Above: above0[span][lane0] + above1[span][lane1], Level: ties,
				Below: below0[span][lane0] + below1[span][lane1],
			})
		}
	}
	for span, sum := range sums {
		losses[span] += float64(c.weight * sum)
	}
}
