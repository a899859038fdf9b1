package logistic

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tandem-fs/tandem/internal/learn/fast"
	"github.com/tandem-fs/tandem/internal/learn/fast/fasttest"
	"github.com/tandem-fs/tandem/internal/learn/learnertest"
	"github.com/tandem-fs/tandem/internal/learn/linear"
	"github.com/tandem-fs/tandem/internal/numeric/dense"
	"github.com/tandem-fs/tandem/learner"
)

func TestConformance(t *testing.T) {
	learnertest.Run(t, Learner{C: 1})
	if err := fasttest.Check(t.Context(), Learner{C: 1}); err != nil {
		t.Error(err)
	}
	if err := fasttest.CheckStandIn(t.Context(), Learner{C: 1}, false, 0.02); err != nil {
		t.Error(err)
	}
}

// steepestSlope returns the largest size of the objective's gradient at a model, computed plainly.
func steepestSlope(t *testing.T, m *linear.Model, p learner.Problem, c float64) (steepest float64) {
	probabilities := make([]float64, len(p.Labels)*p.Classes)
	if err := m.Probabilities(probabilities, p.X); err != nil {
		t.Fatal(err)
	}
	classes := slices.Compact(slices.Sorted(slices.Values(p.Labels)))
	if len(classes) == 2 {
		classes = classes[1:]
	}
	for _, class := range classes {
		gradient := make([]float64, m.Features+1)
		for j := range m.Features {
			gradient[j] = m.Feature(j)[class] / c
		}
		for row, label := range p.Labels {
			residual := probabilities[row*p.Classes+int(class)]
			if label == class {
				residual--
			}
			indices, values := p.X.Row(row)
			for i, j := range indices {
				gradient[j] += p.Weight(row) * residual * values[i]
			}
			gradient[m.Features] += p.Weight(row) * residual
		}
		steepest = max(steepest, largest(gradient))
	}
	return steepest
}

func (l Learner) mustConverge(t *testing.T, p learner.Problem, name string) {
	t.Helper()
	m, err := l.Fit(t.Context(), p)
	if err != nil {
		t.Fatal(err)
	}
	slope := steepestSlope(t, m.(*linear.Model), p, l.C)
	if !(slope < 1e-6*largest(p.X.Values)) || !learner.Converged(m) {
		t.Errorf("%s, %d classes: a slope of %g, converged %t", name, p.Classes, slope, learner.Converged(m))
	}
}

func TestFitReachesTheOptimum(t *testing.T) {
	for _, e := range examples() {
		p, _ := e.problem(e.all())
		e.mustConverge(t, p, e.name)
	}
}

func TestConvergesOnColumnsAndWeightsOfAnySize(t *testing.T) {
	for seed := range uint64(300) {
		table := newTable(seed, []int{7, 40, 100}[seed%3], 0, 2+int(seed%4))
		random := table.random
		table.addNumbers(2+random.IntN(6), []float64{0, 5, 50}[random.IntN(3)])
		table.addAwkward()
		for _, column := range table.columns {
			dense.Affine(column[0], math.Pow10(random.IntN(9)-3), column[0], 0)
		}
		p, _ := table.problem(table.all())
		for range p.Labels {
			p.Weights = append(p.Weights, math.Exp(2*random.NormFloat64()))
		}
		Learner{C: math.Pow10(random.IntN(9) - 4)}.mustConverge(t, p, fmt.Sprint("seed ", seed))
	}
}

func TestShiftingAColumnChangesNothing(t *testing.T) {
	table := newTable(1, 200, 50, 3)
	table.addNumbers(3, 2)
	want := table.fit(t, Learner{C: 1}, table.all())
	shift(table.columns[1][0], 1e9)
	if gap := largestGap(table.fit(t, Learner{C: 1}, table.all()), want); !(gap < 1e-6) {
		t.Errorf("a probability moves by %g", gap)
	}
}

func TestRefusesValuesThatOverflow(t *testing.T) {
	for _, features := range []int{4, 600} {
		p := learnertest.Scaled(learnertest.Random(1, 20, features, 2), 1e200)
		if _, err := (Learner{C: 1}).Fit(t.Context(), p); !errors.Is(err, fast.ErrNotFinite) {
			t.Errorf("%d features: got %v", features, err)
		}
	}
}

func TestStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := (Learner{C: 1}).Fit(ctx, learnertest.Random(1, 20, 4, 2)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestBinaryDerivativesMatchTheirTwin(t *testing.T) {
	const guard = 77
	random := rand.New(rand.NewPCG(1, 0))
	edges := []float64{0, math.Copysign(0, -1), 299.9, -300, 1e9, math.Inf(-1), math.NaN()}
	same := func(a, b float64) bool { return a == b || math.IsNaN(a) && math.IsNaN(b) }
	for rows := range 70 {
		var scores, weights, targets []float64
		for row := range rows {
			scores = append(scores, random.NormFloat64()*float64(1+row))
			weights = append(weights, random.Float64())
			targets = append(targets, weights[row]*float64(random.IntN(2)))
		}
		copy(scores[rows/3:], edges)
		got, want := slices.Repeat([]float64{guard}, 2*rows+3), slices.Repeat([]float64{guard}, 2*rows+3)
		binaryDerivatives(got[1:], got[rows+2:], scores, weights, targets)
		binaryDerivativesPlain(want[1:], want[rows+2:], scores, weights, targets)
		if !slices.EqualFunc(got, want, same) {
			t.Fatalf("%d rows: got %v, want %v", rows, got, want)
		}
	}
}
