package metric

import (
	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/internal/numeric/vote"
)

const (
	// The vote's top class is first sought in whole numbers, of which a probability of 1 has so many.
	wholeProbability = 1 << 24
	// clearLead is more than they, and the margins, can be off in the vote. A class that leads by it is the prediction.
	clearLead = 4 * vote.Steps
)

// A countsSweeper serves a metric of each class's counts. A class that clearly leads a row at two values of α leads
// it in between, so a row changes its prediction at few steps, and at none if both views clearly agree.
// The changes of all rows go into one table, whose running sum is the counts at every step.
type countsSweeper struct {
	metric  Metric
	labels  []int32
	classes int
	figure  countsFigure
	bound   countsBound

	first, second *countsCandidate
	// open lists the rows whose prediction may change, and changes holds each step's counts less the step before's.
	open    []int32
	changes []classCounts
	counts  []classCounts
	// one is scratch memory for the prediction of a single row.
	one *Predictions
}

// A countsBound is at least the figure that some counts can have, if any of so many right rows turn out wrong.
type countsBound func(counts []classCounts, positive *int, open int) float64

// A countsCandidate has a candidate's probabilities as whole numbers too, and its own verdicts and counts.
type countsCandidate struct {
	Posterior
	whole    []uint32
	verdicts []verdict
	counts   []classCounts
}

func (c *countsCandidate) Bytes() int64 {
	return c.Posterior.Bytes() + int64(4*len(c.whole)+8*len(c.verdicts))
}

// A verdict is the class that a row is given at some α. It is clear if that class leads every other by clearLead,
// but for those that are level with it in both views: such a tie goes the same way at every α.
type verdict struct {
	class int32
	clear bool
}

// sweepCounts makes the Sweeper of a figure that never falls when a wrong row is put right.
func sweepCounts(figure countsFigure) func(Metric, Truth, int) Sweeper {
	return sweepCountsUnder(figure, func(counts []classCounts, positive *int, _ int) float64 {
		return figure(counts, positive)
	})
}

// sweepCountsUnder makes the Sweeper of any other figure.
func sweepCountsUnder(figure countsFigure, bound countsBound) func(Metric, Truth, int) Sweeper {
	return func(m Metric, truth Truth, classes int) Sweeper {
		return &countsSweeper{
			metric: m, labels: truth.Labels, classes: classes, figure: figure, bound: bound,
			one: &Predictions{Classes: classes},
		}
	}
}

func (s *countsSweeper) Prepare(predictions []float64) Candidate {
	c := &countsCandidate{
		Posterior: NewPosterior(predictions, s.labels, s.classes), whole: make([]uint32, len(predictions)),
		verdicts: make([]verdict, len(s.labels)), counts: make([]classCounts, s.classes),
	}
	for i, p := range predictions {
		c.whole[i] = uint32(p * wholeProbability)
	}
	s.first, s.second = c, c
	for row, label := range s.labels {
		v := verdict{s.clearLeader(row, 0), true}
		if v.class < 0 { // another view may break its ties
			v = verdict{s.predict(row, 0), false}
		}
		c.verdicts[row] = v
		count(Row{Label: label, Predicted: v.class}, &c.counts[label], &c.counts[v.class])
	}
	return c
}

func (s *countsSweeper) points(figure float64) int64 {
	return s.metric.earned(figure) * int64(len(s.labels))
}

func (s *countsSweeper) Sweep(a, b Candidate, floor int64) (points int64, alpha int) {
	s.first, s.second = a.(*countsCandidate), b.(*countsCandidate)
	if s.listOpen() < floor {
		return RuledOut, 0
	}
	s.changes = numeric.Zeros(s.changes, (vote.Steps+1)*s.classes)
	for _, row := range s.open {
		s.addChanges(int(row), 0, vote.Steps, s.second.verdicts[row], s.first.verdicts[row])
	}
	best := newIncumbent(floor)
	copy(s.counts, s.second.counts)
	for t := range vote.Steps + 1 {
		for class, change := range s.changes[t*s.classes:][:s.classes] {
			s.counts[class].predicted += change.predicted
			s.counts[class].right += change.right
		}
		best.offer(s.points(s.figure(s.counts, s.metric.Positive)), t)
	}
	return best.points, best.alpha
}

