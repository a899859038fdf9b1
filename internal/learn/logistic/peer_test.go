//go:build full

package logistic

import (
	"testing"

	"github.com/tandem-fs/tandem/internal/testkit/python"
	"github.com/tandem-fs/tandem/learner"
)

const peerScript = `
import json, sys
import numpy as np
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

def matrix(x: dict) -> np.ndarray:
    return csr_array((x["Values"], x["Indices"], x["Offsets"]), (len(x["Offsets"]) - 1, x["Columns"][-1])).toarray()

def answer(case: dict) -> list[float]:
    train, scored = case["Train"], matrix(case["Scored"])
    model = LogisticRegression(C=case["C"], solver="newton-cholesky", tol=1e-12, max_iter=1000)
    model.fit(matrix(train["X"]), train["Labels"], sample_weight=train["Weights"])
    planes = np.zeros((train["Classes"], len(scored)))
    planes[model.classes_] = model.predict_proba(scored).T
    return planes.ravel().tolist()

with threadpool_limits(1):
    json.dump([answer(case) for case in json.load(sys.stdin)], sys.stdout)
`

func TestProbabilitiesMatchScikitLearn(t *testing.T) {
	type peerCase struct {
		C      float64
		Train  learner.Problem
		Scored *learner.Matrix
	}
	all := examples()
	var cases []peerCase
	for _, e := range all {
		train, scored := e.problem(e.all())
		cases = append(cases, peerCase{e.C, train, scored})
	}
	want := python.Ask[[][]float64](t, cases, "-c", peerScript)
	for i, e := range all {
		if gap := largestGap(e.fit(t, e.Learner, e.all()), want[i]); !(gap < 1e-6) {
			t.Errorf("%s, %d classes: a probability is off by %g", e.name, e.frame.Train.Classes, gap)
		}
	}
}
