//go:build full

package rank

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tandem-fs/tandem/internal/testkit/python"
	"github.com/tandem-fs/tandem/learner"
)

// peerScript gives each feature's F, and the features that have a weight along the lasso's path: for a target
// between all its knots, and for classes on a grid of steps of 2%.
const peerScript = `
import json, sys
import numpy as np
from scipy.sparse import csr_array
from sklearn.feature_selection import f_classif, f_regression
from sklearn.linear_model import LogisticRegression, lars_path
from sklearn.preprocessing import scale
from threadpoolctl import threadpool_limits

def weights(x: np.ndarray, y: np.ndarray, penalty: float) -> np.ndarray:
    model = LogisticRegression(
        l1_ratio=1, C=1 / (penalty * len(y)), solver="liblinear", intercept_scaling=100, tol=1e-6, random_state=0
    )
    return np.abs(model.fit(x, y).coef_[0])

def answer(p: dict) -> dict:
    m = p["X"]
    x = scale(csr_array((m["Values"], m["Indices"], m["Offsets"]), (len(p["Labels"]), m["Columns"][-1])).toarray())
    if p["Targets"]:
        y = np.array(p["Targets"])
        f, knots = f_regression(x, y)[0], lars_path(x, y - y.mean(), method="lasso")[2].T
        path = np.abs(knots[1:] + knots[:-1])
    else:
        y = np.array(p["Labels"])
        f, ys = f_classif(x, y)[0], [(y == c).astype(float) for c in np.unique(y)]
        first = max(np.abs(x.T @ (y - y.mean())).max() / len(y) for y in ys)
        path = [sum(weights(x, y, first * 0.98**step) for y in ys) for step in range(1, 130)]
    return {"F": f.tolist(), "Path": [np.flatnonzero(w > 1e-12).tolist() for w in path]}

with threadpool_limits(1):
    json.dump([answer(p) for p in json.load(sys.stdin)], sys.stdout)
`

// spectra have neighbouring columns that correlate by over 0.99, so the lasso drops many that it has taken.
func spectra() (learner.Problem, [][]int) {
	random := rand.New(rand.NewPCG(3, 4))
	rows, targets := make([][]float64, 120), make([]float64, 120)
	for row := range rows {
		rows[row] = make([]float64, 60)
		for peak := range 12 {
			height := random.NormFloat64()
			targets[row] += height * float64(peak%3)
			for i := range rows[row] {
				rows[row][i] += height*math.Exp(-math.Pow(float64(i-5*peak)/8, 2)) + random.NormFloat64()/1000
			}
		}
	}
	p, groups := problemOf(rows)
	p.Targets = targets
	return p, groups
}

func TestScoresAndSetsMatchScikitLearn(t *testing.T) {
	var problems []learner.Problem
	var tables []*Table
	add := func(p learner.Problem, groups [][]int) {
		problems = append(problems, p)
		tables = append(tables, New(p, groups))
	}
	add(spectra())
	for _, shape := range [][3]int{{300, 24, 1}, {40, 200, 1}, {200, 24, 2}, {50, 100, 2}, {200, 24, 3}} {
		add(example(shape[0], shape[1], shape[2]))
	}
	type answer struct {
		F    []float64
		Path [][]int
	}
	for i, want := range python.Ask[[]answer](t, problems, "-c", peerScript) {
		for group, got := range tables[i].FScores() {
			if !(math.Abs(got-want.F[group]) <= 1e-8*(1+got)) {
				t.Errorf("table %d: group %d has F %v, want %v", i, group, got, want.F[group])
			}
		}
		for _, set := range lassoSets(t, tables[i], 10) {
			if !isOnPath(set, want.Path) {
				t.Errorf("table %d: the path never has %v", i, set)
			}
		}
	}
}

// isOnPath allows for a set that lies between two points of the path, where several groups enter at once.
func isOnPath(set []int, path [][]int) bool {
	within := func(a, b []int) bool {
		return !slices.ContainsFunc(a, func(group int) bool { return !slices.Contains(b, group) })
	}
	var before []int
	for _, after := range path {
		if within(set, after) && (len(set) == len(after) || within(before, set)) {
			return true
		}
		before = after
	}
	return false
}
