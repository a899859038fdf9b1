package stats

import (
	"crypto/sha256"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tandem-fs/tandem/internal/numeric/metric"
)

// randomPredictions scores rows somewhat better than chance, in steps coarse enough to tie.
// Its labels owe nothing to the seed.
func randomPredictions(seed uint64, rows, classes, steps int) *metric.Predictions {
	truth, random := rand.New(rand.NewPCG(0, 0)), rand.New(rand.NewPCG(seed, 1))
	labels, probabilities := make([]int32, rows), make([]float64, rows*classes)
	for r := range labels {
		labels[r] = int32(truth.IntN(classes))
		row, sum := probabilities[r*classes:][:classes], float64(steps/4)
		row[labels[r]] = sum
		for class := range row {
			votes := float64(1 + random.IntN(steps))
			row[class] += votes
			sum += votes
		}
		for class := range row {
			row[class] /= sum
		}
	}
	predictions := &metric.Predictions{Classes: classes}
	predictions.Add(metric.Truth{Labels: labels}, []metric.Posterior{metric.NewPosterior(probabilities, labels, classes)}, 0)
	return predictions
}

func sampleOf(rows, units int) *Sample {
	unitOf := make([]int32, rows)
	for row := range unitOf {
		unitOf[row] = int32(row % units)
	}
	return NewSample(unitOf, 0, 1)
}

func estimates(s *Sample, predictions *metric.Predictions) (all []Estimate) {
	for _, name := range pinned {
		m := metric.Named(name)
		all = append(all, Estimate{name, m.Of(predictions), s.Influence(m, predictions)})
	}
	return all
}

func near(x, y, tolerance float64) bool { return math.Abs(x-y) <= tolerance }

func TestARowHeldOutAgainAddsNothing(t *testing.T) {
	for _, rows := range []int{100, 1500} {
		once := randomPredictions(1, rows, 3, 20)
		thrice := &metric.Predictions{
			Classes: 3, Rows: slices.Repeat(once.Rows, 3), Probabilities: slices.Repeat(once.Probabilities, 3),
		}
		a, b := sampleOf(rows, rows), sampleOf(3*rows, rows)
		want := a.Intervals(estimates(a, once))
		for i, got := range b.Intervals(estimates(b, thrice)) {
			if !near(got.Low, want[i].Low, 1e-7) || !near(got.High, want[i].High, 1e-7) || got.Low >= got.High {
				t.Errorf("%s of %d rows: got %v, want %v", pinned[i], rows, got, want[i])
			}
		}
	}
}

func TestBlocksOfManyUnitsKeepTheWidth(t *testing.T) {
	const rows = 20000
	s := sampleOf(rows, rows)
	accuracy := estimates(s, randomPredictions(1, rows, 2, 20))[1]
	got := s.Intervals([]Estimate{accuracy})[0]
	want := 2 * normalQuantile * math.Sqrt(accuracy.Value*(1-accuracy.Value)/rows)
	if !near(got.High-got.Low, want, want/10) {
		t.Errorf("got %v, want a width of %v", got, want)
	}
}

func TestFewUnitsProveLittle(t *testing.T) {
	if sampleOf(9, 1) != nil || sampleOf(0, 1) != nil {
		t.Error("one unit, or none, makes a sample")
	}
	perfect := Estimate{metric.Accuracy, 1, make(Influence, 4)}
	hopeless := Estimate{metric.Accuracy, 0, make(Influence, 4)}
	got := sampleOf(4, 4).Intervals([]Estimate{perfect, hopeless})
	if !near(got[0].Low, 0.3976, 1e-4) || !near(got[1].High, 0.6024, 1e-4) {
		t.Errorf("got %v", got)
	}
	if p, same := Paired(perfect, hopeless), Paired(perfect, perfect); p != 0.125 || same != 1 {
		t.Errorf("got %v and %v", p, same)
	}
}

func TestHolm(t *testing.T) {
	got := fmt.Sprintf("%.3f", Holm([]float64{0.04, 0.6, 0.01, 0.035, 0.7}))
	if got != "[0.140 1.000 0.050 0.140 1.000]" {
		t.Errorf("got %s", got)
	}
}

func TestStability(t *testing.T) {
	for _, c := range []struct {
		counts []int
		trials int
		want   float64
	}{{[]int{3, 3, 0, 0}, 3, 1}, {[]int{1, 1}, 2, -1}, {[]int{3, 2, 1, 0, 0}, 3, 4.0 / 9}} {
		if got := *Stability(c.counts, c.trials); !near(got, c.want, 1e-15) {
			t.Errorf("%+v gives %v", c, got)
		}
	}
	if Stability([]int{2, 2}, 2) != nil || Stability([]int{0}, 2) != nil || Stability(nil, 2) != nil {
		t.Error("selections without a choice have an index")
	}
}

func TestCorrelationsAtTheirLimits(t *testing.T) {
	x := []float64{1, 2, 3, 4}
	if got := Pearson(x, []float64{9, 7, 5, 3}); *got != -1 {
		t.Errorf("got %v", *got)
	}
	if Pearson(x, []float64{0.1, 0.1, 0.1, 0.1}) != nil || Pearson(x[:2], x[:2]) != nil {
		t.Error("a constant, or two points, have a correlation")
	}
}

// A change of this digest changes every result.json: raise job.Numerics with it.
func TestTheBitsAreTheSameEverywhere(t *testing.T) {
	s := sampleOf(1200, 1100)
	a, b := estimates(s, randomPredictions(1, 1200, 4, 20)), estimates(s, randomPredictions(2, 1200, 4, 20))
	text := fmt.Append(nil, s.Intervals(a), Paired(a[0], b[0]), Paired(a[5], b[5]),
		*Pearson(a[0].Influence, b[0].Influence), Overlap(0, 7, 0.3))
	if got := fmt.Sprintf("%.8x", sha256.Sum256(text)); got != "2be2d83f4bc7a060" {
		t.Errorf("got %s, of %s", got, text)
	}
}

// BenchmarkIntervals sets the intervals of all six metrics beside scoring the predictions by them once.
func BenchmarkIntervals(b *testing.B) {
	for _, c := range [][2]int{{500, 6}, {200_000, 6}, {5000, 1000}} {
		predictions, name := randomPredictions(1, c[0], c[1], 1000), fmt.Sprintf("rows=%d/classes=%d/", c[0], c[1])
		var values [6]float64
		b.Run(name+"figures", func(b *testing.B) {
			for b.Loop() {
				for i, name := range pinned {
					values[i] = metric.Named(name).Of(predictions)
				}
			}
		})
		b.Run(name+"with-intervals", func(b *testing.B) {
			for b.Loop() {
				s := sampleOf(c[0], c[0])
				s.Intervals(estimates(s, predictions))
			}
		})
	}
}

// pinned has each kind of metric. They are named, so that a new one changes none of these tests.
var pinned = []string{
	metric.MRR, metric.Accuracy, metric.BalancedAccuracy, metric.MacroF1, metric.LogLoss, metric.ROCAUC,
}
