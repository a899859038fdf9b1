//go:build full

package learn

import (
	"math"
	"testing"

	"github.com/tandem-fs/tandem/internal/testkit/python"
	"github.com/tandem-fs/tandem/learner"
)

// The SVC answers with scores, since scikit-learn gives it no probabilities. Training rows
// are scored: there the answer is unique, even where the weights of an L1 model are not.
const optimumScript = `
import json, sys
import numpy as np
from scipy.sparse import csr_matrix
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

def answer(case):
    problem, c = case["Problem"], case["C"]
    m, y, weights = problem["X"], np.array(problem["Labels"]), problem["Weights"]
    x = csr_matrix((m["Values"], m["Indices"], m["Offsets"]), (len(y), m["Columns"][-1]))
    shared = dict(fit_intercept=case["Intercept"], tol=1e-9, max_iter=100000, random_state=1)

    def one_vs_rest(model):
        return np.column_stack([model.fit(x, y == k, weights).decision_function(x) for k in range(problem["Classes"])])

    if case["Type"] == "maxent":
        model = LogisticRegression(solver="saga", l1_ratio=1, C=1 / c, **shared)
        return model.fit(x.toarray(), y, weights).predict_proba(x)
    if case["Type"] == "l1r-l2loss-svc":
        return one_vs_rest(LinearSVC(penalty="l1", dual=False, C=c, **shared))
    q = expit(one_vs_rest(LogisticRegression(solver="liblinear", dual=True, C=c, **shared)))
    return q / q.sum(axis=1, keepdims=True)

json.dump([answer(case).ravel().tolist() for case in json.load(sys.stdin)], sys.stdout)
`

type optimumCase struct {
	Type, Name string
	C          float64
	Intercept  bool
	Problem    learner.Problem
}

func (c optimumCase) answer(t *testing.T) []float64 {
	m := fitLinear(t, c.Type, tightly(c.C, c.Intercept), c.Problem)
	answer := make([]float64, len(c.Problem.Labels)*m.Classes)
	if err := m.Probabilities(answer, c.Problem.X); err != nil {
		t.Fatal(err)
	}
	if c.Type == "l1r-l2loss-svc" {
		scores := make([]float64, m.Stride)
		for row := range c.Problem.Labels {
			m.Scores(scores, c.Problem.X, row)
			copy(answer[row*m.Classes:], scores[:m.Classes])
		}
	}
	return answer
}

func TestBatchLearnersMatchScikitLearn(t *testing.T) {
	var cases []optimumCase
	for typ := range objectives {
		for _, p := range optimumProblems() {
			cases = append(cases, optimumCase{typ, p.Name, 0.5, true, p.Problem}, optimumCase{typ, p.Name, 2, false, p.Problem})
		}
	}
	want := python.Ask[[][]float64](t, cases, "-c", optimumScript)
	for i, c := range cases {
		worst := 0.0
		for at, got := range c.answer(t) {
			worst = max(worst, math.Abs(got-want[i][at]))
		}
		if !(worst < 1e-5) {
			t.Errorf("%s on %s, c = %v: off by %g", c.Type, c.Name, c.C, worst)
		}
	}
}
