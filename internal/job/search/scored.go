package search

import "math"

// Scored is a floating search of one view whose scores come from outside Tandem, and may be any numbers.
// Points keeps their order but not their differences, so Rules.MinGain has no meaning here.
type Scored struct {
	Floating Floating    `json:"floating"`
	Rules    ScoredRules `json:"rules"`
}

// ScoredRules are what a Scored search adds to Rules.
type ScoredRules struct {
	// Tol ends the search before a round whose first step gains less. It holds once the selection has TolFrom groups.
	Tol     *float64 `json:"tol,omitempty"`
	TolFrom int      `json:"tol_from,omitempty"`
	// RemoveLast removes the last of equally good groups, as mlxtend does.
	RemoveLast bool `json:"remove_last,omitempty"`
}

// Points turns a score into a whole number of the same order, without loss. NaN comes below every number.
func Points(score float64) int64 {
	if math.IsNaN(score) {
		return -int64(math.Float64bits(math.NaN()))
	}
	size := int64(math.Float64bits(math.Abs(score)))
	if score < 0 {
		return -size
	}
	return size
}

// ScoreOf is the inverse of Points.
func ScoreOf(points int64) float64 {
	if points < 0 {
		return -math.Float64frombits(uint64(-points))
	}
	return math.Float64frombits(uint64(points))
}

func (Scored) kind() string { return "scored" }

// Outcome implements Search.
func (s Scored) Outcome() Outcome { return s.Floating.Outcome() }

// Finished implements Search.
func (s Scored) Finished() bool { return s.Floating.Finished() }

// Asks implements Search.
func (s Scored) Asks() []Ask {
	asks := s.Floating.Asks()
	for i := range asks {
		asks[i].PreferLast = asks[i].Remove && s.Rules.RemoveLast
	}
	return asks
}

// Tell implements Search.
func (s Scored) Tell(id ID, answer Answer) Search {
	if s.Finished() || s.Asks()[0].ID() != id {
		return s
	}
	next := s.Floating.advance(answer)
	if next.Walk.Rounds > s.Floating.Walk.Rounds && s.gainsTooLittle(next.Walk.here()) {
		s.Floating.Walk.Phase = finished
		return s
	}
	s.Floating = next
	return s
}

func (s Scored) gainsTooLittle(next Outcome) bool {
	here := s.Floating.Walk.here()
	holds := here.size() >= s.Rules.TolFrom
	if s.Floating.Rules.Backward {
		holds = here.size() <= s.Rules.TolFrom
	}
	return s.Rules.Tol != nil && holds && ScoreOf(next.Score)-ScoreOf(here.Score) < *s.Rules.Tol
}
