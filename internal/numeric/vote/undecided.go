package vote

import (
	"math/bits"
	"slices"
)

// A rivalWord has a bit for each of 64 rivals. A sure rival is ahead in every view of the voter and the
// panel, and so at every α. An undecided one is ahead in only some. The others are never ahead.
type rivalWord struct {
	undecided, sure uint64
	// How many of each kind the earlier words have.
	undecidedBefore, sureBefore int
	// dropped marks the rivals of rows that have no points left to lose.
	dropped uint64
}

// listUndecided finds the undecided rivals, and returns the score if all of them stayed behind.
func (s *Screen) listUndecided(a Voter, panel *Panel) (ceiling int64) {
	s.words = s.words[:0]
	var next rivalWord
	for i, ahead := range a.ahead {
		sure := ahead & panel.all[i]
		undecided := (ahead | panel.some[i]) &^ sure
		s.words = append(s.words, rivalWord{undecided, sure, next.undecidedBefore, next.sureBefore, 0})
		next.undecidedBefore += bits.OnesCount64(undecided)
		next.sureBefore += bits.OnesCount64(sure)
	}
	s.words = append(s.words, next)

	ceiling = s.countRows(len(a.Margins))
	s.listRivals(next.undecidedBefore)
	return ceiling
}

// countRows lists the undecided rows and returns the ceiling. It counts bits up to each row's end
// rather than visiting them, because no processor can predict which are set.
func (s *Screen) countRows(margins int) int64 {
	points, words := s.scoring.Points, s.words
	perRow := points.rivals()
	undecidedRows := slices.Grow(s.undecidedRows[:0], margins/perRow)[:margins/perRow]
	var found, undecidedSeen, sureSeen, dropped int
	end := perRow
	for part, rows := range s.scoring.Ends {
		var ceiling int64
		for ; end <= rows*perRow; end += perRow {
			word := &words[end>>6]
			below := uint64(1)<<(end&63) - 1
			undecided := word.undecidedBefore + bits.OnesCount64(word.undecided&below) - undecidedSeen
			sure := word.sureBefore + bits.OnesCount64(word.sure&below) - sureSeen
			undecidedSeen += undecided
			sureSeen += sure
			ceiling += points[sure]
			if points[sure] == 0 { // nothing is left to lose
				dropRivals(words, end-perRow, end)
				dropped += undecided
				undecided = 0
			}
			undecidedRows[found] = undecidedRow{int32(undecidedSeen - dropped), int32(sure)}
			found += int(uint(-undecided) >> (bits.UintSize - 1)) // keeps it if undecided > 0
		}
		s.parts[part].ceiling = ceiling
		s.parts[part].end = found
		s.earned[part] = ceiling
	}
	s.undecidedRows = undecidedRows[:found]
	return s.scoring.total(s.earned)
}

// dropRivals leaves the rivals from first up to end out of the list.
func dropRivals(words []rivalWord, first, end int) {
	for i := first; i < end; i += 64 - i&63 {
		word := &words[i>>6]
		word.dropped |= (uint64(1)<<min(end-i, 64) - 1) << (i & 63)
	}
}

// listRivals lists the undecided rows' rivals, which number at most limit, and makes room for their leads.
func (s *Screen) listRivals(limit int) {
	rivals := slices.Grow(s.rivals[:0], limit+prefetchDistance)[:limit]
	n := 0
	for i, word := range s.words {
		for set := word.undecided &^ word.dropped; set != 0; set &= set - 1 {
			rivals[n] = int32(i*64 + bits.TrailingZeros64(set))
			n++
		}
	}
	s.rivals = rivals[:n]
	if len(s.leads) < n {
		s.leads = make([][Lanes]int8, cap(rivals))
		s.rising = make([]uint8, cap(rivals))
	}
}
