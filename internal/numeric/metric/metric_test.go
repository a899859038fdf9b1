package metric

import (
	"cmp"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/tandem-fs/tandem/internal/numeric/vote"
)

func predictionsOf(classes int, labels []int32, probabilities ...float64) *Predictions {
	c := &Predictions{Classes: classes}
	c.Add(Truth{Labels: labels}, []Posterior{NewPosterior(probabilities, labels, classes)}, 0)
	return c
}

func TestMetricsOnAWorkedExample(t *testing.T) {
	// The predictions are 0, 1, 1, 0 (a lost tie) and 2, at the ranks 1, 2, 1, 2 and 1. Class 3 never occurs.
	p := predictionsOf(4, []int32{0, 0, 1, 1, 2},
		0.7, 0.2, 0.1, 0,
		0.3, 0.5, 0.2, 0,
		0.1, 0.8, 0.1, 0,
		0.4, 0.4, 0.2, 0,
		0.3, 0.1, 0.6, 0)
	for name, want := range map[string]float64{
		MRR:                 4.0 / 5,
		Accuracy:            3.0 / 5,
		BalancedAccuracy:    (0.5 + 0.5 + 1) / 3,
		MacroF1:             (0.5 + 0.5 + 1) / 3,
		LogLoss:             -math.Log(0.7*0.3*0.8*0.4*0.6) / 5,
		ROCAUC:              (4.5/6 + 5.0/6 + 1) / 3,
		"brier":             (0.14 + 0.78 + 0.06 + 0.56 + 0.26) / 5,
		"f1":                (0.5 + 0.5 + 1) / 3,
		"mcc":               (3*5 - 9.0) / (25 - 9),
		"average-precision": ((1+2.0/4)/2 + (1+2.0/3)/2 + 1) / 3,
	} {
		if got := Named(name).Of(p); math.Abs(got-want) > 1e-7 {
			t.Errorf("%s is %v, want %v", name, got, want)
		}
	}
	if got := Named(ROCAUC).WithPositive(new(0)).Of(p); math.Abs(got-4.5/6) > 1e-7 {
		t.Errorf("the area of class 0 is %v", got)
	}
}

func TestMetricsOfARowThatWasRuledOut(t *testing.T) {
	p := predictionsOf(2, []int32{0}, 0, 1)
	if loss := Named(LogLoss); loss.Points(p) <= 0 || math.Abs(loss.Of(p)-15*math.Ln10) > 1e-6 {
		t.Errorf("the log loss is %v", loss.Of(p))
	}
	if got := Named(ROCAUC).Of(p); got != 0.5 {
		t.Errorf("the area of one class alone is %v", got)
	}
}

func TestThePlainSweepAgreesWithTheVote(t *testing.T) {
	for seed := range uint64(20) {
		r := rand.New(rand.NewPCG(seed, 0))
		classes, labels := 2+r.IntN(5), make([]int32, 1+r.IntN(30))
		for row := range labels {
			labels[row] = r.Int32N(int32(classes))
		}
		var views [2]Posterior
		for i := range views {
			probabilities := make([]float64, len(labels)*classes)
			for j := range probabilities {
				probabilities[j] = float64(r.IntN(8)) / 8
			}
			views[i] = NewPosterior(probabilities, labels, classes)
		}
		m := Named(Names()[seed%2])
		points := m.RankPoints(classes)
		wantScore, wantAlpha := points.Sum(len(labels)).Reference(views[0].margins, views[1].margins)
		if score, alpha := m.Sweep(&Predictions{Classes: classes}, Truth{Labels: labels}, views[0], views[1]); score != wantScore || alpha != wantAlpha {
			t.Fatalf("seed %d: got %d at %d, want %d at %d", seed, score, alpha, wantScore, wantAlpha)
		}
	}
}

func randomPredictions(r *rand.Rand, rows, classes int) *Predictions {
	labels := make([]int32, rows)
	for row := range labels {
		labels[row] = r.Int32N(int32(classes))
	}
	probabilities := make([]float64, rows*classes)
	for row := range rows {
		for range 4 { // few values, so that many tie
			probabilities[row*classes+r.IntN(classes)] += 0.25
		}
	}
	return predictionsOf(classes, labels, probabilities...)
}

