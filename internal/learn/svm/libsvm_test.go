//go:build full

package svm

import (
	"math"
	"testing"

	"github.com/tandem-fs/tandem/internal/learn/learnertest"
	"github.com/tandem-fs/tandem/internal/testkit/python"
	"github.com/tandem-fs/tandem/learner"
)

// scikit-learn's SVC is LIBSVM.
const libsvmScript = `
import json, sys
import numpy as np
from sklearn.svm import SVC

case = json.load(sys.stdin)
gram, labels = np.array(case["gram"]) * case["unit"], np.array(case["labels"])
svc = SVC(kernel="precomputed", C=case["c"], tol=1e-7)
json.dump([svc.fit(gram, labels == k, case["weights"]).decision_function(gram).tolist() for k in case["classes"]], sys.stdout)
`

func TestAgreesWithLIBSVM(t *testing.T) {
	noisy := orderProblem(1, 200)
	for row := 0; row < len(noisy.Labels); row += 7 {
		noisy.Labels[row] ^= 1
	}
	for kernel, p := range map[Kernel]learner.Problem{
		graphLearner.Kernel:   noisy,
		Polynomial{Degree: 2}: learnertest.Weighted(learnertest.Random(1, 200, 6, 4)),
	} {
		l := Learner{Kernel: kernel, C: 2, Tolerance: 1e-7, MaxPasses: 10_000}
		gram, _ := NewGram(kernel, p.X)
		var rows [][]float32
		for i := range p.Labels {
			rows = append(rows, gram.Row(i))
		}
		classes := contested(p.Labels)
		want := python.Ask[[][]float64](t, map[string]any{"gram": rows, "unit": gram.unit, "labels": p.Labels, "weights": p.Weights, "c": l.C, "classes": classes}, "-c", libsvmScript)
		if len(want) != len(classes) {
			t.Fatalf("LIBSVM answered for %d classes, not %d", len(want), len(classes))
		}
		m, err := l.Fit(t.Context(), p)
		if err != nil {
			t.Fatal(err)
		}
		got, _ := m.(*model).decide(p.X)
		for class, decisions := range want {
			for row, decision := range decisions {
				if own := got.Values[row*p.Classes+class]; math.Abs(own-decision) > 1e-4 {
					t.Fatalf("%+v, class %d, row %d: got %v, LIBSVM %v", kernel, class, row, own, decision)
				}
			}
		}
	}
}
