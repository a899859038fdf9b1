package bayes_test

import (
	"math"
	"slices"
	"testing"

	"github.com/tandem-fs/tandem/internal/learn/bayes"
	"github.com/tandem-fs/tandem/internal/learn/learnertest"
	"github.com/tandem-fs/tandem/learner"
)

func predict(t *testing.T, l bayes.Learner, p learner.Problem, x *learner.Matrix) []float64 {
	t.Helper()
	probabilities, err := learnertest.Predict(t.Context(), l, p, x)
	if err != nil {
		t.Fatal(err)
	}
	return probabilities
}

func near(got, want []float64) bool {
	return slices.EqualFunc(got, want, func(x, y float64) bool { return math.Abs(x-y) <= 1e-11*y })
}

func TestWorkedExamples(t *testing.T) {
	// The third class has no row.
	train := learner.Problem{
		X: learnertest.Matrix([]float64{2, 0}, []float64{1, 1}, []float64{0, 3}), Labels: []int32{0, 0, 1}, Classes: 3,
	}
	for name, c := range map[string]struct {
		learner bayes.Learner
		weights []float64
		// joint is each class's prior times its likelihood of the row (2, 0).
		joint [2]float64
	}{
		"multinomial":          {bayes.Multinomial(1), nil, [2]float64{2.0 / 3 * 4 / 6 * 4 / 6, 1.0 / 3 * 1 / 5 * 1 / 5}},
		"multinomial, half":    {bayes.Multinomial(0.5), nil, [2]float64{2.0 / 3 * 3.5 / 5 * 3.5 / 5, 1.0 / 3 * 0.5 / 4 * 0.5 / 4}},
		"multinomial, weights": {bayes.Multinomial(1), []float64{3, 1, 0.5}, [2]float64{4 * 0.8 * 0.8, 0.5 / 3.5 / 3.5}},
		"Bernoulli":            {bayes.Bernoulli(1), nil, [2]float64{2.0 / 3 * 3 / 4 * 2 / 4, 1.0 / 3 * 1 / 3 * 1 / 3}},
		"Bernoulli, weights":   {bayes.Bernoulli(1), []float64{3, 1, 0.5}, [2]float64{4.0 * 5 / 6 * 4 / 6, 0.5 / 2.5 / 2.5}},
	} {
		train.Weights = c.weights
		sum := c.joint[0] + c.joint[1]
		want := []float64{c.joint[0] / sum, c.joint[1] / sum, 0}
		if got := predict(t, c.learner, train, learnertest.Matrix([]float64{2, 0})); !near(got, want) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func TestALoneMultinomialFeatureGivesEveryRowTheSameBits(t *testing.T) {
	train := learner.Problem{X: learnertest.Matrix([]float64{0.3}, []float64{7}, []float64{1e6}), Labels: []int32{0, 1, 1}, Classes: 2}
	got := predict(t, bayes.Multinomial(1), train, learnertest.Matrix([]float64{0}, []float64{0.1}, []float64{12345}))
	if !near(got[:2], train.Priors()) || !slices.Equal(got, slices.Repeat(got[:2], 3)) {
		t.Errorf("got %v, want the priors three times", got)
	}
}