// This is the conformance suite of the table: a new entry meets it without a test of its own.
func TestEveryDefinitionKeepsItsPromises(t *testing.T) {
	shapes := []struct{ rows, blocks, classes int }{{2, 2, 2}, {40, 40, 2}, {60, 7, 3}, {30, 11, 25}, {300, 250, 3}}
	var all []Metric
	for _, name := range Names() {
		all = append(all, Named(name), Named(name).WithPositive(new(0)))
	}
	for _, m := range all {
		ways := 0
		for _, set := range []bool{m.ByRank != nil, m.ByRow != nil, m.Overall != nil} {
			if set {
				ways++
			}
		}
		if ways != 1 || m.Title == "" || Named(m.Name).Definition != m.Definition {
			t.Fatalf("%s needs a title, a name of its own and exactly one of ByRank, ByRow and Overall", m.Name)
		}
		if span := cmp.Or(m.Ceiling, m.High-m.Low); !(span*vote.Unit*1e8 < math.MaxInt64) || m.ByRank != nil && m.Low != 0 {
			t.Errorf("the points of %s may overflow, or do not start at 0", m.Name)
		}
		for seed, shape := range shapes {
			p := randomPredictions(rand.New(rand.NewPCG(uint64(seed), 0)), shape.rows, shape.classes)
			if m.Target == Numbers {
				p = randomNumbers(rand.New(rand.NewPCG(uint64(seed), 0)), shape.rows)
			}
			for row := range p.Rows {
				p.Rows[row].Stratum = int32(row / 4 % (1 + seed))
			}
			if value := m.Of(p); !(value >= m.Least() && value <= m.High) || m.IsLoss() && value >= m.Ceiling {
				t.Errorf("%+v: %s is %v, outside its bounds", shape, m.Name, value)
			}
			blocks := Blocks{Count: shape.blocks}
			for row := range shape.rows {
				blocks.Of = append(blocks.Of, int32(row%shape.blocks))
			}
			want := m.rescoreWithoutEach(p, blocks)
			for block, got := range m.WithoutEach(p, blocks) {
				if !(math.Abs(got-want[block]) <= 1e-8) {
					t.Fatalf("%+v: %s without block %d is %v, want %v", shape, m.Name, block, got, want[block])
				}
			}
		}
	}
}

func TestATieGoesToTheFirstNameOrAgainstTheModel(t *testing.T) {
	labels := []int32{0, 1, 2, 1}
	view := NewPosterior([]float64{0.4, 0.4, 0.2, 0.4, 0.4, 0.2, 0.2, 0.4, 0.4, 0.2, 0.4, 0.4}, labels, 3)
	for byName, want := range map[bool][]Row{
		true:  {{Label: 0, Predicted: 0}, {Label: 1, Predicted: 0, Ahead: 1}, {Label: 2, Predicted: 1, Ahead: 1}, {Label: 1, Predicted: 1}},
		false: {{Label: 0, Predicted: 1, Ahead: 1}, {Label: 1, Predicted: 0, Ahead: 1}, {Label: 2, Predicted: 1, Ahead: 1}, {Label: 1, Predicted: 2, Ahead: 1}},
	} {
		p := &Predictions{Classes: 3, TiesByName: byName}
		p.Add(Truth{Labels: labels}, []Posterior{view}, 0)
		for i, row := range want {
			row.Tied = true
			if p.Rows[i] != row {
				t.Errorf("by name %v: row %d is %+v, want %+v", byName, i, p.Rows[i], row)
			}
		}
	}
}

