package online

import (
	"context"
	"errors"
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/tandem-fs/tandem/internal/learn/learnertest"
	"github.com/tandem-fs/tandem/internal/learn/linear"
	"github.com/tandem-fs/tandem/learner"
)

var rules = map[string]Rule{
	"averaged-hinge": AveragedHinge(1), "pa": PA(), "pa1": PA1(0.5), "pa2": PA2(0.5),
	"cw": CW(1), "scw1": SCW1(1, 0.5), "scw2": SCW2(1, 0.5), "arow": AROW(1), "loglinear-sgd": LogLinear(1),
}

func mustFit(t *testing.T, l Learner, p learner.Problem) *linear.Model {
	t.Helper()
	m, err := l.Fit(t.Context(), p)
	if err != nil {
		t.Fatal(err)
	}
	return m.(*linear.Model)
}

func mustStart(t *testing.T, l Learner, p learner.Problem) *trainer {
	t.Helper()
	tr := new(trainer)
	if err := tr.start(l, p, linear.NewPadded(p, blockLanes)); err != nil {
		t.Fatal(err)
	}
	return tr
}

func within(tolerance float64) func(a, b float64) bool {
	return func(a, b float64) bool { return math.Abs(a-b) <= tolerance }
}

func TestScoresAfterFourRows(t *testing.T) {
	p := learner.Problem{
		X:      learnertest.Matrix([]float64{1, 2, 0}, []float64{0, 1, 1}, []float64{1, 0, 1}, []float64{1, 1, 0}),
		Labels: []int32{0, 1, 2, 0}, Classes: 3,
	}
	for name, want := range map[string][]float64{
		"averaged-hinge": {0.702441, -0.991117, 0.288675},
		"pa":             {-0.228125, 0, 0.228125},
		"pa1":            {0, -0.25, 0.25},
		"pa2":            {-0.113426, -0.064815, 0.178241},
		"cw":             {-0.490875, -0.000193, 0.518698},
		"scw1":           {-0.224141, -0.262847, 0.504762},
		"scw2":           {-0.275097, -0.150390, 0.437966},
		"arow":           {-0.348063, 0.066550, 0.266315},
		"loglinear-sgd":  {-0.691480, 0.253968, 0.437512},
	} {
		m := mustFit(t, Learner{Rule: rules[name], Schedule: Schedule{Epochs: 1}}, p)
		got := make([]float64, m.Stride)
		m.Scores(got, learnertest.Matrix([]float64{1, 2, 3}), 0)
		if !slices.EqualFunc(got[:3], want, within(1e-6)) {
			t.Errorf("%s scores %v, want %v", name, got[:3], want)
		}
	}
}

func TestKernelMatchesItsTwin(t *testing.T) {
	sameBits := func(a, b float64) bool { return math.Float64bits(a) == math.Float64bits(b) }
	for name, rule := range rules {
		for seed, classes := range []int{2, 3, 4, 5, 7, 8, 9, 16, 17, 50} {
			p := learnertest.Random(uint64(seed), 120, 25, classes)
			problems := []learner.Problem{
				p, learnertest.Weighted(p), learnertest.Scaled(p, -40), learnertest.Random(1, 300, 2, classes),
			}
			for i, p := range problems {
				l := Learner{Rule: rule, Schedule: Schedule{Epochs: 3, Intercept: (seed+i)%2 == 0}}
				fast, plain := mustStart(t, l, p), mustStart(t, l, p)
				for range l.Epochs {
					fast.visit(fast.rows)
					plain.visitPlain(plain.rows)
				}
				if !slices.EqualFunc(fast.weights, plain.weights, sameBits) ||
					!slices.EqualFunc(fast.auxiliary, plain.auxiliary, sameBits) {
					t.Errorf("%s differs on problem %d with %d classes", name, i, classes)
				}
			}
		}
	}
}

