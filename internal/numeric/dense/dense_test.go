package dense

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// guarded returns n random values that have a NaN on either side, and all of that memory.
func guarded(random *rand.Rand, n int) (values, all []float64) {
	offset := 1 + random.IntN(4)
	all = slices.Repeat([]float64{math.NaN()}, offset+n+lanes)
	values = all[offset : offset+n]
	for i := range values {
		values[i] = random.NormFloat64()
	}
	return values, all
}

func TestDotsRoundAsThePlainTwinDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for n := range 70 {
		x, _ := guarded(random, n)
		ys := make([][]float64, n%11)
		for i := range ys {
			ys[i], _ = guarded(random, n)
		}
		got := make([]float64, len(ys))
		Dots(got, x, ys)
		for i, y := range ys {
			whole := n &^ (lanes - 1)
			want := addProducts(dotPlain(x[:whole], y[:whole]), x[whole:], y[whole:])
			if got[i] != want || Dot(x, y) != want || math.Abs(want-addProducts(0, x, y)) > 1e-12 {
				t.Fatalf("%d values: Dots gives %v and Dot %v, want %v", n, got[i], Dot(x, y), want)
			}
		}
	}
}

func TestProductsRoundAsDotDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	for n := range 200 {
		xs, ys := make([][]float64, random.IntN(7)), make([][]float64, random.IntN(9))
		for j := range ys {
			ys[j], _ = guarded(random, n%40)
		}
		dst := make([][]float64, len(xs))
		for i := range xs {
			xs[i], _ = guarded(random, n%40)
			dst[i] = make([]float64, max(len(ys)-random.IntN(3), 0))
		}
		Products(nil, dst, xs, ys)
		for i, row := range dst {
			for j, got := range row {
				if want := Dot(xs[i], ys[j]); got != want {
					t.Fatalf("%d values: product %d, %d is %v, want %v", n%40, i, j, got, want)
				}
			}
		}
	}
}

func TestAStandardizedZeroHasNoSign(t *testing.T) {
	x := slices.Repeat([]float64{math.Copysign(0, -1)}, 5)
	Standardize(x, 0, 2)
	if slices.ContainsFunc(x, math.Signbit) {
		t.Errorf("got %v", x)
	}
}

func TestTotal(t *testing.T) {
	for _, n := range []int{0, 3, 512, 1301} {
		if got := Total(slices.Repeat([]float64{2}, n)); got != float64(2*n) {
			t.Errorf("%d twos add up to %v", n, got)
		}
	}
}

func TestCombineRoundsAsAPlainSumDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for width := range 50 {
		dst, all := guarded(random, width)
		weights, _ := guarded(random, width%7)
		rows, _ := guarded(random, width*len(weights))
		want := make([]float64, width)
		for i, value := range rows {
			want[i%width] += float64(weights[i/width] * value)
		}
		Combine(dst, rows, weights)
		if got := slices.DeleteFunc(all, math.IsNaN); !slices.Equal(got, want) {
			t.Errorf("rows of %d values: got %v, want %v", width, got, want)
		}
	}
}

func TestGather(t *testing.T) {
	got := make([]float64, 6)
	Gather(got, []float64{10, 20, 30}, []int32{2, 0, 0, 1, 2, 1}, 1)
	if want := []float64{31, 11, 11, 21, 31, 21}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestElementwiseKernelsStayInBounds(t *testing.T) {
	kernels := map[string]struct {
		run  func(dst, x, y []float64)
		want func(dst, x, y float64) float64
	}{
		"AddScaled": {
			func(dst, x, _ []float64) { AddScaled(dst, 0.3, x) },
			func(dst, x, _ float64) float64 { return dst + float64(0.3*x) },
		},
		"Affine": {
			func(dst, x, _ []float64) { Affine(dst, 0.3, x, 0.7) },
			func(_, x, _ float64) float64 { return float64(0.3*x) + 0.7 },
		},
		"Standardize": {
			func(dst, _, _ []float64) { Standardize(dst, 0.3, 0.7) },
			func(dst, _, _ float64) float64 { return (dst - 0.3) / 0.7 },
		},
		"Multiply": {Multiply, func(_, x, y float64) float64 { return x * y }},
		"Divide":   {Divide, func(_, x, y float64) float64 { return x / y }},
	}
	random := rand.New(rand.NewPCG(3, 4))
	for name, kernel := range kernels {
		for n := range 20 {
			dst, all := guarded(random, n)
			x, _ := guarded(random, n+lanes)
			y, _ := guarded(random, n+lanes)
			want := make([]float64, n)
			for i := range want {
				want[i] = kernel.want(dst[i], x[i], y[i])
			}
			kernel.run(dst, x, y)
			if got := slices.DeleteFunc(all, math.IsNaN); !slices.Equal(got, want) {
				t.Errorf("%s of %d values: got %v, want %v", name, n, got, want)
			}
		}
	}
}

func TestCholeskySolvesAndLeavesOutACopy(t *testing.T) {
	const size, copied = 13, 5
	random := rand.New(rand.NewPCG(5, 6))
	columns := make([][]float64, size)
	for i := range columns {
		columns[i], _ = guarded(random, 30)
	}
	columns[copied] = columns[1]
	want, _ := guarded(random, size)
	want[copied] = 0

	var first, second Cholesky
	x := make([]float64, size)
	for i, row := range Vectors(size, size) {
		Dots(row, columns[i], columns)
		x[i] = Dot(row, want)
		if kept := first.Append(row, 1e-9); kept != (i != copied) {
			t.Errorf("variable %d is kept: %v", i, kept)
		}
	}
	second.CopyFrom(&first)
	second.Append(slices.Repeat([]float64{9}, size+1), 0)
	second.Truncate(size)
	second.Solve(x)
	if !slices.EqualFunc(x, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-12 }) {
		t.Errorf("got %v, want %v", x, want)
	}
}

func BenchmarkDots(b *testing.B) {
	for _, count := range []int{1, 12} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			dst, x, ys := make([]float64, count), make([]float64, 1600), Vectors(count, 1600)
			for b.Loop() {
				Dots(dst, x, ys)
			}
		})
	}
}