func TestTheAreaComparesRowsOfOneFold(t *testing.T) {
	area := func(folds [][]int32, ofSecondClass ...float64) float64 {
		var truth Truth
		for i, labels := range folds {
			truth.AddFold(labels, nil, int32(i+1))
		}
		var probabilities []float64
		for _, x := range ofSecondClass {
			probabilities = append(probabilities, 1-x, x)
		}
		p := &Predictions{Classes: 2}
		p.Add(truth, []Posterior{NewPosterior(probabilities, truth.Labels, 2)}, 0)
		return Named(ROCAUC).Of(p)
	}
	sites := [][]int32{{0, 0, 0, 1}, {0, 1, 1, 1}}
	if got := area(sites, 0.75, 0.75, 0.75, 0.75, 0.25, 0.25, 0.25, 0.25); got != 0.5 {
		t.Errorf("the other site's class shares get %v", got)
	}
	if got := area(sites, 0.7, 0.7, 0.7, 0.8, 0.2, 0.3, 0.3, 0.3); got != 1 {
		t.Errorf("a perfect order within each site gets %v", got)
	}
	if got := area([][]int32{{0}, {1}, {0}, {1}}, 0.1, 0.4, 0.5, 0.9); got != 0.75 {
		t.Errorf("folds of one row each get %v", got)
	}
}

func TestAMetricBelowZeroStillEarnsPoints(t *testing.T) {
	m := Metric{Definition: &Definition{Low: -1, High: 1, Overall: func(*Predictions, *int) float64 { return -0.5 }}}
	p := predictionsOf(2, []int32{0, 1}, 1, 0, 1, 0)
	if m.Points(p) != vote.Unit || m.Of(p) != -0.5 {
		t.Errorf("it earns %d points, which read as %v", m.Points(p), m.Of(p))
	}
}

func numbersOf(targets []float64, predicted ...float64) *Predictions {
	truth := Truth{Labels: make([]int32, len(targets)), Targets: targets}
	p := &Predictions{Classes: 1}
	p.Add(truth, []Posterior{NewPosterior(predicted, truth.Labels, 1)}, 0)
	return p
}

func randomNumbers(r *rand.Rand, rows int) *Predictions {
	targets, predicted := make([]float64, rows), make([]float64, rows)
	for row := range rows {
		targets[row] = 1000 + r.NormFloat64()
		predicted[row] = targets[row] + r.NormFloat64()/2
	}
	return numbersOf(targets, predicted...)
}

func TestErrorsAreAsFineInAnyUnit(t *testing.T) {
	for _, size := range []float64{1e-12, 1, 1e12} {
		p := numbersOf([]float64{size, 2 * size, 3 * size, 6 * size}, 2*size, 2*size, 3*size, 3*size)
		for name, want := range map[string]float64{RMSE: math.Sqrt(2.5) * size, MAE: size, R2: 1 - 10.0/14} {
			m := Named(name)
			m.Unit = UnitOf(p.Targets)
			if got := m.Of(p); math.Abs(got/want-1) > 1e-7 {
				t.Errorf("%s is %v, want %v", name, got, want)
			}
		}
	}
}

func TestAWildPredictionCountsInFull(t *testing.T) {
	targets := []float64{1, 2, 3, 6}
	p, blocks := numbersOf(targets, 1, 2, 4, 6+1e6), Blocks{Count: 4, Of: []int32{0, 1, 2, 3}}
	for name, want := range map[string]float64{RMSE: 5e5, MAE: (1e6 + 1) / 4, R2: 1 - 1e12/14} {
		m := Named(name)
		m.Unit = UnitOf(targets)
		if got := m.Of(p); math.Abs(got/want-1) > 1e-7 || got < m.Least() {
			t.Errorf("%s is %v, want %v", name, got, want)
		}
		rescored := m.rescoreWithoutEach(p, blocks)
		for block, got := range m.WithoutEach(p, blocks) {
			if !(math.Abs(got/rescored[block]-1) < 1e-7) {
				t.Errorf("%s without block %d is %v, want %v", name, block, got, rescored[block])
			}
		}
		if got := m.Of(numbersOf(targets, 1, 2, 3, math.MaxFloat64)); !(math.Abs(got*got) < math.MaxFloat64) {
			t.Errorf("%s is %v, whose square overflows", name, got)
		}
	}
}

// WithPositive returns the metric with a positive class, which may be nil.
func (m Metric) WithPositive(class *int) Metric {
	m.Positive = class
	return m
}
