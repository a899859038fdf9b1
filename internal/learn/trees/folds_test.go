package trees

import (
	"math"
	"testing"

	"github.com/tandem-fs/tandem/internal/learn/learnertest"
	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/learner"
)

func TestTheMeanOfFoldsIsThatOfTheirModelsAtAnEarlierRound(t *testing.T) {
	p, rows := learnertest.Regression(1, 200, 6), numeric.Sequence(nil, 200)
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	start := func(held ...[]int32) *Folds {
		f, err := Learner{Trees: 5, Depth: 3, Bins: 16, Rate: 0.3}.NewFolds(t.Context(), p, held)
		check(err)
		check(f.Boost(t.Context()))
		return f
	}
	predict := func(m learner.Model) []float64 {
		got := make([]float64, len(rows))
		check(m.Probabilities(got, p.X))
		return got
	}
	both, heldOut := start(rows[:100], rows[100:]), make([]float64, len(rows))
	check(both.HeldOut(heldOut))
	check(both.Boost(t.Context()))
	alone := [2][]float64{predict(start(rows[:100]).Mean(5)), predict(start(rows[100:]).Mean(5))}
	for row, got := range predict(both.Mean(5)) {
		if want := (alone[0][row] + alone[1][row]) / 2; math.Abs(got-want) > 1e-12 || heldOut[row] != alone[row/100][row] {
			t.Fatalf("row %d gets %v, want %v; held out %v, want %v", row, got, want, heldOut[row], alone[row/100][row])
		}
	}
}
