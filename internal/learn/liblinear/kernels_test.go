package liblinear

import (
	"math"
	"slices"
	"testing"

	"github.com/tandem-fs/tandem/internal/learn/condensed"
	"github.com/tandem-fs/tandem/internal/learn/learnertest"
	"github.com/tandem-fs/tandem/learner"
)

// kernelProblems fill all eight lanes, which the plain passes would otherwise skip.
// The larger values saturate the sigmoid and make Newton steps fail.
func kernelProblems() (problems []learner.Problem) {
	for seed, size := range []float64{1, 7, 300, 1e20} {
		p := learnertest.Weighted(learnertest.Scaled(learnertest.Random(uint64(seed), 70, 30, lanes), size))
		for i := 0; i < len(p.X.Values); i += 5 {
			p.X.Values[i] *= -3
		}
		problems = append(problems, p)
	}
	return problems
}

func condense(t *testing.T, b *block, p learner.Problem) {
	t.Helper()
	if err := b.problem.Condense(p, condensed.Options{Cost: 2, Intercept: true}); err != nil {
		t.Fatal(err)
	}
	b.start(0, p.Seed)
}

func TestDualPassMatchesItsTwin(t *testing.T) {
	for _, p := range kernelProblems() {
		var fast, plain dual
		for _, d := range []*dual{&fast, &plain} {
			condense(t, &d.block, p)
			d.planVisits()
			d.solve(t.Context(), Settings{})
		}
		for pass := range 30 {
			if fast.pass() != plain.plainPass() || !slices.Equal(fast.weights, plain.weights) ||
				!slices.Equal(fast.variables, plain.variables) {
				t.Fatalf("seed %d: pass %d differs", p.Seed, pass)
			}
		}
	}
}

func TestPrimalKernelsMatchTheirTwins(t *testing.T) {
	for _, problem := range kernelProblems() {
		var fast, plain primal
		for _, p := range []*primal{&fast, &plain} {
			condense(t, &p.block, problem)
			p.columns.Transpose(&p.problem.Rows, len(p.weights))
			p.solve(t.Context(), Settings{})
			p.momentum = vector{0, 0.25, 0.5, 0.9, 0.99, 0, 0.7, 0.1}
			p.negligible = vector{0, 0, 1e-3, 0.1, 0, math.Inf(1), 0, 0}
			p.shrinkBelow = vector{1, 1, 0.9, 1, 1, math.Inf(1), 3, 1}
		}
		for pass := range 30 {
			fast.extrapolate()
			fast.pass()
			plain.plainExtrapolate()
			plain.plainPass()
			if fast.sumViolations != plain.sumViolations || fast.maxViolation != plain.maxViolation ||
				fast.objectiveChange != plain.objectiveChange || !slices.Equal(fast.active, plain.active) ||
				!slices.Equal(fast.weights, plain.weights) || !slices.Equal(fast.slacks, plain.slacks) {
				t.Fatalf("seed %d: pass %d differs", problem.Seed, pass)
			}
		}
	}
}

func TestSigmoid(t *testing.T) {
	for u := -699.0; u < 50; u += 0.013 {
		if got, want := sigmoid(u), 1/(1+math.Exp(-u)); math.Abs(got-want) > 1e-11*want {
			t.Fatalf("sigmoid(%v) = %v, want %v", u, got, want)
		}
	}
}
