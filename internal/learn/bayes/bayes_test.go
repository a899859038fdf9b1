package bayes_test

import (
	"math"
	"math/rand/v2"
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

// pick returns some columns of a matrix.
func pick(x *learner.Matrix, columns ...int) *learner.Matrix {
	picked := &learner.Matrix{Offsets: []int32{0}, Columns: []int32{0}}
	for i, column := range columns {
		picked.Columns = append(picked.Columns, picked.Columns[i]+x.Columns[column+1]-x.Columns[column])
	}
	for row := range x.Rows() {
		indices, values := x.Row(row)
		for i, column := range columns {
			for entry, feature := range indices {
				if x.Columns[column] <= feature && feature < x.Columns[column+1] {
					picked.Indices = append(picked.Indices, feature-x.Columns[column]+picked.Columns[i])
					picked.Values = append(picked.Values, values[entry])
				}
			}
		}
		picked.Offsets = append(picked.Offsets, int32(len(picked.Indices)))
	}
	return picked
}

func on(p learner.Problem, columns ...int) learner.Problem {
	p.X = pick(p.X, columns...)
	return p
}

func TestScorerGivesTheBitsOfATrainedModel(t *testing.T) {
	for seed := range uint64(40) {
		r := rand.New(rand.NewPCG(seed, 2))
		l := []bayes.Learner{bayes.Multinomial(1), bayes.Bernoulli(0.3)}[seed%2]
		classes, rows := 2+r.IntN(9), 1+r.IntN(70)
		train, scored := learnertest.Random(seed, 60, 24, classes), learnertest.Random(seed+100, rows, 24, classes).X
		if seed%4 >= 2 {
			train = learnertest.Weighted(train)
		}
		train.X.Columns = []int32{0, 1, 6, 6, 7, 15, 17, 24}
		scored.Columns = train.X.Columns

		var all []*bayes.Term
		for column := range len(scored.Columns) - 1 {
			all = append(all, l.NewTerm(on(train, column), pick(scored, column)))
		}
		scorer := l.NewScorer(train, rows, []*bayes.Term{all[0], all[1], all[4]})
		for range 20 {
			var columns []int
			var terms []*bayes.Term
			for column, term := range all {
				if r.IntN(2) == 0 {
					columns, terms = append(columns, column), append(terms, term)
				}
			}
			want := slices.Repeat(train.Priors(), rows)
			if x := pick(scored, columns...); x.Features() > 0 {
				want = predict(t, l, on(train, columns...), x)
			}
			planes, finite := scorer.Probabilities(terms)
			for i, p := range want {
				if got := planes[i%classes*rows+i/classes]; !finite || got != p {
					t.Fatalf("seed %d, columns %v, row %d: got %v, want %v", seed, columns, i/classes, got, p)
				}
			}
		}
	}
}
