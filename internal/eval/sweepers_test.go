package eval

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/tandem-fs/tandem/internal/numeric/metric"
)

func checkSweeper[T any](t *testing.T, s sweeper[T], m metric.Metric, truth metric.Truth, first, second []float64) {
	t.Helper()
	plain := newVoteSweeper(m, truth, len(first)/len(truth.Labels))
	want, wantAlpha := plain.sweep(plain.prepare(first), plain.prepare(second))
	a, b := s.prepare(first), s.prepare(second)
	if got, alpha := s.sweep(a, b); got != want || alpha != wantAlpha || s.bound(a, b) < want {
		t.Fatalf("%s: %d points at %d under a bound of %d, want %d at %d", m.Name, got, alpha, s.bound(a, b), want, wantAlpha)
	}
}

func TestSweepersOfNumbersMatchThePlainOne(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(values ...float64) float64 { return values[random.IntN(len(values))] }
	for range 600 {
		rows, offset, scale := 2+random.IntN(40), pick(0, 0, 1e6, 1e13), pick(1, 1e-9, 1e9)
		noise, apart := pick(0, 1e-9, 1, 1, 1e4), pick(0, 1e-9, 0.1, 1, 1, 1e200)
		truth := metric.Truth{Labels: make([]int32, rows)}
		var first, second []float64
		for row := range rows {
			truth.Targets = append(truth.Targets, scale*(offset+random.NormFloat64()))
			first = append(first, truth.Targets[row]+scale*noise*random.NormFloat64())
			second = append(second, first[row]+scale*apart*random.NormFloat64())
		}
		if random.IntN(2) == 0 {
			first, second = second, first
		}
		for _, m := range metric.For(metric.Numbers) {
			m.Unit = metric.UnitOf(truth.Targets)
			checkSweeper(t, newBlendSweeper(m, truth, 1), m, truth, first, second)
			if m.OfSquares != nil {
				checkSweeper(t, newSquaresSweeper(m, truth), m, truth, first, second)
			}
		}
	}
}

func TestBlendingProbabilitiesMatchesThePlainSweep(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var (
		truth metric.Truth
		views [2][]float64
	)
	for range 50 {
		truth.Labels = append(truth.Labels, random.Int32N(2))
		for i := range views {
			p := math.Round(10*random.Float64()) / 10
			views[i] = append(views[i], p, 1-p)
		}
	}
	for _, m := range metric.For(metric.Classes) {
		if !m.SumsRanks() && !readsClasses(m) {
			checkSweeper(t, newBlendSweeper(m, truth, 2), m, truth, views[0], views[1])
		}
	}
}
