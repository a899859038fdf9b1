package fit

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestAFramesProblemHasTheUnitsOfItsTrainingRows(t *testing.T) {
	cells := func(random *rand.Rand) (float64, []any) { return random.NormFloat64(), []any{random.NormFloat64()} }
	data := regressionData(t, 50, cells, fiveFolds+"learners: [blend]")
	data.Rows.Units = make([]int32, 50)
	for row := range data.Rows.Units {
		data.Rows.Units[row] = int32(row / 5)
	}
	frame := data.Frame(data.Spec.Validation(0).Frames()[0], data.Spec.Learners[0])
	var want []int32
	for _, row := range frame.trainRows {
		want = append(want, row/5)
	}
	if got := frame.Problem.Units; len(got) == 0 || !slices.Equal(got, want) {
		t.Errorf("the units are %v, want %v", got, want)
	}
}
