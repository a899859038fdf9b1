package metric

import "math"

// A mean averages the figures that are defined, and passes over NaN.
type mean struct{ sum, count float64 }

func (m *mean) add(figure float64) {
	if !math.IsNaN(figure) {
		m.sum += figure
		m.count++
	}
}

// or returns the mean, or otherwise if no figure was defined.
func (m mean) or(otherwise float64) float64 {
	if m.count == 0 {
		return otherwise
	}
	return m.sum / m.count
}
