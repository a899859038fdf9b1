//go:build full

package gaussian

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tandem-fs/tandem/internal/learn/learnertest"
	"github.com/tandem-fs/tandem/internal/testkit/python"
	"github.com/tandem-fs/tandem/learner"
)

const peerScript = `
import json, sys
from sklearn.naive_bayes import GaussianNB

def answer(case: dict) -> list[float]:
    model = GaussianNB().fit(case["Train"], case["Labels"])
    return model.predict_proba(case["Scored"]).ravel().tolist()

json.dump([answer(case) for case in json.load(sys.stdin)], sys.stdout)
`

// awkwardRows returns noise, then a telling column, its copy, a mixture, a constant, zeros and a rare flag.
func awkwardRows(random *rand.Rand, count, noise, classes int) (rows [][]float64, labels []int32) {
	for i := range count {
		row := make([]float64, noise)
		for j := range row {
			row[j] = random.NormFloat64()
		}
		telling := float64(i%classes) + random.NormFloat64()
		rows = append(rows, append(row, telling, telling, telling-2*row[0], 3, 0, float64(random.IntN(9)/8)))
		labels = append(labels, int32(i%classes))
	}
	return rows, labels
}

func TestProbabilitiesMatchScikitLearn(t *testing.T) {
	type peerCase struct {
		Train, Scored [][]float64
		Labels        []int32
	}
	random := rand.New(rand.NewPCG(1, 0))
	var cases []peerCase
	for _, classes := range []int{2, 5} {
		for _, noise := range []int{2, 90} {
			train, labels := awkwardRows(random, 60, noise, classes)
			scored, _ := awkwardRows(random, 30, noise, classes)
			cases = append(cases, peerCase{train, scored, labels})
		}
	}
	want := python.Ask[[][]float64](t, cases, "-c", peerScript)
	for i, c := range cases {
		p := learner.Problem{X: learnertest.Matrix(c.Train...), Labels: c.Labels, Classes: int(slices.Max(c.Labels)) + 1}
		got, err := learnertest.Predict(t.Context(), Learner{Smoothing: 1e-9}, p, learnertest.Matrix(c.Scored...))
		if err != nil || !slices.EqualFunc(got, want[i], func(a, b float64) bool { return math.Abs(a-b) < 1e-6 }) {
			t.Errorf("case %d: got %v, %v, want %v", i, got, err, want[i])
		}
	}
}
