//go:build full

package bayes_test

import (
	"testing"

	"github.com/tandem-fs/tandem/internal/learn/bayes"
	"github.com/tandem-fs/tandem/internal/learn/learnertest"
	"github.com/tandem-fs/tandem/internal/testkit/python"
	"github.com/tandem-fs/tandem/learner"
)

const peerScript = `
import json, sys
from scipy.sparse import csr_array
from sklearn import naive_bayes

def matrix(x):
    return csr_array((x["Values"], x["Indices"], x["Offsets"]), (len(x["Offsets"]) - 1, x["Columns"][-1]))

def answer(case):
    train = case["Train"]
    model = getattr(naive_bayes, case["Peer"])(alpha=case["Smoothing"])
    model.fit(matrix(train["X"]), train["Labels"], sample_weight=train["Weights"])
    return model.predict_proba(matrix(case["Scored"])).ravel().tolist()

json.dump([answer(case) for case in json.load(sys.stdin)], sys.stdout)
`

type peerCase struct {
	Peer      string
	Smoothing float64
	Train     learner.Problem
	Scored    *learner.Matrix
}

func TestProbabilitiesMatchScikitLearn(t *testing.T) {
	learners := map[string]func(float64) bayes.Learner{"MultinomialNB": bayes.Multinomial, "BernoulliNB": bayes.Bernoulli}
	var cases []peerCase
	for peer := range learners {
		for i, classes := range []int{2, 7, 30} {
			train, scored := learnertest.Random(1, 200, 60, classes), learnertest.Random(2, 25, 60, classes).X
			smoothing := []float64{1, 0.01, 2.5}[i]
			cases = append(cases, peerCase{peer, smoothing, train, scored}, peerCase{peer, smoothing, learnertest.Weighted(train), scored})
		}
	}
	want := python.Ask[[][]float64](t, cases, "-c", peerScript)
	for i, c := range cases {
		if got := predict(t, learners[c.Peer](c.Smoothing), c.Train, c.Scored); !near(got, want[i]) {
			t.Errorf("%s, %d classes, weighted %t: got %v, want %v", c.Peer, c.Train.Classes, c.Train.Weights != nil, got, want[i])
		}
	}
}
