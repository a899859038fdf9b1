package gaussian

import "github.com/tandem-fs/tandem/internal/numeric"

// correction returns how much less a row scores with a value than with 0 in its place.
func correction(x, mean, halfPrecision float64) float64 {
	return float64(halfPrecision * x * (x - mean - mean))
}

// correct subtracts the correction for each row's value from its score.
func correct(scores, values []float64, mean, halfPrecision float64) {
	values = values[:len(scores)]
	done := 0
	if numeric.AVX2 {
		done = len(scores) &^ 7
		correctAVX2(scores[:done], values, mean, halfPrecision)
	}
	for row := done; row < len(scores); row++ {
		scores[row] -= correction(values[row], mean, halfPrecision)
	}
}
