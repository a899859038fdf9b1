//go:build full

package rank

import (
	"math"
	"slices"
	"testing"

	"github.com/tandem-fs/tandem/internal/testkit/python"
	"github.com/tandem-fs/tandem/learner"
)

// peerScript gives each feature's F, and the penalty at which it first has a weight: for a target exactly, and for
// classes on a grid of steps of 2%.
const peerScript = `
import json, sys
import numpy as np
from scipy.sparse import csr_array
from sklearn.feature_selection import f_classif, f_regression
from sklearn.linear_model import LogisticRegression, lars_path
from sklearn.preprocessing import scale
from threadpoolctl import threadpool_limits

def entries(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    penalties = np.abs(x.T @ (y - y.mean())).max() / len(y) * 0.98 ** np.arange(120)
    first = np.zeros(x.shape[1])
    for penalty in penalties:
        model = LogisticRegression(
            l1_ratio=1, C=1 / (penalty * len(y)), solver="liblinear", intercept_scaling=100, tol=1e-6, random_state=0
        )
        first = np.maximum(first, penalty * (model.fit(x, y).coef_[0] != 0))
    return first

def answer(p: dict) -> dict:
    m = p["X"]
    x = scale(csr_array((m["Values"], m["Indices"], m["Offsets"]), (len(p["Labels"]), m["Columns"][-1])).toarray())
    if p["Targets"]:
        y = np.array(p["Targets"])
        penalties, _, weights = lars_path(x, y - y.mean(), method="lasso")
        first = ((weights[:, 1:] != 0) * penalties[:-1]).max(axis=1)
        return {"F": f_regression(x, y)[0].tolist(), "Entries": first.tolist()}
    y = np.array(p["Labels"])
    first = np.max([entries(x, (y == c).astype(float)) for c in np.unique(y)], axis=0)
    return {"F": f_classif(x, y)[0].tolist(), "Entries": first.tolist()}

with threadpool_limits(1):
    json.dump([answer(p) for p in json.load(sys.stdin)], sys.stdout)
`

func TestScoresAndOrdersMatchScikitLearn(t *testing.T) {
	var problems []learner.Problem
	var tables []*Table
	for _, shape := range [][3]int{{300, 24, 1}, {40, 200, 1}, {200, 24, 2}, {50, 100, 2}, {200, 24, 3}} {
		p, groups := example(shape[0], shape[1], shape[2])
		problems = append(problems, p)
		tables = append(tables, New(p, groups))
	}
	for i, want := range python.Ask[[]struct{ F, Entries []float64 }](t, problems, "-c", peerScript) {
		for group, got := range tables[i].FScores() {
			if !(math.Abs(got-want.F[group]) <= 1e-8*(1+got)) {
				t.Errorf("table %d: group %d has F %v, want %v", i, group, got, want.F[group])
			}
		}
		// Groups that enter within a step of either grid may change places.
		const length, slack = 10, 0.97
		penalties := slices.Sorted(slices.Values(want.Entries))
		slices.Reverse(penalties)
		for place, group := range lassoOrder(t, tables[i], length) {
			if penalties[place] == 0 || want.Entries[group] < slack*penalties[place] {
				t.Errorf("table %d: group %d in place %d enters at %v, and another at %v",
					i, group, place, want.Entries[group], penalties[place])
			}
		}
	}
}
