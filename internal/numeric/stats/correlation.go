package stats

import (
	"math"
	"slices"
)

// Pearson returns the correlation of x and y, or nil for fewer than three points or if either is constant.
func Pearson(x, y []float64) *float64 {
	if len(x) < 3 || slices.Min(x) == slices.Max(x) || slices.Min(y) == slices.Max(y) {
		return nil
	}
	x, y = centred(x), centred(y)
	return new(max(-1, min(dot(x, y)/math.Sqrt(dot(x, x)*dot(y, y)), 1)))
}

func centred(x []float64) []float64 {
	var sum float64
	for _, value := range x {
		sum += value
	}
	deviations := make([]float64, len(x))
	for i, value := range x {
		deviations[i] = value - float64(sum/float64(len(x)))
	}
	return deviations
}

func dot(x, y []float64) (sum float64) {
	for i := range x {
		sum += float64(x[i] * y[i])
	}
	return sum
}
