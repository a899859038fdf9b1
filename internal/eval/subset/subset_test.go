package subset

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tandem-fs/tandem/internal/job/search"
)

// winnerOf returns the winner among groups with some scores and bounds, the one that scoring them all finds,
// and how many were scored.
func winnerOf(t *testing.T, scores, bounds []float64) (got, want search.Move, scored int) {
	side := search.Side{}
	for group := range scores {
		side.Moves = append(side.Moves, group)
	}
	ask := search.Ask{Sides: []search.Side{side}}
	var candidates []candidate
	var all []search.Move
	for group, score := range scores {
		candidates = append(candidates, candidate{group + 1, move(side, group+1, bounds[group])})
		all = append(all, move(side, group+1, score))
	}
	slices.SortFunc(candidates, func(a, b candidate) int { return ask.Compare(a.bound, b.bound) })
	e := Evaluator{Score: func(_ context.Context, subsets [][]int) (own []float64, _ error) {
		for _, groups := range subsets {
			own = append(own, scores[groups[0]])
		}
		scored += len(own)
		return own, nil
	}}
	got, err := e.winner(t.Context(), ask, candidates)
	if err != nil {
		t.Fatal(err)
	}
	return got, slices.MinFunc(all, ask.Compare), scored
}

func TestBoundsNeverChangeTheWinner(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		scores, bounds := make([]float64, 12), make([]float64, 12)
		for i := range scores {
			scores[i] = float64(random.IntN(6) - 3) // few values, so that many tie
			bounds[i] = scores[i] + []float64{0, 0, 0, 0, 1, 2, math.Inf(1)}[random.IntN(7)]
		}
		scores[random.IntN(12)] = math.NaN()
		if got, want, _ := winnerOf(t, scores, bounds); got != want {
			t.Fatalf("of %v under %v, %v won and not %v", scores, bounds, got, want)
		}
	}
}

func TestOnlyCandidatesThatCouldWinAreScored(t *testing.T) {
	if _, _, scored := winnerOf(t, []float64{1, 5, 5, 2}, []float64{2, 5, 5, 4}); scored != 1 {
		t.Errorf("%d were scored, though the first of the two best cannot be beaten", scored)
	}
}

func TestABrokenBoundHasAllScored(t *testing.T) {
	if got, want, scored := winnerOf(t, []float64{9, 6, 1}, []float64{2, 5, 1}); got != want || scored != 3 {
		t.Errorf("%v won after %d were scored, where %v is the best of 3", got, scored, want)
	}
}
