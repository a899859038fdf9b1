package ridge

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/tandem-fs/tandem/internal/learn/fast/fasttest"
	"github.com/tandem-fs/tandem/internal/learn/learnertest"
	"github.com/tandem-fs/tandem/learner"
)

func TestStandInIsClose(t *testing.T) {
	for _, regression := range []bool{false, true} {
		if err := fasttest.CheckStandIn(t.Context(), Learner{Penalty: 1}, regression, 1e-9); err != nil {
			t.Error(err)
		}
	}
}

// noisy returns rows whose first feature gives the log odds of class 1 if it is multiplied by 2·shift.
// Each also has a few other features, which say nothing.
func noisy(seed uint64, rows, features int, shift float64) learner.Problem {
	random := rand.New(rand.NewPCG(seed, 0))
	p := learner.Problem{Classes: 2}
	values := make([][]float64, rows)
	for row := range values {
		p.Labels = append(p.Labels, int32(row%2))
		values[row] = make([]float64, features)
		for range 10 {
			values[row][random.IntN(features)] = 1
		}
		values[row][0] = random.NormFloat64() + shift*float64(2*(row%2)-1)
	}
	p.X = learnertest.Matrix(values...)
	return p
}

func TestProbabilitiesAreCalibratedOnUnseenRows(t *testing.T) {
	for name, c := range map[string]struct{ rows, features int }{
		"long": {1000, 5}, "wide": {400, 900}, "too large to factorise": {1500, 2000},
	} {
		const fits, rows = 4, 500
		var confidence, accuracy float64
		for seed := range uint64(fits) {
			seen, unseen := noisy(seed, c.rows, c.features, 0.6), noisy(fits+seed, rows, c.features, 0.6)
			got, err := learnertest.Predict(t.Context(), Learner{Penalty: 1}, seen, unseen.X)
			if err != nil {
				t.Fatal(err)
			}
			for row, label := range unseen.Labels {
				confidence += max(got[2*row], got[2*row+1]) / (fits * rows)
				accuracy += math.Round(got[2*row+int(label)]) / (fits * rows)
			}
		}
		if accuracy < 0.6 || math.Abs(confidence-accuracy) > 0.04 {
			t.Errorf("%s: the confidence is %.3f and the accuracy %.3f", name, confidence, accuracy)
		}
	}
}
