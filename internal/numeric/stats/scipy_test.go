//go:build full

package stats

import (
	"fmt"
	"math"
	"testing"

	"github.com/tandem-fs/tandem/internal/numeric/metric"
	"github.com/tandem-fs/tandem/internal/testkit/python"
)

func TestAgreesWithSciPy(t *testing.T) {
	const rows = 400
	a, b, s := randomPredictions(1, rows, 3, 20), randomPredictions(2, rows, 3, 20), sampleOf(rows, rows)
	allDegrees, ts := []int{1, 2, 3, 10, 99, 999, 20000}, []float64{0, 0.01, 0.9, 1.7, 1.8, 2.5, 8, 30}
	x, y := a.Probabilities[:60], b.Probabilities[:60]
	type answers struct {
		Tails     [][]float64
		Bounds    []float64
		Pearson   float64
		Paired    map[string]float64
		Intervals map[string]Interval
	}
	want := python.Ask[answers](t, map[string]any{
		"A": a, "B": b, "Freedoms": allDegrees, "Ts": ts, "X": x, "Y": y,
	}, "testdata/reference.py")
	agree := func(what string, got, want, relative float64) {
		if !near(got, want, relative*math.Abs(want)) {
			t.Errorf("%s is %v, and SciPy's is %v", what, got, want)
		}
	}

	for i, degrees := range allDegrees {
		agree("the bound of t", studentQuantile(degrees), want.Bounds[i], 1e-9)
		for j, value := range ts {
			agree("the tail of t", studentTails(value, degrees), want.Tails[i][j], 1e-9)
		}
	}
	agree("Pearson's r", *Pearson(x, y), want.Pearson, 1e-9)
	ofA, ofB := estimates(s, a), estimates(s, b)
	for i, got := range s.Intervals(ofA) {
		name := pinned[i]
		if name == metric.MRR || name == metric.Accuracy || name == metric.LogLoss {
			agree("the paired p of "+name, Paired(ofA[i], ofB[i]), want.Paired[name], 1e-6)
		}
		// Each side draws its own resamples, which alone moves an end by some 2% of the width.
		ends := want.Intervals[name]
		off := max(math.Abs(got.Low-ends.Low), math.Abs(got.High-ends.High)) / (ends.High - ends.Low)
		t.Attr(name, fmt.Sprintf("%.1f", 100*off))
		if !(off <= 0.08) {
			t.Errorf("%s: %.4f, and SciPy's %.4f, are %.1f%% of the width apart", name, got, ends, 100*off)
		}
	}
}
