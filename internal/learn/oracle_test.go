//go:build full

package learn

import (
	"math"
	"testing"

	"github.com/tandem-fs/tandem/internal/learn/learnertest"
	"github.com/tandem-fs/tandem/internal/learn/linear"
	"github.com/tandem-fs/tandem/internal/testkit/python"
	"github.com/tandem-fs/tandem/learner"
)

const oracleEpochs = 4

func askScikitLearn(t *testing.T, p learner.Problem) map[string][]float64 {
	rows := make([][]float64, len(p.Labels))
	for row := range rows {
		rows[row] = make([]float64, p.X.Features())
		indices, values := p.X.Row(row)
		for i, feature := range indices {
			rows[row][feature] = values[i]
		}
	}
	return python.Ask[map[string][]float64](t, map[string]any{"Rows": rows, "Labels": p.Labels, "Epochs": oracleEpochs}, "testdata/oracle.py")
}

// With two classes, scikit-learn's one weight vector is the difference of Tandem's two.
func TestAgreesWithScikitLearn(t *testing.T) {
	p := learnertest.Random(1, 80, 5, 2)
	answers := askScikitLearn(t, p)
	inOrder := map[string]any{"epochs": oracleEpochs, "shuffle": false}
	for _, c := range []struct {
		typ       string
		params    map[string]any
		tolerance float64
	}{
		{"averaged-hinge", merged(inOrder, map[string]any{"rate": 0.7}), 1e-12},
		{"pa", inOrder, 1e-12},
		{"pa1", merged(inOrder, map[string]any{"c": 0.1}), 1e-12},
		{"pa2", merged(inOrder, map[string]any{"c": 0.1}), 1e-12},
		{"loglinear-sgd", merged(inOrder, map[string]any{"rate": 0.3}), 1e-7},
		{"gaussian-nb", map[string]any{"smoothing": 0.01}, 1e-12},
	} {
		m, err := mustBuild(t, c.typ, c.params).Fit(t.Context(), p)
		if err != nil {
			t.Fatal(err)
		}
		for row, got := range decisions(t, m, p.X) {
			if want := answers[c.typ][row]; !(math.Abs(got-want) <= c.tolerance) {
				t.Errorf("%s gives row %d %v, and scikit-learn %v", c.typ, row, got, want)
				break
			}
		}
	}
}

// decisions returns s_1 − s_0 for each row if the model is linear, and otherwise p_1.
func decisions(t *testing.T, m learner.Model, x *learner.Matrix) []float64 {
	probabilities, out := make([]float64, 2*x.Rows()), make([]float64, x.Rows())
	if err := m.Probabilities(probabilities, x); err != nil {
		t.Fatal(err)
	}
	for row := range out {
		out[row] = probabilities[2*row+1]
		if m, ok := m.(*linear.Model); ok {
			scores := make([]float64, m.Stride)
			m.Scores(scores, x, row)
			out[row] = scores[1] - scores[0]
		}
	}
	return out
}
