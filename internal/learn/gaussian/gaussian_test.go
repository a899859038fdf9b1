package gaussian

import (
	"errors"
	"math"
	"testing"

	"github.com/tandem-fs/tandem/internal/learn/learnertest"
	"github.com/tandem-fs/tandem/learner"
)

func TestDensitiesFarFromZero(t *testing.T) {
	for _, shift := range []float64{0, 1e9} {
		// The classes have means 1 and 5, and variances 1 and 4.
		x := learnertest.Matrix([]float64{shift}, []float64{shift + 2}, []float64{shift + 3}, []float64{shift + 7})
		p := learner.Problem{X: x, Labels: []int32{0, 0, 1, 1}, Classes: 2}
		unseen := learnertest.Matrix([]float64{shift + 3})
		got, err := learnertest.Predict(t.Context(), Learner{Smoothing: 1e-12}, p, unseen)
		first, second := math.Exp(-2), math.Exp(-0.5)/2
		if want := first / (first + second); err != nil || math.Abs(got[0]-want) > 1e-9 {
			t.Errorf("shifted by %v: %v, %v, want %v", shift, got, err, want)
		}
	}
}

func TestSparseScoreMatchesItsTwin(t *testing.T) {
	p := learnertest.Random(1, 200, 12, 3)
	fitted, err := Learner{Smoothing: 1e-3}.Fit(t.Context(), p)
	if err != nil {
		t.Fatal(err)
	}
	m := fitted.(*model)
	for row, label := range p.Labels {
		indices, values := p.X.Row(row)
		got, want := m.sparseScore(int(label), indices, values), m.denseScore(int(label), indices, values)
		if math.Abs(got-want) > 1e-9 {
			t.Fatalf("row %d scores %v, want %v", row, got, want)
		}
	}
}

func TestRefusesVariancesThatOverflow(t *testing.T) {
	p := learnertest.Scaled(learnertest.Random(1, 20, 4, 2), 1e200)
	if _, err := (Learner{Smoothing: 1e-9}).Fit(t.Context(), p); !errors.Is(err, errTooLarge) {
		t.Errorf("got %v", err)
	}
}
