package encode

import (
	"cmp"
	"math"
	"slices"

	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/internal/numeric/dense"
	"github.com/tandem-fs/tandem/learner"
)

// The ways to scale a column, as a plan names them.
const (
	None     = "none"
	Standard = "standard"
	MinMax   = "minmax"
	MaxAbs   = "maxabs"
)

// Raw is None for a learner that takes missing numbers, which stay NaN. No plan names it.
const Raw = "raw"

// A Scaling turns feature f's value x into (x − Shift) / Divisors[f]. Its zero value changes nothing.
// Only a number column is ever shifted, so that bags stay sparse.
type Scaling struct {
	Shift    float64   `json:"shift,omitempty"`
	Divisors []float64 `json:"divisors,omitempty"`
	// Clip holds values between 0 and 1, as they were in training.
	Clip bool `json:"clip,omitempty"`
}

// scaleNumbers fits the scaling of a number column, given its values that are not 0. It overwrites them.
func scaleNumbers(scale string, values []float64, rows int) Scaling {
	if len(values) == 0 {
		return Scaling{}
	}
	low, high := numeric.Extremes(values)
	size := max(-low, high)
	if len(values) < rows {
		low, high = min(low, 0), max(high, 0)
	}
	switch scale {
	case MinMax:
		return Scaling{Shift: low, Divisors: []float64{cmp.Or(min(high-low, math.MaxFloat64), 1)}, Clip: true}
	case MaxAbs:
		return Scaling{Divisors: []float64{size}}
	}
	if 2*len(values) < rows {
		// Left uncentred to stay sparse. Its deviation is tiny if it is rarely set, and would blow it up.
		return Scaling{Divisors: []float64{size}}
	}
	mean, deviation := moments(values, rows, size)
	return Scaling{Shift: mean, Divisors: []float64{cmp.Or(deviation, size)}}
}

// moments returns the mean and standard deviation of values padded with zeros to a number
// of rows. Dividing by their largest size first keeps the squares from overflowing.
func moments(values []float64, rows int, size float64) (mean, deviation float64) {
	dense.Standardize(values, 0, size)
	for _, x := range values {
		mean += x
	}
	mean /= float64(rows)
	squares := float64(float64(rows-len(values)) * float64(mean*mean))
	for _, x := range values {
		d := x - mean
		squares += float64(d * d)
	}
	return mean * size, math.Sqrt(squares/float64(rows)) * size
}

// scaleBag divides each key by its largest size.
func scaleBag(x *learner.Matrix) Scaling {
	sizes := make([]float64, x.Features())
	for entry, feature := range x.Indices {
		sizes[feature] = max(sizes[feature], math.Abs(x.Values[entry]))
	}
	for feature, size := range sizes {
		sizes[feature] = cmp.Or(size, 1)
	}
	if !slices.ContainsFunc(sizes, func(size float64) bool { return size != 1 }) {
		return Scaling{}
	}
	return Scaling{Divisors: sizes}
}

func (s *Scaling) apply(x float64, feature int32) float64 {
	if s.Divisors == nil {
		return x
	}
	x = (x - s.Shift) / s.Divisors[feature]
	if s.Clip {
		return min(max(x, 0), 1)
	}
	return x
}

// applyToNumbers scales a number column's values in place. A zero loses its sign, as it does in a matrix.
func (s *Scaling) applyToNumbers(values []float64) {
	if s.Divisors == nil || s.Clip {
		for i, x := range values {
			values[i] = s.apply(x, 0) + 0
		}
		return
	}
	dense.Standardize(values, s.Shift, s.Divisors[0])
}
