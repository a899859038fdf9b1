package learnertest

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tandem-fs/tandem/learner"
)

// RunRegression is Run for a learner that predicts numbers.
func RunRegression(t *testing.T, l learner.Learner, except ...string) {
	t.Helper()
	runChecks(t, l, regressionSuite(), except)
}

func regressionSuite() []check {
	own := []check{{"learns", learnsNumbers}, {"follows weights", followsWeightsOfNumbers}}
	random := func(seed uint64, rows, features, _ int) learner.Problem { return Regression(seed, rows, features) }
	return slices.Concat(contractChecks(RegressionCases()), own, generator(random).checks())
}

// Regression returns a sparse problem of positive values whose target is linear in them, but for some noise.
func Regression(seed uint64, rows, features int) learner.Problem {
	return WithTargets(Random(seed, rows, features, 3))
}

// WithTargets turns a problem of classes into a regression on its matrix. All have the same coefficients.
func WithTargets(p learner.Problem) learner.Problem {
	random := rand.New(rand.NewPCG(p.Seed, 2))
	p.Classes = 1
	p.Labels = make([]int32, len(p.Labels))
	p.Targets = make([]float64, len(p.Labels))
	for row := range p.Targets {
		p.Targets[row] = random.Float64()/4 - 5
		indices, values := p.X.Row(row)
		for entry, feature := range indices {
			p.Targets[row] += float64(float64(2*(feature%3)-1) * values[entry])
		}
	}
	return p
}

// RegressionCases returns the problems that every learner of numbers must cope with.
func RegressionCases() []Case {
	small := func(targets []float64, rows ...[]float64) learner.Problem {
		return learner.Problem{X: Matrix(rows...), Labels: make([]int32, len(rows)), Classes: 1, Targets: targets}
	}
	return []Case{
		{"one row", small([]float64{-3}, []float64{1, 2})},
		{"constant target", small([]float64{7, 7}, []float64{1, 0}, []float64{2, 1})},
		{"one feature", small([]float64{0, 2, -1, 4}, []float64{1}, []float64{3}, []float64{-0.5}, []float64{4})},
		{"constant feature", small([]float64{0, 1, 5}, []float64{2}, []float64{2}, []float64{2})},
		{"equal features", small([]float64{0, 1, 5}, []float64{1, 1}, []float64{2, 2}, []float64{4, 4})},
		{"only empty rows", small([]float64{0, 1, 5}, []float64{0}, []float64{0}, []float64{0})},
		{"huge targets", small([]float64{1e30, -3e30, 5e30}, []float64{1}, []float64{0}, []float64{2})},
		{"tiny targets", small([]float64{1e-200, -3e-200, 5e-200}, []float64{1}, []float64{0}, []float64{2})},
		{"more rows than features", Regression(4, 41, 7)},
		{"more features than rows", Regression(5, 9, 40)},
		{"weighted rows", Weighted(Regression(7, 50, 12))},
		{"huge values", Scaled(Regression(8, 24, 6), 1e30)},
		{"tiny values", Scaled(Regression(9, 24, 6), 1e-200)},
	}
}

// CheckFinite returns an error if a prediction is infinite or NaN.
func CheckFinite(predictions []float64) error {
	for i, x := range predictions {
		if !(math.Abs(x) <= math.MaxFloat64) {
			return fmt.Errorf("prediction %d is %v", i, x)
		}
	}
	return nil
}

func learnsNumbers(ctx context.Context, l learner.Learner) error {
	unseen := Regression(2, 100, 6)
	got, err := Predict(ctx, l, Regression(1, 450, 6), unseen.X)
	if err != nil {
		return err
	}
	var missed, spread float64
	mean := unseen.Priors()[0]
	for row, target := range unseen.Targets {
		missed += math.Abs(got[row] - target)
		spread += math.Abs(mean - target)
	}
	if !(missed < spread/3) {
		return fmt.Errorf("the errors on 100 easy rows sum to %v, and those of their mean to %v", missed, spread)
	}
	return nil
}

// followsWeightsOfNumbers gives the targets 0 and 1 the same rows, so that weights alone can decide.
func followsWeightsOfNumbers(ctx context.Context, l learner.Learner) error {
	const rows = 200
	x := Matrix(slices.Repeat([][]float64{{1, 0}, {1, 0}, {0, 1}, {0, 1}}, rows/4)...)
	for heavy := range 2 {
		p := learner.Problem{X: x, Labels: make([]int32, rows), Classes: 1}
		p.Targets = slices.Repeat([]float64{0, 1}, rows/2)
		p.Weights = slices.Repeat([]float64{0.001, 1, 0.001}[1-heavy:3-heavy], rows/2)
		got, err := Predict(ctx, l, p, x)
		if err != nil {
			return err
		}
		if !(math.Abs(got[0]-float64(heavy)) < 0.1) {
			return fmt.Errorf("the target %d weighs 1000 times as much, but the prediction is %v", heavy, got[0])
		}
	}
	return nil
}
