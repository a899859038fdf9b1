// Package vote scores predictions exactly: one view's, or two views' at every voting weight α.
//
// A rival class is ahead of a row's true class at α = t/100 if t·a + (100−t)·b ≥ 0, where a
// and b are its margins in the two views. A row earns points by how many rivals are ahead.
// reference.go says this in plain loops; everything else here is a faster way to the same integers.
package vote

// Unit is what a row earns at rank 1. Every rank up to 22 divides it.
const Unit = 232792560

// Steps is the number of steps from α = 0 to α = 1.
const Steps = 100

// Points gives what a row earns with 0, 1, … rivals ahead. It never rises, and has one entry per class.
type Points []int64

// Mean turns the points of some rows into the metric as people read it.
func Mean(score int64, rows int) float64 { return float64(score) / (Unit * float64(rows)) }

func (p Points) rivals() int { return len(p) - 1 }

// A Scoring cuts the rows into consecutive parts, and makes one score of the points that each part earns.
type Scoring struct {
	Points Points
	// Ends gives the row before which each part ends.
	Ends []int
	// Total must never fall when a part's points rise. If it is nil there is one part, whose points are the score.
	Total func(earned []int64) int64
}

// Sum returns the scoring that adds up the points of so many rows.
func (p Points) Sum(rows int) Scoring { return Scoring{Points: p, Ends: []int{rows}} }

func (s *Scoring) total(earned []int64) int64 {
	if s.Total == nil {
		return earned[0]
	}
	return s.Total(earned)
}

// A Span is the steps from First to Last, both included.
type Span struct{ First, Last int }

// Split appends the span cut into at most n even parts.
func (sp Span) Split(dst []Span, n int) []Span {
	length := sp.Last - sp.First + 1
	n = min(n, length)
	for i := range n {
		dst = append(dst, Span{sp.First + i*length/n, sp.First + (i+1)*length/n - 1})
	}
	return dst
}
