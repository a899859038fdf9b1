package numeric

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func sameBits(x, y []float64) bool {
	return slices.EqualFunc(x, y, func(a, b float64) bool { return math.Float64bits(a) == math.Float64bits(b) })
}

func TestExpAndLogAreAccurate(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 50000 {
		x := -708 * math.Pow(r.Float64(), 4)
		if got, want := Exp(x), math.Exp(x); math.Abs(got-want) > 1e-14*want {
			t.Fatalf("Exp(%v) = %v, want %v", x, got, want)
		}
		y := math.Exp(700 * math.Pow(2*r.Float64()-1, 9))
		if got, want := Log(y), math.Log(y); math.Abs(got-want) > 1e-15*math.Abs(want) {
			t.Fatalf("Log(%v) = %v, want %v", y, got, want)
		}
	}
}

func TestExpAndLogAtTheirLimits(t *testing.T) {
	inf := math.Inf(1)
	got := []float64{Exp(0), Exp(-745), Exp(-745.5), Exp(-inf), Log(1), Log(0), Log(inf)}
	if want := []float64{1, 5e-324, 0, 0, 0, -inf, inf}; !sameBits(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if !math.IsNaN(Exp(math.NaN())) || !math.IsNaN(Log(-1)) {
		t.Error("a NaN was lost")
	}
}

func TestSumAddsInOrder(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for n := range 110 {
		terms := make([]Scaled, r.IntN(6))
		want := make([]float64, n+2) // with a guard at each end
		for i := range terms {
			terms[i] = Scaled{make([]float64, n+i)[i:], r.NormFloat64()}
			for j := range n {
				terms[i].X[j] = r.NormFloat64()
				want[j+1] += float64(terms[i].X[j] * terms[i].Weight)
			}
		}
		got := slices.Repeat([]float64{7}, n+2)
		want[0], want[n+1] = 7, 7
		Sum(got[1:n+1], terms)
		if !sameBits(got, want) {
			t.Fatalf("%d rows: got %v, want %v", n, got, want)
		}
	}
}

func TestSoftmaxMatchesItsTwinAndTheFormula(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	for range 300 {
		rows, classes, spread := 1+r.IntN(40), 2+r.IntN(99)>>r.IntN(10), []float64{0, 1, 30, 400}[r.IntN(4)]
		scores, offsets := make([]float64, rows*classes), make([]float64, classes)
		for i := range scores {
			scores[i] = spread * r.NormFloat64()
		}
		offsets[r.IntN(classes)] = []float64{-1.5, math.Inf(-1)}[r.IntN(2)]
		got, twin := slices.Clone(scores), slices.Clone(scores)
		if !Softmax(got, offsets) || !softmaxFrom(0, twin, offsets) || !sameBits(got, twin) {
			t.Fatalf("%d rows, %d classes: got %v, the twin %v", rows, classes, got, twin)
		}
		for class := range classes {
			sum := 0.0
			for rival := range classes {
				sum += math.Exp(scores[rival*rows] + offsets[rival] - scores[class*rows] - offsets[class])
			}
			if p := got[class*rows]; math.IsInf(offsets[class], -1) && p != 0 || math.Abs(p-1/sum) > 1e-12*p+1e-300 {
				t.Fatalf("class %d has probability %v, want %v", class, p, 1/sum)
			}
		}
	}
}

func TestSoftmaxReportsScoresThatOverflowed(t *testing.T) {
	for _, bad := range []float64{math.NaN(), math.Inf(1)} {
		for _, classes := range []int{2, 3} {
			for i := range classes * 19 {
				scores := make([]float64, classes*19)
				scores[i] = bad
				if Softmax(scores, make([]float64, classes)) {
					t.Errorf("%v at %d went unnoticed", bad, i)
				}
			}
		}
	}
}
