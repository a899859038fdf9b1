package vote

import "math/bits"

// Sweep returns what Reference does, in one pass. A rival crosses the true class at most
// once as α grows, so a row's points change at a few steps only; the changes of a part's rows
// go into one table whose running sum is its points at every step.
func (s Scoring) Sweep(a, b Voter) (score int64, step int) {
	parts := len(s.Ends)
	earned := make([]int64, (Steps+1)*parts) // step after step
	from := 0
	for part, to := range s.Ends {
		for t, points := range s.Points.curve(a, b, from, to) {
			earned[t*parts+part] = points
		}
		from = to
	}
	for t := range Steps + 1 {
		if total := s.total(earned[t*parts:][:parts]); total > score {
			score, step = total, t
		}
	}
	return score, step
}

// Curve returns the points of all rows at every step.
func (p Points) Curve(a, b Voter) [Steps + 1]int64 {
	return p.curve(a, b, 0, len(a.Margins)/p.rivals())
}

// curve is Curve for the rows from one up to another.
func (p Points) curve(a, b Voter, from, to int) (scores [Steps + 1]int64) {
	s := sweep{points: p}
	s.addRows(a, b, from, to)
	var running int64
	for t := range scores {
		running += s.changes[t]
		scores[t] = running
	}
	return scores
}

// A sweep is the state of Sweep. Its tables have 128 places, so that a masked index needs no bounds check.
type sweep struct {
	points Points
	// changes[t] is the score at step t less that at the step before.
	changes [128]int64

	// The current row: how many rivals are ahead at α = 0, the steps at which that
	// number moves, and by how much.
	ahead     int
	crossings [2]uint64
	moves     [128]int32
}

// addRows adds the changes of the rows from one up to another.
func (s *sweep) addRows(a, b Voter, from, to int) {
	rivals := s.points.rivals()
	s.changes[0] = int64(to-from) * s.points[0]
	first, end := from*rivals, to*rivals
	rowEnd := 0
	for word := first / 64; word*64 < end; word++ {
		set := a.ahead[word] | b.ahead[word]
		set &= ^uint64(0) << max(first-word*64, 0)
		set &= 1<<(end-word*64) - 1
		for ; set != 0; set &= set - 1 {
			i := word*64 + bits.TrailingZeros64(set)
			if i >= rowEnd {
				s.closeRow()
				rowEnd = (i/rivals + 1) * rivals
			}
			s.addRival(a.Margins[i], b.Margins[i])
		}
	}
	s.closeRow()
}

// addRival records a rival that is ahead in at least one view.
func (s *sweep) addRival(a, b float32) {
	switch {
	case b < 0:
		s.cross(Steps-lead(a, b), +1)
	case a < 0:
		s.ahead++
		s.cross(lead(b, a)+1, -1)
	default:
		s.ahead++
	}
}

// lead returns for how many steps beyond its own end of the scale a view that has the rival
// ahead outvotes one that has it behind: the largest d with (100−d)·ahead + d·behind ≥ 0.
//
// Where the margins are within 2²⁹ of each other both operands are exact, and a quotient that
// is not whole misses the nearest whole number by far more than its rounding. Otherwise the
// true quotient is just above 0 or just below 100, and only the latter can round across.
func lead(ahead, behind float32) int {
	return min(int(Steps*float64(ahead)/(float64(ahead)-float64(behind))), Steps-1)
}

func (s *sweep) cross(t int, move int32) {
	s.crossings[t>>6&1] |= 1 << (t & 63)
	s.moves[t&127] += move
}

func (s *sweep) closeRow() {
	ahead := s.ahead
	s.changes[0] += s.points[ahead] - s.points[0]
	for word, set := range s.crossings {
		for ; set != 0; set &= set - 1 {
			t := (word*64 + bits.TrailingZeros64(set)) & 127
			before := s.points[ahead]
			ahead += int(s.moves[t])
			s.moves[t] = 0
			s.changes[t] += s.points[ahead] - before
		}
	}
	s.ahead = 0
	s.crossings = [2]uint64{}
}
