package vote

import (
	"math/bits"
	"slices"
)

// A rivalWord sorts 64 rivals into those in doubt and those surely ahead, and counts each kind in earlier words.
type rivalWord struct {
	doubt, sure             uint64
	doubtBefore, sureBefore int
	// dropped marks the rivals of rows whose points are settled.
	dropped uint64
}

// listContests finds the rivals in doubt, and returns the score if all of them stayed behind.
func (s *Screen) listContests(a Voter, panel *Panel) (ceiling int64) {
	s.words = s.words[:0]
	var next rivalWord
	for i, ahead := range a.ahead {
		sure := ahead & panel.all[i]
		doubt := (ahead | panel.some[i]) &^ sure
		s.words = append(s.words, rivalWord{doubt, sure, next.doubtBefore, next.sureBefore, 0})
		next.doubtBefore += bits.OnesCount64(doubt)
		next.sureBefore += bits.OnesCount64(sure)
	}
	s.words = append(s.words, next)

	ceiling = s.countRows(len(a.Margins))
	s.listRivals(next.doubtBefore)
	return ceiling
}

// countRows lists the contests and returns the ceiling. It counts bits up to each row's end
// rather than visiting them, because no processor can predict which are set.
func (s *Screen) countRows(margins int) (ceiling int64) {
	points, words, perRow := s.points, s.words, s.points.rivals()
	contests := slices.Grow(s.contests[:0], margins/perRow)[:margins/perRow]
	var found, doubtSeen, sureSeen, dropped int
	for end := perRow; end <= margins; end += perRow {
		word := &words[end>>6]
		below := uint64(1)<<(end&63) - 1
		doubt := word.doubtBefore + bits.OnesCount64(word.doubt&below) - doubtSeen
		sure := word.sureBefore + bits.OnesCount64(word.sure&below) - sureSeen
		doubtSeen += doubt
		sureSeen += sure
		ceiling += points[sure]
		if points[sure] == 0 { // nothing is left to lose
			dropDoubt(words, end-perRow, end)
			dropped += doubt
			doubt = 0
		}
		contests[found] = contest{int32(doubtSeen - dropped), int32(sure)}
		found += int(uint(-doubt) >> (bits.UintSize - 1)) // keeps it if doubt > 0
	}
	s.contests = contests[:found]
	return ceiling
}

// dropDoubt leaves the rivals from first up to end out of the list.
func dropDoubt(words []rivalWord, first, end int) {
	for i := first; i < end; i += 64 - i&63 {
		word := &words[i>>6]
		word.dropped |= (uint64(1)<<min(end-i, 64) - 1) << (i & 63)
	}
}

// listRivals lists the contests' rivals, which number at most limit, and makes room for their leads.
func (s *Screen) listRivals(limit int) {
	rivals := slices.Grow(s.rivals[:0], limit+prefetchDistance)[:limit]
	n := 0
	for i, word := range s.words {
		for set := word.doubt &^ word.dropped; set != 0; set &= set - 1 {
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
