package learn

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/tandem-fs/tandem/internal/learn/condensed"
	"github.com/tandem-fs/tandem/internal/learn/learnertest"
	"github.com/tandem-fs/tandem/internal/learn/linear"
	"github.com/tandem-fs/tandem/learner"
)

// An objective is what a batch learner minimises, stated apart from its solver.
type objective struct {
	// slope is the derivative of one row's loss by a class's score, for a weight of 1.
	slope func(c float64, scores []float64, class, label int) float64
	// violation is 0 for a weight that is optimal, given the loss's slope along it.
	violation func(weight, slope float64, intercept bool) float64
}

var objectives = map[string]objective{
	"l2r-lr-dual": {
		func(c float64, scores []float64, class, label int) float64 {
			y := side(class, label)
			return -c * y / (1 + math.Exp(y*scores[class]))
		},
		func(weight, slope float64, _ bool) float64 { return math.Abs(weight + slope) },
	},
	"l1r-l2loss-svc": {
		func(c float64, scores []float64, class, label int) float64 {
			y := side(class, label)
			return -2 * c * y * max(0, 1-y*scores[class])
		},
		func(weight, slope float64, _ bool) float64 { return l1Violation(weight, slope) },
	},
	"maxent": {
		func(c float64, scores []float64, class, label int) float64 {
			sum := 0.0
			for _, score := range scores {
				sum += math.Exp(score - scores[class])
			}
			return (1/sum - max(0, side(class, label))) / c
		},
		func(weight, slope float64, intercept bool) float64 {
			if intercept {
				return math.Abs(slope)
			}
			return l1Violation(weight, slope)
		},
	},
}

func side(class, label int) float64 {
	if class == label {
		return 1
	}
	return -1
}

func l1Violation(weight, slope float64) float64 {
	if weight == 0 {
		return max(0, math.Abs(slope)-1)
	}
	return math.Abs(slope + math.Copysign(1, weight))
}

// gradient returns the loss's slopes, laid out as the model's weights are.
func (o objective) gradient(m *linear.Model, p learner.Problem, c float64) []float64 {
	slopes, scores := make([]float64, len(m.Weights)), make([]float64, m.Stride)
	for row, label := range p.Labels {
		m.Scores(scores, p.X, row)
		indices, values := p.X.Row(row)
		for class := range p.Classes {
			slope := p.Weight(row) * o.slope(c, scores[:p.Classes], class, int(label))
			slopes[m.Features*m.Stride+class] += slope
			for i, feature := range indices {
				slopes[int(feature)*m.Stride+class] += slope * values[i]
			}
		}
	}
	return slopes
}

func fitLinear(t *testing.T, typ string, params map[string]any, p learner.Problem) *linear.Model {
	t.Helper()
	m, err := mustBuild(t, typ, params).Fit(t.Context(), p)
	if err != nil {
		t.Fatal(err)
	}
	return m.(*linear.Model)
}

func tightly(c float64, intercept bool) map[string]any {
	return map[string]any{"c": c, "intercept": intercept, "tolerance": 1e-8, "max_passes": 100_000}
}

func optimumProblems() []learnertest.Case {
	repeated, signed := learnertest.Random(1, 400, 4, 4), learnertest.Scaled(learnertest.Random(2, 80, 9, 3), 3)
	for i := range repeated.X.Values {
		repeated.X.Values[i] = 1
	}
	for i := 0; i < len(signed.X.Values); i += 3 {
		signed.X.Values[i] *= -1
	}
	return []learnertest.Case{
		{Name: "two classes", Problem: learnertest.Random(3, 70, 8, 2)},
		{Name: "eleven classes", Problem: learnertest.Weighted(learnertest.Random(4, 130, 25, 11))},
		{Name: "repeated and empty rows", Problem: learnertest.Weighted(repeated)},
		{Name: "negative values", Problem: signed},
		{Name: "rare features", Problem: learnertest.Random(5, 18, 60, 6)},
	}
}

func TestBatchLearnersReachTheirOptimum(t *testing.T) {
	for typ, o := range objectives {
		for _, p := range optimumProblems() {
			for c, intercept := range map[float64]bool{0.5: true, 2: false} {
				m := fitLinear(t, typ, tightly(c, intercept), p.Problem)
				worst := 0.0
				for i, slope := range o.gradient(m, p.Problem, c) {
					isIntercept := i/m.Stride == m.Features
					if isIntercept && !intercept {
						worst = max(worst, math.Abs(m.Weights[i]))
					} else if i%m.Stride < m.Classes {
						worst = max(worst, o.violation(m.Weights[i], slope, isIntercept))
					}
				}
				if !m.Converged() || !(worst < 1e-4) {
					t.Errorf("%s on %s, c = %v: converged %t, with a violation of %g", typ, p.Name, c, m.Converged(), worst)
				}
			}
		}
	}
}

func TestBatchLearnersSayWhenPassesRunOut(t *testing.T) {
	p := learnertest.Random(1, 90, 20, 6)
	for typ := range objectives {
		if !fitLinear(t, typ, nil, p).Converged() || fitLinear(t, typ, map[string]any{"max_passes": 2}, p).Converged() {
			t.Errorf("%s must converge with its defaults, and not in two passes", typ)
		}
	}
}

func TestBatchLearnersIgnoreAbsentClasses(t *testing.T) {
	for typ := range objectives {
		for _, classes := range []int{2, 3} {
			dense := learnertest.Random(1, 60, 9, classes)
			spread := dense
			spread.Classes, spread.Labels = 5*classes, slices.Clone(dense.Labels)
			for row := range spread.Labels {
				spread.Labels[row] = 5*spread.Labels[row] + 1
			}
			want, got := fitLinear(t, typ, nil, dense), fitLinear(t, typ, nil, spread)
			for j := range want.Features + 1 {
				for class, weight := range want.Feature(j)[:classes] {
					if other := got.Feature(j)[5*class+1]; other != weight {
						t.Fatalf("%s: class %d weighs feature %d by %v, but by %v among absent classes", typ, class, j, weight, other)
					}
				}
			}
		}
	}
}

func TestBatchLearnersStopEarly(t *testing.T) {
	p := learnertest.Random(1, 30, 9, 3)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for typ := range objectives {
		l := mustBuild(t, typ, nil)
		if _, err := l.Fit(cancelled, p); !errors.Is(err, context.Canceled) {
			t.Errorf("%s, cancelled: %v", typ, err)
		}
		if _, err := l.Fit(t.Context(), learnertest.Scaled(p, 1e200)); !errors.Is(err, condensed.ErrTooLarge) {
			t.Errorf("%s, on values whose squares overflow: %v", typ, err)
		}
	}
}