func TestEachStepMeetsItsConstraint(t *testing.T) {
	const phi, r = 1.3, 2.5
	p := learnertest.Random(1, 60, 15, 5)
	for name, c := range map[string]struct {
		rule Rule
		// wanted returns the margin after a step, from the margin and variance before it.
		wanted func(m, v, after float64) float64
	}{
		"pa":   {PA(), func(m, _, _ float64) float64 { return max(m, 1) }},
		"arow": {AROW(r), func(m, v, _ float64) float64 { return max(m, 1-(1-m)*r/(v+r)) }},
		"cw": {CW(phi), func(m, v, after float64) float64 {
			if m >= phi*math.Sqrt(v) {
				return m
			}
			// The full covariance would now give v − βv², which solves this quadratic.
			a := (after - m) * phi
			return phi * (math.Sqrt(a*a+4*v) - a) / 2
		}},
	} {
		tr := mustStart(t, Learner{Rule: c.rule, Schedule: Schedule{Epochs: 1, Intercept: true}}, p)
		for i := range tr.rows {
			row, before, v := &tr.rows[i], slices.Clone(tr.auxiliary), 0.0
			tr.score(row)
			rival := tr.rival(int(row.label))
			margin := tr.scores[row.label] - tr.scores[rival]
			if before != nil {
				v = tr.variance(row, rival)
			}
			tr.visit(tr.rows[i : i+1])
			tr.score(row)
			after := tr.scores[row.label] - tr.scores[rival]
			if want := c.wanted(margin, v, after); math.Abs(after-want) > 1e-12 {
				t.Fatalf("%s leaves row %d a margin of %v, want %v", name, i, after, want)
			}
			if !slices.EqualFunc(tr.auxiliary, before, func(now, was float64) bool { return now > 0 && now <= was }) {
				t.Fatalf("%s: a variance grew or vanished at row %d", name, i)
			}
		}
	}
}

func TestInterceptIsAConstantFeature(t *testing.T) {
	labels := []int32{0, 1, 2, 0}
	bare := learnertest.Matrix([]float64{1, 2}, []float64{0, 0}, []float64{3, 0}, []float64{1, 1})
	padded := learnertest.Matrix([]float64{1, 2, 1}, []float64{0, 0, 1}, []float64{3, 0, 1}, []float64{1, 1, 1})
	for name, rule := range rules {
		p := learner.Problem{X: bare, Labels: labels, Classes: 3}
		with := mustFit(t, Learner{Rule: rule, Schedule: Schedule{3, true, true}}, p)
		p.X = padded
		without := mustFit(t, Learner{Rule: rule, Schedule: Schedule{3, false, true}}, p)
		if !slices.EqualFunc(with.Weights, without.Weights[:len(with.Weights)], within(1e-12)) {
			t.Errorf("%s: %v with an intercept, %v with a constant", name, with.Weights, without.Weights)
		}
	}
}

func TestWeightMultipliesTheCost(t *testing.T) {
	p := learnertest.Random(1, 50, 12, 4)
	heavy := p
	heavy.Weights = slices.Repeat([]float64{4}, 50)
	for name, rule := range map[string]Rule{
		"averaged-hinge": AveragedHinge(4), "pa": PA(), "pa1": PA1(2), "pa2": PA2(2),
		"cw": CW(1), "scw1": SCW1(1, 2), "scw2": SCW2(1, 2), "arow": AROW(0.25), "loglinear-sgd": LogLinear(4),
	} {
		schedule := Schedule{3, true, true}
		got := mustFit(t, Learner{Rule: rules[name], Schedule: schedule}, heavy)
		want := mustFit(t, Learner{Rule: rule, Schedule: schedule}, p)
		if !slices.Equal(got.Weights, want.Weights) {
			t.Errorf("%s: rows of weight 4 differ from four times the cost", name)
		}
	}
}

func TestConformanceWithoutIntercept(t *testing.T) {
	for name, rule := range rules {
		t.Run(name, func(t *testing.T) { learnertest.Run(t, Learner{Rule: rule, Schedule: Schedule{5, false, true}}) })
	}
}

func TestFitFails(t *testing.T) {
	p, schedule := learnertest.Random(1, 30, 6, 3), Schedule{3, true, true}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, c := range []struct {
		ctx     context.Context
		rule    Rule
		problem learner.Problem
		want    error
	}{
		{cancelled, PA(), p, context.Canceled},
		{t.Context(), PA(), learnertest.Scaled(p, 1e60), errTooLarge},
		{t.Context(), AveragedHinge(1e308), learnertest.Scaled(p, 1e9), errOverflow},
		{t.Context(), LogLinear(1e308), learnertest.Scaled(p, 1e9), errOverflow},
	} {
		if _, err := (Learner{Rule: c.rule, Schedule: schedule}).Fit(c.ctx, c.problem); !errors.Is(err, c.want) {
			t.Errorf("got %v, want %v", err, c.want)
		}
	}
}

func BenchmarkFit(b *testing.B) {
	p := learnertest.Random(1, 4000, 60, 6)
	for _, name := range slices.Sorted(maps.Keys(rules)) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				m, err := Learner{Rule: rules[name], Schedule: Schedule{3, true, true}}.Fit(b.Context(), p)
				if err != nil {
					b.Fatal(err)
				}
				m.(learner.Recycler).Recycle()
			}
		})
	}
}
