// Package dense is linear algebra on dense vectors that rounds alike on every processor.
// A weighted sum of long vectors is numeric.Sum.
package dense

import (
	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/internal/sys/spill"
)

// lanes is the number of partial sums in a dot product: two vector registers.
const lanes = 8

// Dot returns the dot product of x and the start of y.
func Dot(x, y []float64) float64 {
	y = y[:len(x)]
	whole := len(x) &^ (lanes - 1)
	var sum float64
	switch {
	case whole == 0:
	case numeric.AVX2:
		sum = dotAVX2(&x[0], &y[0], whole)
	default:
		sum = dotPlain(x[:whole], y[:whole])
	}
	return addProducts(sum, x[whole:], y[whole:])
}

func dotPlain(x, y []float64) float64 {
	var s0, s1, s2, s3, s4, s5, s6, s7 float64
	for i := 0; i < len(x); i += lanes {
		a, b := x[i:i+lanes], y[i:i+lanes]
		s0, s1, s2, s3 = s0+float64(a[0]*b[0]), s1+float64(a[1]*b[1]), s2+float64(a[2]*b[2]), s3+float64(a[3]*b[3])
		s4, s5, s6, s7 = s4+float64(a[4]*b[4]), s5+float64(a[5]*b[5]), s6+float64(a[6]*b[6]), s7+float64(a[7]*b[7])
	}
	return ((s0 + s4) + (s2 + s6)) + ((s1 + s5) + (s3 + s7))
}

func addProducts(sum float64, x, y []float64) float64 {
	y = y[:len(x)]
	for i, value := range x {
		sum += float64(value * y[i])
	}
	return sum
}

// Dots sets each dst[i] to the very bits of Dot(x, ys[i]), in less time.
func Dots(dst, x []float64, ys [][]float64) {
	dst = dst[:len(ys)]
	whole := len(x) &^ (lanes - 1)
	for numeric.AVX2 && whole > 0 && len(ys) >= 2 {
		count := min(4, len(ys))
		var starts [4]*float64
		for i := range starts {
			starts[i] = &ys[min(i, count-1)][:len(x)][0]
		}
		var sums [4]float64
		dot4AVX2(&sums, &x[0], &starts, whole)
		for i, y := range ys[:count] {
			dst[i] = addProducts(sums[i], x[whole:], y[whole:])
		}
		dst, ys = dst[count:], ys[count:]
	}
	for i, y := range ys {
		dst[i] = Dot(x, y)
	}
}

// DotsIn is Dots for vectors that lie in a space, which may be nil.
func DotsIn(space *spill.Space, dst, x []float64, ys [][]float64) {
	for from, to := range space.Pieces(len(ys), len(x)) {
		Dots(dst[from:to], x, ys[from:to])
	}
}

// Total returns the sum of x.
func Total(x []float64) (sum float64) {
	for len(x) > 0 {
		count := min(len(x), len(ones))
		sum += Dot(x[:count], ones[:])
		x = x[count:]
	}
	return sum
}

var ones = func() (ones [512]float64) {
	for i := range ones {
		ones[i] = 1
	}
	return ones
}()

// AddScaled adds a·x to dst.
func AddScaled(dst []float64, a float64, x []float64) {
	x = x[:len(dst)]
	done := vectorized(dst)
	if done > 0 {
		addScaledAVX2(&dst[0], &x[0], done, a)
	}
	for i := done; i < len(dst); i++ {
		dst[i] += float64(a * x[i])
	}
}

// Affine sets dst to a·x + b. It may be x.
func Affine(dst []float64, a float64, x []float64, b float64) {
	x = x[:len(dst)]
	done := vectorized(dst)
	if done > 0 {
		affineAVX2(&dst[0], &x[0], done, a, b)
	}
	for i := done; i < len(dst); i++ {
		dst[i] = float64(a*x[i]) + b
	}
}

// Standardize replaces each x by (x − shift) / divisor. A zero loses its sign.
func Standardize(x []float64, shift, divisor float64) {
	done := vectorized(x)
	if done > 0 {
		standardizeAVX2(&x[0], done, shift, divisor)
	}
	for i := done; i < len(x); i++ {
		x[i] = (x[i]-shift)/divisor + 0
	}
}

// Multiply sets each dst[i] to x[i]·y[i]. It may be x or y.
func Multiply(dst, x, y []float64) {
	x, y = x[:len(dst)], y[:len(dst)]
	done := vectorized(dst)
	if done > 0 {
		multiplyAVX2(&dst[0], &x[0], &y[0], done)
	}
	for i := done; i < len(dst); i++ {
		dst[i] = x[i] * y[i]
	}
}

// Divide sets each dst[i] to x[i]/y[i]. It may be x or y.
func Divide(dst, x, y []float64) {
	x, y = x[:len(dst)], y[:len(dst)]
	done := vectorized(dst)
	if done > 0 {
		divideAVX2(&dst[0], &x[0], &y[0], done)
	}
	for i := done; i < len(dst); i++ {
		dst[i] = x[i] / y[i]
	}
}

// Padded returns the least length from n up at which Combine is quick.
func Padded(n int) int { return (n + lanes - 1) &^ (lanes - 1) }

// Combine sets dst to a weighted sum of the first rows of a matrix, which lie one after another and are as long as dst.
// It has the bits of numeric.Sum, and is quicker for short rows.
func Combine(dst, rows, weights []float64) {
	rows = rows[:len(dst)*len(weights)]
	if numeric.AVX2 && len(rows) > 0 && len(dst)%lanes == 0 {
		combineAVX2(&dst[0], &rows[0], &weights[0], len(dst), len(weights))
		return
	}
	clear(dst)
	for i, weight := range weights {
		AddScaled(dst, weight, rows[i*len(dst):])
	}
}

// Gather sets each dst[i] to x[places[i]] + b.
func Gather(dst, x []float64, places []int32, b float64) {
	dst = dst[:len(places)]
	for len(places) >= 4 && len(dst) >= 4 {
		dst[0], dst[1], dst[2], dst[3] = x[places[0]]+b, x[places[1]]+b, x[places[2]]+b, x[places[3]]+b
		dst, places = dst[4:], places[4:]
	}
	for i, place := range places {
		dst[i] = x[place] + b
	}
}

// vectorized returns how many of the first elements an assembly kernel takes.
func vectorized(x []float64) int {
	if numeric.AVX2 {
		return len(x) &^ 3
	}
	return 0
}

// Vectors returns count vectors of zeros, in one block of memory.
func Vectors(count, length int) [][]float64 {
	return new(Buffer).Vectors(count, length)
}

// A Buffer is memory for vectors that is used again and again.
type Buffer struct {
	values  []float64
	vectors [][]float64
}

// Vectors returns count vectors of zeros, which are good until the next call.
func (b *Buffer) Vectors(count, length int) [][]float64 {
	if b.values == nil {
		b.values = make([]float64, count*length)
	} else {
		b.values = numeric.Zeros(b.values, count*length)
	}
	b.vectors = numeric.Resize(b.vectors, count)
	for i := range b.vectors {
		b.vectors[i] = b.values[i*length : (i+1)*length : (i+1)*length]
	}
	return b.vectors
}
