package metric

import (
	"github.com/tandem-fs/tandem/internal/numeric/vote"
)

const (
	// The vote's top class is first sought in whole numbers, of which a probability of 1 has so many.
	wholeProbability = 1 << 24
	// clearLead is more than they, and the margins, can be off in the vote. A class that leads by it is the prediction.
	clearLead = 4 * vote.Steps
	// unclear stands for the top class of a row where none has that lead.
	unclear = -1
)

// A countsSweeper serves a metric of each class's counts, by bisecting α. A class that leads a row clearly at both
// ends of a span leads throughout, so each half of a span has fewer open rows than the whole. Counting those as
// right bounds the span's points.
type countsSweeper struct {
	metric  Metric
	truth   Truth
	classes int
	figure  countsFigure
	// bound is at least the figure that the counts can have if any of so many right rows turn out wrong.
	bound func(counts []classCounts, positive *int, open int) float64

	first, second *countsCandidate
	best          incumbent
	// levels holds the memory of each depth of the bisection.
	levels [8]countsLevel
	// one is scratch memory for the prediction of a single row.
	one *Predictions
}

type countsCandidate struct {
	Posterior
	// whole holds the probabilities as whole numbers, and top each row's class or unclear.
	whole []uint32
	top   []int32
	// alone is the candidate's own points.
	alone int64
}

func (c *countsCandidate) Bytes() int64 {
	return c.Posterior.Bytes() + int64(4*(len(c.whole)+len(c.top)))
}

// An openRow may change its prediction within a span. It has the top classes at the span's two ends.
type openRow struct{ row, atLow, atHigh int32 }

// A countsLevel is a span's open rows, and the counts of all rows if those are right.
type countsLevel struct {
	open   []openRow
	counts []classCounts
	// atMiddle has the top class of each open row in the middle of the span, and exact the true counts there.
	atMiddle []int32
	exact    []classCounts
}

// sweepCounts makes the Sweeper of a figure that never falls when a wrong row is put right.
func sweepCounts(figure countsFigure) func(Metric, Truth, int) Sweeper {
	return sweepCountsUnder(figure, func(counts []classCounts, positive *int, _ int) float64 {
		return figure(counts, positive)
	})
}

// sweepCountsUnder makes the Sweeper of any other figure, given countsSweeper.bound.
func sweepCountsUnder(
	figure countsFigure, bound func([]classCounts, *int, int) float64,
) func(Metric, Truth, int) Sweeper {
	return func(m Metric, truth Truth, classes int) Sweeper {
		return &countsSweeper{
			metric: m, truth: truth, classes: classes, figure: figure, bound: bound, one: &Predictions{Classes: classes},
		}
	}
}

func (s *countsSweeper) Prepare(predictions []float64) Candidate {
	c := &countsCandidate{
		Posterior: NewPosterior(predictions, s.truth.Labels, s.classes),
		whole:     make([]uint32, len(predictions)), top: make([]int32, len(s.truth.Labels)),
	}
	for i, p := range predictions {
		c.whole[i] = uint32(p * wholeProbability)
	}
	s.first, s.second = c, c
	counts := make([]classCounts, s.classes)
	for row, label := range s.truth.Labels {
		var predicted int32
		predicted, c.top[row] = s.predict(row, vote.Steps, false)
		count(Row{Label: label, Predicted: predicted}, &counts[label], &counts[predicted])
	}
	c.alone = s.points(s.figure(counts, s.metric.Positive))
	return c
}

func (s *countsSweeper) points(figure float64) int64 {
	return s.metric.earned(figure) * int64(len(s.truth.Labels))
}

