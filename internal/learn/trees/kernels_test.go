package trees

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// guarded returns n random numbers below 1, at an odd address and with more behind them that must not change.
func guarded(random *rand.Rand, n int) []float64 {
	x := make([]float64, n+1+lanes)
	for i := range x {
		x[i] = random.Float64()
	}
	return x[1 : n+1]
}

func withGuards[T any](x []T) []T { return slices.Clone(x[:cap(x)]) }

func TestGradientKernelsMatchTheirTwins(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for n := range 40 {
		p, wanted, w := guarded(random, n), guarded(random, n), guarded(random, n)
		g, h := guarded(random, n), guarded(random, n)
		wantG, wantH := withGuards(g), withGuards(h)
		var totals [2][lanes]float64
		deriveFrom(0, &totals, wantG[:n], wantH[:n], p, wanted, w, 1.5, 0.1)
		gTotal, hTotal := derive(g, h, p, wanted, w, 1.5, 0.1)
		if !slices.Equal(withGuards(g), wantG) || !slices.Equal(withGuards(h), wantH) {
			t.Fatalf("%d rows: the derivatives differ", n)
		}
		for i, got := range []float64{gTotal, hTotal} {
			if want := totals[i][0] + totals[i][1] + totals[i][2] + totals[i][3]; got != want {
				t.Fatalf("%d rows: total %d is %v, want %v", n, i, got, want)
			}
		}

		got, want := slices.Repeat([]sum{-7}, n+lanes), slices.Repeat([]sum{-7}, n+lanes)
		quantize(got[:n], g, h, 1e8, 1e7)
		quantizeFrom(0, want[:n], g, h, 1e8, 1e7)
		if !slices.Equal(got, want) {
			t.Fatalf("%d rows: quantized to %v, want %v", n, got, want)
		}
		histogram(got[:n]).subtract(want)
		clear(want[:n])
		if !slices.Equal(got, want) {
			t.Fatalf("%d cells less themselves are %v", n, got)
		}
	}
}

func TestScanMatchesItsTwin(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for trial := range 2000 {
		size := []int64{4, allUnits}[trial%2] // small sums tie, and large ones round
		cell := func(hessian int64) sum { return sum((random.Int64N(size)-size/2)<<32 + hessian) }
		total, least := cell(size), int32(1+random.Int64N(size/2))
		h := make(histogram, 60)
		for i := range h {
			h[i] = cell(random.Int64N(size + 1))
		}
		h = h[1 : 1+trial/2%50]
		mean := float32(float64(total.gradient()) / float64(size))
		if got, want := bestCell(h, total, least), scanFrom(0, -1, 0, h, mean, total.hessian(), least); got != want {
			t.Fatalf("trial %d: the best cell is %d, want %d", trial, got, want)
		}
	}
}
