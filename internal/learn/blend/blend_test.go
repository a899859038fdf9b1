package blend

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tandem-fs/tandem/internal/learn/learnertest"
	"github.com/tandem-fs/tandem/learner"
)

// A formula gives a row's target, and may change the row.
type formula func(x []float64, noise float64) float64

// table draws rows of normal numbers.
func table(seed uint64, rows, features int, target formula) learner.Problem {
	random := rand.New(rand.NewPCG(seed, 0))
	p := learner.Problem{Labels: make([]int32, rows), Classes: 1, Seed: seed}
	cells := make([][]float64, rows)
	for row := range cells {
		for range features {
			cells[row] = append(cells[row], random.NormFloat64())
		}
		p.Targets = append(p.Targets, target(cells[row], random.NormFloat64()))
	}
	p.X = learnertest.Matrix(cells...)
	return p
}

func fit(t testing.TB, p learner.Problem) *model {
	t.Helper()
	m, err := Learner{}.Fit(t.Context(), p)
	if err != nil {
		t.Fatal(err)
	}
	return m.(*model)
}

func predict(t *testing.T, m *model, x *learner.Matrix) []float64 {
	t.Helper()
	got := make([]float64, x.Rows()*len(m.priors))
	if err := m.Probabilities(got, x); err != nil {
		t.Fatal(err)
	}
	return got
}

func rSquared(t *testing.T, m *model, unseen learner.Problem) float64 {
	t.Helper()
	var missed, spread float64
	mean := unseen.Priors()[0]
	for row, got := range predict(t, m, unseen.X) {
		want := unseen.Targets[row]
		missed += (got - want) * (got - want)
		spread += (mean - want) * (mean - want)
	}
	return 1 - missed/spread
}

func step(x float64) float64 { return math.Copysign(1, x) }

func TestEachShapeOfTableIsLearned(t *testing.T) {
	const none = -1
	for _, c := range []struct {
		name           string
		rows, features int
		target         formula
		least          float64
		// idle is a member that must get next to no weight.
		idle int
	}{
		{"a line", 200, 8, func(x []float64, e float64) float64 { return x[0] - x[1] + x[2] + e/10 }, 0.99, treesMember},
		{"a product", 300, 4, func(x []float64, e float64) float64 { return x[0]*x[1] + e/10 }, 0.95, linearMember},
		{"steps", 400, 8, func(x []float64, e float64) float64 { return step(x[0]) + step(x[1]) + e/10 }, 0.93, linearMember},
		{"three signs", 1200, 6, func(x []float64, e float64) float64 { return step(x[0]*x[1]*x[2]) + e/10 }, 0.6, none},
		{"a difference of nearly equal skewed columns", 150, 3, func(x []float64, e float64) float64 {
			level, difference := math.Exp(x[0]), x[1]
			x[0], x[1] = level, level+difference/1000
			return difference + e/10
		}, 0.95, treesMember},
		{"gaps that tell", 200, 3, func(x []float64, e float64) float64 {
			if x[2] > 0.5 {
				x[0], x[2] = math.NaN(), 0
				return 3 + x[1] + e/10
			}
			x[2] = 0
			return x[0] + x[1] + e/10
		}, 0.98, none},
		{"more rows than the sample", sampleRows + 4000, 2, func(x []float64, e float64) float64 {
			return math.Sin(2*x[0]) + step(x[1]) + e
		}, 0.55, linearMember},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := fit(t, table(1, c.rows, c.features, c.target))
			if got := rSquared(t, m, table(2, 1000, c.features, c.target)); !(got > c.least) {
				t.Errorf("R² is %v, want over %v", got, c.least)
			}
			if c.idle != none && m.weights[c.idle] > 0.05 {
				t.Errorf("the weights are %v", m.weights)
			}
		})
	}
}

func TestMembersShareWhenRowsCannotTellThemApart(t *testing.T) {
	m := fit(t, table(1, 40, 3, func(_ []float64, e float64) float64 { return e }))
	if slices.Min(m.weights[:]) < 0.2 {
		t.Errorf("the weights are %v", m.weights)
	}
}

func TestAFarRowGetsAPredictionNearTheTargets(t *testing.T) {
	p := table(1, 100, 2, func(x []float64, e float64) float64 { return x[0] + x[1] + e/10 })
	far := learnertest.Matrix([]float64{50, 50}, []float64{-1e308, 0}, []float64{1e308, math.NaN()})
	for _, got := range predict(t, fit(t, p), far) {
		if !(math.Abs(got) < 2*slices.Max(p.Targets)) {
			t.Errorf("it predicts %v for targets up to %v", got, slices.Max(p.Targets))
		}
	}
}

func TestCopiesWithinAUnitDoNotPassForSkill(t *testing.T) {
	const units, copies = 60, 8
	noise := func(_ []float64, e float64) float64 { return e }
	var rows []int32
	for row := range int32(units * copies) {
		rows = append(rows, row%units)
	}
	p, unseen := table(1, units, 5, noise).Select(rows), table(2, 500, 5, noise)
	fooled := rSquared(t, fit(t, p), unseen)
	p.Units = rows
	if got := rSquared(t, fit(t, p), unseen); !(got > -0.15 && fooled < -0.25) {
		t.Errorf("R² on noise is %v with units and %v without", got, fooled)
	}
}

func TestRowsOutsideTheSampleAreHeldOutWithTheirUnits(t *testing.T) {
	p := table(1, 2*sampleRows, 1, func(_ []float64, e float64) float64 { return e })
	for row := range p.Labels {
		p.Units = append(p.Units, int32(row/3))
	}
	for fold, held := range treeFolds(p, newValidation(p)) {
		rowsOf := map[int32]int{}
		for _, row := range held {
			rowsOf[p.Units[row]]++
		}
		for unit, rows := range rowsOf {
			if want := min(3, len(p.Labels)-3*int(unit)); rows != want {
				t.Fatalf("fold %d holds %d of the %d rows of unit %d", fold, rows, want, unit)
			}
		}
		if len(held) == 0 || len(held) > len(p.Labels)/4 {
			t.Errorf("fold %d holds %d of %d rows", fold, len(held), len(p.Labels))
		}
	}
}

func TestABagOfWordsStaysSparseAndHasNoKernel(t *testing.T) {
	p := learnertest.Random(1, 60, 1500, 6)
	p.X.Columns = []int32{0, 1500}
	m := fit(t, p)
	if got := len(m.scaler.apply(p.X).Values); got != len(p.X.Values) || m.members[kernelMember] != nil {
		t.Errorf("%d values became %d, and the weights are %v", len(p.X.Values), got, m.weights)
	}
}

func BenchmarkFit(b *testing.B) {
	for name, rows := range map[string]int{"200": 200, "2800": 2800, "200000": 200_000} {
		p := table(1, rows, 30, func(x []float64, e float64) float64 { return x[0] + x[1] + x[2]*x[3] + e })
		for row, target := range p.Targets {
			p.Labels[row] = int32(2+step(target-1)+step(target+1)) / 2
		}
		p.Targets = nil
		p.Classes = 3
		b.Run(name+" rows", func(b *testing.B) {
			for b.Loop() {
				fit(b, p)
			}
		})
	}
}
