//go:build full

package knn

import (
	"math"
	"slices"
	"testing"

	"github.com/tandem-fs/tandem/internal/testkit/python"
	"github.com/tandem-fs/tandem/learner"
)

// The tree subtracts before it squares. Brute force there does not, which loses small columns beside large ones.
const peerScript = `
import json, sys
import numpy as np
from scipy.sparse import csr_array
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

def matrix(x: dict) -> np.ndarray:
    return csr_array((x["Values"], x["Indices"], x["Offsets"]), (len(x["Offsets"]) - 1, x["Columns"][-1])).toarray()

def answer(case: dict) -> list[float]:
    train, scored = case["Train"], matrix(case["Scored"])
    if train["Targets"]:
        regressor = KNeighborsRegressor(case["K"], algorithm="kd_tree")
        return regressor.fit(matrix(train["X"]), train["Targets"]).predict(scored).tolist()
    classifier = KNeighborsClassifier(case["K"], algorithm="kd_tree")
    return classifier.fit(matrix(train["X"]), train["Labels"]).predict_proba(scored).T.ravel().tolist()

json.dump([answer(case) for case in json.load(sys.stdin)], sys.stdout)
`

type peerCase struct {
	K      int
	Train  learner.Problem
	Scored *learner.Matrix
	name   string
	planes []float64
}

// awkward has a constant column, a duplicate, and a combination of two others.
func awkward(rows, columns int) *table {
	t := newTable(1, rows, 30, append([]recipe{normal(7, 0)}, numbers(columns)...)...)
	combined := make([][]float64, len(t.columns[0]))
	for row := range combined {
		combined[row] = []float64{2*t.columns[1][row][0] - t.columns[2][row][0]}
	}
	t.columns = append(t.columns, t.columns[1], combined)
	return t
}

// Score is compared, by an addition and by a removal. Other tests hold it to the bits of Fit.
func TestPredictionsMatchScikitLearn(t *testing.T) {
	tables := map[string]func() *table{
		"long": func() *table { return awkward(500, 4) },
		"wide": func() *table { return awkward(40, 90) },
		"bags": func() *table { return newTable(2, 400, 30, normal(0, 1), bag(60, 4, 1), normal(0, 1), flag(0.05)) },
		// Each cluster has over 30 rows. From another cluster, rows would differ by rounding alone.
		"sizes": func() *table {
			return newTable(3, 1200, 30, normal(1e9, 1), levels(2, 1e8), sometimes(0.1, normal(1e9, 1)), normal(0, 1e-6))
		},
	}
	var cases []peerCase
	for name, draw := range tables {
		for _, data := range []*table{draw(), draw().regress(false)} {
			columns := upTo(len(data.columns))
			last := len(columns) - 1
			for _, k := range []int{1, 5, 30} {
				ask := func(set, base, add, remove []int) {
					scorer := data.base(t, Learner{Neighbors: k}, base...).NewScorer()
					planes, err := scorer.Score(data.terms(add...), data.terms(remove...))
					if err != nil {
						t.Fatal(err)
					}
					p, x := data.problem(set...)
					cases = append(cases, peerCase{k, p, x, name, planes})
				}
				ask(columns, columns[1:], columns[:1], nil)
				ask(columns[:last], columns, nil, columns[last:])
			}
		}
	}
	want := python.Ask[[][]float64](t, cases, "-c", peerScript)
	for i, c := range cases {
		if !slices.EqualFunc(c.planes, want[i], func(a, b float64) bool { return math.Abs(a-b) < 1e-12 }) {
			t.Errorf("%s, k = %d: got %v, want %v", c.name, c.K, c.planes, want[i])
		}
	}
}
