package linear

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/tandem-fs/tandem/internal/learn/learnertest"
	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/learner"
)

// noisyModel gives each feature's own class the weight signal, and every weight noise below 1.
func noisyModel(p learner.Problem, signal float64) *Model {
	m, random := New(p), numeric.Random(1)
	for i := range m.Weights {
		m.Weights[i] = float64(random.Below(1999)-999) / 1000
	}
	for j := range m.Features {
		m.Feature(j)[j%m.Classes] += signal
	}
	return m
}

func probabilities(t *testing.T, m *Model, x *learner.Matrix) []float64 {
	t.Helper()
	dst := make([]float64, x.Rows()*m.Classes)
	if err := m.Probabilities(dst, x); err != nil {
		t.Fatal(err)
	}
	return dst
}

func near(a, b float64) bool { return math.Abs(a-b) < 1e-12 }

func TestScoresMatchTheirTwin(t *testing.T) {
	for classes := 1; classes <= 21; classes++ {
		p := learnertest.Random(1, 30, 8, classes)
		m := noisyModel(p, 0)
		got, want := make([]float64, 28*m.Stride+1), make([]float64, 28*m.Stride+1)
		m.Scores(got[:28*m.Stride], p.X, 2)
		scoresPlain(want, m.Weights, m.Intercepts(), p.X.Offsets[2:], p.X.Indices, p.X.Values)
		if !slices.Equal(got, want) {
			t.Errorf("the scores of %d classes differ", classes)
		}
	}
}

func TestLinks(t *testing.T) {
	p := learnertest.Random(1, 2*batchRows+3, 10, 5)
	p.Classes = 6
	for link, unnormalised := range map[Link]func(float64) float64{
		Softmax:  math.Exp,
		Sigmoids: func(s float64) float64 { return 1 / (1 + math.Exp(-s)) },
	} {
		m := noisyModel(p, 1)
		m.Link = link
		m.Intercepts()[5] = math.NaN()
		got, scores := probabilities(t, m, p.X), make([]float64, m.Stride)
		for row := range p.Labels {
			m.Scores(scores, p.X, row)
			want, sum := make([]float64, 6), 0.0
			for _, score := range scores[:5] {
				sum += unnormalised(score)
			}
			for class, score := range scores[:5] {
				want[class] = unnormalised(score) / sum
			}
			if !slices.EqualFunc(got[6*row:6*row+6], want, near) {
				t.Fatalf("link %d, row %d: %v, want %v", link, row, got[6*row:6*row+6], want)
			}
		}
	}
}

func TestCalibrateMinimisesTheSmoothedLoss(t *testing.T) {
	p := learnertest.Weighted(learnertest.Random(1, batchRows, 12, 4))
	for _, signal := range []float64{0.5, 2, 1000} {
		m := noisyModel(p, signal)
		loss := func(inverseTemperature float64) (sum float64) {
			m.inverseTemperature = inverseTemperature
			for i, probability := range probabilities(t, m, p.X) {
				target := labelSmoothing / 4
				if int(p.Labels[i/4]) == i%4 {
					target += 1 - labelSmoothing
				}
				sum -= p.Weights[i/4] * target * math.Log(probability)
			}
			return sum
		}
		m.Calibrate(p)
		if best := m.inverseTemperature; loss(best) > min(loss(0.95*best), loss(1.05*best)) {
			t.Errorf("signal %v: the inverse temperature %v is not the best", signal, best)
		}
	}
}

func TestCalibrateIgnoresTheSizeOfTheWeights(t *testing.T) {
	p := learnertest.Random(1, 1000, 12, 4)
	small, large := noisyModel(p, 2), noisyModel(p, 2)
	for i := range large.Weights {
		large.Weights[i] *= 1e9
	}
	small.Calibrate(p)
	large.Calibrate(p)
	if !slices.EqualFunc(probabilities(t, small, p.X), probabilities(t, large, p.X), near) {
		t.Error("the probabilities differ")
	}
}

func TestCalibrateFlattensAWrongModelButKeepsItsRanking(t *testing.T) {
	p := learnertest.Random(1, 100, 12, 4)
	m := noisyModel(p, -5)
	before := probabilities(t, m, p.X)
	m.Calibrate(p)
	after := probabilities(t, m, p.X)
	for i, probability := range after {
		first := i &^ 3
		if math.Abs(probability-0.25) > 0.01 || (probability > after[first]) != (before[i] > before[first]) {
			t.Fatalf("%v became %v", before[first:first+4], after[first:first+4])
		}
	}
}

func TestLoadRefusesWrongShapes(t *testing.T) {
	for name, vectors := range map[string][][]float64{
		"unknown link": {{7, 1}, {0, 0}, {1, 2}},
		"no classes":   {{0, 1}, {}, {1, 2}},
		"no weights":   {{0, 1}, {0, 0}, {}},
		"ragged":       {{0, 1}, {0, 0}, {1, 2, 3}},
		"short head":   {{0}, {0, 0}, {1, 2}},
	} {
		if _, err := (Loader{}).Load(numeric.Pack(vectors...)); !errors.Is(err, numeric.ErrDamagedWeights) {
			t.Errorf("%s: %v", name, err)
		}
	}
}