// listOpen lists the open rows, and bounds the pair's points by counting those as right.
func (s *countsSweeper) listOpen() (bound int64) {
	s.open = s.open[:0]
	s.counts = append(s.counts[:0], s.second.counts...)
	for row, v := range s.second.verdicts {
		if !v.clear || v != s.first.verdicts[row] {
			s.open = append(s.open, int32(row))
			repredict(s.counts, s.labels[row], v.class, s.labels[row])
		}
	}
	// The allowance is for a figure whose rounding is not quite monotone.
	return s.points(s.bound(s.counts, s.metric.Positive, len(s.open)) + roundingOf(s.classes))
}

// repredict changes the prediction of a row in some counts.
func repredict(counts []classCounts, label, from, to int32) {
	counts[from].predicted--
	counts[to].predicted++
	counts[label].right += oneIf(to == label) - oneIf(from == label)
}

func oneIf(condition bool) int32 {
	if condition {
		return 1
	}
	return 0
}

// addChanges records how a row's prediction changes between two steps, given its verdicts there.
func (s *countsSweeper) addChanges(row, low, high int, atLow, atHigh verdict) {
	var next int
	switch {
	case high-low == 1:
		repredict(s.changes[high*s.classes:], s.labels[row], atLow.class, atHigh.class)
		return
	case !atLow.clear:
		next = low + 1
	case !atHigh.clear:
		next = high - 1
	case atLow == atHigh:
		return
	default:
		last, direct := s.handover(row, atLow.class, atHigh.class)
		if direct {
			repredict(s.changes[(last+1)*s.classes:], s.labels[row], atLow.class, atHigh.class)
			return
		}
		next = min(max(last, low+1), high-1)
	}
	between := s.verdict(row, next)
	s.addChanges(row, low, next, atLow, between)
	s.addChanges(row, next, high, between, atHigh)
}

// wholeVotes are a row's probabilities in the two views, as whole numbers.
type wholeVotes struct{ first, second []uint32 }

func (s *countsSweeper) votes(row int) wholeVotes {
	return wholeVotes{s.first.whole[row*s.classes:][:s.classes], s.second.whole[row*s.classes:][:s.classes]}
}

func (v wholeVotes) at(class, alpha int) int64 {
	return int64(alpha)*int64(v.first[class]) + int64(vote.Steps-alpha)*int64(v.second[class])
}

// handover returns the last step before a row passes from one class to another. It is direct if the first clearly
// leads there, and the second at the next step.
func (s *countsSweeper) handover(row int, from, to int32) (last int, direct bool) {
	v := s.votes(row)
	first, second := v.first, v.second[:len(v.first)]
	ahead, behind := second[from]-second[to], first[to]-first[from]
	last = min(int(vote.Steps*float32(ahead)/float32(ahead+behind)), vote.Steps-1)
	before, after := v.at(int(from), last)-clearLead, v.at(int(to), last+1)-clearLead
	var far int64 // counts the negative differences by their sign bits
	for class, x := range first {
		start, slope := vote.Steps*int64(second[class]), int64(x)-int64(second[class])
		atLast := start + int64(last)*slope
		far -= (atLast-before)>>63 + (atLast+slope-after)>>63
	}
	return last, far == 2*int64(len(first)-1) // all but the two themselves
}

// verdict returns a row's at one step.
func (s *countsSweeper) verdict(row, alpha int) verdict {
	if class := s.clearLeader(row, alpha); class >= 0 {
		return verdict{class, true}
	}
	predicted, v := s.predict(row, alpha), s.votes(row)
	first, second := s.first.row(row, s.classes).probabilities, s.second.row(row, s.classes).probabilities
	for class := range s.classes {
		level := first[class] == first[predicted] && second[class] == second[predicted]
		if !level && v.at(int(predicted), alpha)-v.at(class, alpha) <= clearLead {
			return verdict{predicted, false}
		}
	}
	return verdict{predicted, true}
}

// clearLeader returns the class that leads all others in a row by clearLead, or −1.
func (s *countsSweeper) clearLeader(row, alpha int) int32 {
	const classBits = 24 // a key's last bits name its class, so that no branch is needed to remember it
	v := s.votes(row)
	var highest, next int64
	for class := range v.first {
		key := v.at(class, alpha)<<classBits | int64(class)
		next = max(next, min(highest, key))
		highest = max(highest, key)
	}
	if highest>>classBits-next>>classBits <= clearLead {
		return -1
	}
	return int32(highest & (1<<classBits - 1))
}

// predict gives a row its class as the plain loop does.
func (s *countsSweeper) predict(row, alpha int) int32 {
	s.one.Reset()
	views := []Posterior{s.first.row(row, s.classes), s.second.row(row, s.classes)}
	s.one.Add(Truth{Labels: s.labels[row : row+1]}, views, alpha)
	return s.one.Rows[0].Predicted
}