func (s *countsSweeper) Sweep(a, b Candidate, floor int64) (points int64, alpha int) {
	s.first, s.second = a.(*countsCandidate), b.(*countsCandidate)
	s.best = newIncumbent(floor)
	s.best.offer(s.second.alone, 0)
	s.best.offer(s.first.alone, vote.Steps)

	all := &s.levels[0]
	all.open = all.open[:0]
	all.counts = append(all.counts[:0], make([]classCounts, s.classes)...)
	for row, label := range s.truth.Labels {
		count(Row{Label: label, Predicted: label}, &all.counts[label], &all.counts[label])
		all.add(openRow{int32(row), s.second.top[row], s.first.top[row]}, label)
	}
	s.bisect(0, 0, vote.Steps)
	if s.best.points < floor {
		return RuledOut, 0
	}
	return s.best.points, s.best.alpha
}

// add lists a row that counts as right so far, or counts it for good if it is not open after all.
func (l *countsLevel) add(r openRow, label int32) {
	if r.atLow != r.atHigh || r.atLow == unclear {
		l.open = append(l.open, r)
	} else {
		repredict(l.counts, label, r.atLow)
	}
}

// repredict changes the prediction of a row that was counted as right.
func repredict(counts []classCounts, label, predicted int32) {
	if predicted != label {
		counts[label].right--
		counts[label].predicted--
		counts[predicted].predicted++
	}
}

// bisect tries the steps strictly between low and high, whose rows are in the level of its depth.
func (s *countsSweeper) bisect(depth, low, high int) {
	level, positive := &s.levels[depth], s.metric.Positive
	if len(level.open) == 0 {
		s.best.offer(s.points(s.figure(level.counts, positive)), low+1)
		return
	}
	// The allowance is for a figure whose rounding is not quite monotone.
	if s.points(s.bound(level.counts, positive, len(level.open))+1e-12) < s.best.needs(low+1) {
		return
	}

	middle := (low + high) / 2
	level.atMiddle = level.atMiddle[:0]
	level.exact = append(level.exact[:0], level.counts...)
	for _, r := range level.open {
		predicted, top := s.predict(int(r.row), middle, true)
		level.atMiddle = append(level.atMiddle, top)
		repredict(level.exact, s.truth.Labels[r.row], predicted)
	}
	s.best.offer(s.points(s.figure(level.exact, positive)), middle)

	for side, span := range [2][2]int{{low, middle}, {middle, high}} {
		if span[1]-span[0] < 2 {
			continue
		}
		half := &s.levels[depth+1]
		half.open = half.open[:0]
		half.counts = append(half.counts[:0], level.counts...)
		for i, r := range level.open {
			if side == 0 {
				r.atHigh = level.atMiddle[i]
			} else {
				r.atLow = level.atMiddle[i]
			}
			half.add(r, s.truth.Labels[r.row])
		}
		s.bisect(depth+1, span[0], span[1])
	}
}

// predict returns the class that the vote gives a row, and the same again if its lead is clear. With allowTies,
// classes that are level with it in both views do not count against that, since such a tie goes one way at every α.
func (s *countsSweeper) predict(row, alpha int, allowTies bool) (predicted, top int32) {
	from, to := row*s.classes, (row+1)*s.classes
	a, b := s.first.whole[from:to], s.second.whole[from:to]
	votes := func(class int) int64 { return int64(alpha)*int64(a[class]) + int64(vote.Steps-alpha)*int64(b[class]) }
	const classBits = 24
	var highest, next int64
	for class := range a {
		key := votes(class)<<classBits | int64(class)
		next = max(next, min(highest, key))
		highest = max(highest, key)
	}
	if highest>>classBits-next>>classBits > clearLead {
		top = int32(highest & (1<<classBits - 1))
		return top, top
	}

	first, second := s.first.row(row, s.classes), s.second.row(row, s.classes)
	s.one.Reset()
	s.one.Add(Truth{Labels: s.truth.Labels[row : row+1]}, []Posterior{first, second}, alpha)
	predicted = s.one.Rows[0].Predicted
	for class := range a {
		tied := first.probabilities[class] == first.probabilities[predicted] &&
			second.probabilities[class] == second.probabilities[predicted]
		if !allowTies || !tied && votes(int(predicted))-votes(class) <= clearLead {
			return predicted, unclear
		}
	}
	return predicted, predicted
}
