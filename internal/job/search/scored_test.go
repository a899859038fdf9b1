package search

import (
	"encoding/json"
	"math"
	"slices"
	"testing"
)

func TestPointsKeepTheOrderAndTheValueOfAnyScore(t *testing.T) {
	ascending := []float64{math.Inf(-1), -1e300, -1, -5e-324, 0, 1, math.Nextafter(1, 2), math.Inf(1)}
	below := Points(math.NaN())
	if !math.IsNaN(ScoreOf(below)) {
		t.Errorf("NaN came back as %v", ScoreOf(below))
	}
	for _, score := range ascending {
		points := Points(score)
		if points <= below || ScoreOf(points) != score {
			t.Errorf("%v has %d points, after %d, and came back as %v", score, points, below, ScoreOf(points))
		}
		below = points
	}
}

// lastSelection runs a search in which each group adds its worth to a negative score.
// It stores the search at each step.
func lastSelection(t *testing.T, worth []float64, rules Rules, own ScoredRules) []int {
	rules.Pudil, rules.Straight, rules.Patience = true, true, Endless
	space := Space{Split: Split{Kind: Validation, Folds: 1}, Views: []View{{Groups: []int{0, 1, 2, 3}}}, Rows: 1}
	s := Stored{Scored{NewFloating(space, rules), own}}
	for !s.Finished() {
		ask := s.Asks()[0]
		var best []Move
		for candidate := range ask.Sides[0].Candidates() {
			score := -100.0
			for _, group := range ask.Sides[0].Groups(candidate) {
				score += worth[group]
			}
			if ask.Allows(candidate, 0) {
				best = ask.Merge(best, Move{Groups: [2]int{ask.Sides[0].Moved(candidate), Nothing}, Score: Points(score)})
			}
		}
		text, err := json.Marshal(Stored{s.Tell(ask.ID(), Answer{best})})
		if err == nil {
			err = json.Unmarshal(text, &s)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	sizes := s.Outcome().Sizes
	if !rules.Backward {
		slices.Reverse(sizes)
	}
	return slices.Sorted(slices.Values(sizes[0].Selected[0]))
}

func TestAScoredSearchHeedsItsOwnRules(t *testing.T) {
	worth, backward := []float64{1, 8, 1, 4}, Rules{Backward: true, MinGroups: 3}
	for name, c := range map[string]struct {
		rules Rules
		own   ScoredRules
		want  []int
	}{
		"the first of equals goes":  {backward, ScoredRules{}, []int{1, 2, 3}},
		"the last of equals goes":   {backward, ScoredRules{RemoveLast: true}, []int{0, 1, 3}},
		"a small gain ends it":      {Rules{}, ScoredRules{Tol: new(4.0), TolFrom: 1}, []int{1, 3}},
		"but not below the least":   {Rules{}, ScoredRules{Tol: new(4.0), TolFrom: 3}, []int{0, 1, 3}},
		"a large loss ends it":      {Rules{Backward: true}, ScoredRules{Tol: new(-2.0), TolFrom: 4}, []int{1, 3}},
		"but not above the largest": {Rules{Backward: true}, ScoredRules{Tol: new(0.0), TolFrom: 3}, []int{1, 2, 3}},
	} {
		if got := lastSelection(t, worth, c.rules, c.own); !slices.Equal(got, c.want) {
			t.Errorf("%s: it ended at %v, not %v", name, got, c.want)
		}
	}
}
