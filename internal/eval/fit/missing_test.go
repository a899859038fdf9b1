package fit

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestAFlagIsWhatAColumnOfItsOwnWouldBe(t *testing.T) {
	const gapped, marks, whole = 0, 1, 2
	cells := func(random *rand.Rand) (float64, []any) {
		x, other := random.NormFloat64(), random.NormFloat64()
		if random.Float64() < 0.3 {
			return 4 + other, []any{"", 1, other}
		}
		return x + other, []any{x, 0, other}
	}
	flagged := regressionData(t, 200, cells, fiveFolds+"learners: [{type: ridge, missing_numbers: flag}]")
	filled := regressionData(t, 200, cells, fiveFolds+"learners: [{type: ridge, missing_numbers: median}]")
	got, want := fittedSquares(t, flagged, []int{gapped}), fittedSquares(t, filled, []int{gapped, marks})
	if !(math.Abs(got.Errors/want.Errors-1) < 1e-9) {
		t.Errorf("got %v, want %v", got, want)
	}
	for group, want := range map[int]bool{gapped: false, whole: true} {
		if _, served, err := rankerOf(t, flagged, nil).Squares(t.Context(), group); served != want || err != nil {
			t.Errorf("the shortcut serves column %d: %v, %v", group, served, err)
		}
	}
}
