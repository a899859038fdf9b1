package table

import (
	"maps"
	"math"
	"slices"

	"github.com/tandem-fs/tandem/internal/numeric"
)

// codeShapes holds the numbers that surveys, instruments and databases write for a missing value.
// They have 32 bits, so that 999.9 matches in a file of either precision.
var codeShapes = func() map[float32]bool {
	shapes := map[float32]bool{}
	for _, code := range []float32{
		-1, -7, -8, -9, 9, -200, -1000, -999.25, -9.9, -9.99,
		math.MinInt16, -math.MaxInt16, math.MaxInt16, math.MaxUint16, math.MinInt32, math.MaxInt32, math.MaxUint32,
	} {
		shapes[code] = true
	}
	for ones := 11.0; ones < 1e10; ones = 10*ones + 1 {
		nines := 9 * ones
		for _, code := range []float64{7 * ones, 8 * ones, nines - 2, nines - 1, nines, nines + 0.9, nines + 0.99} {
			shapes[float32(code)] = true
			shapes[float32(-code)] = true
		}
	}
	return shapes
}()

func hasCodeShape(x float64) bool {
	const fillValue = 1e20 // and beyond, as in netCDF and raster files
	return (x <= -1 || x >= 9) && (math.Abs(x) >= fillValue || codeShapes[float32(x)])
}

// IsMissingCode reports whether x is a code such as -999 that lies far outside the range of a column's known values.
func IsMissingCode(x, low, high float64) bool {
	gap := max(low-x, x-high)
	return gap > 0 && hasCodeShape(x) && x != 9 && (gap >= 2*(high-low) || x < 0 && low >= 0 && gap >= 2)
}

// MissingCodes lists, in rising order, the numbers of a column that seem to stand for a missing value: those
// that look like a code, repeat, and stand far from all the others, which go from low to high.
func (c *Column) MissingCodes() (codes []float64, low, high float64) {
	values := c.Numbers
	if c.Sparse != nil {
		values = c.Sparse.Values
	}
	least, most := numeric.Extremes(values)
	scaled := least == -1 && most == 1 // as LIBSVM's tools leave every column
	if scaled || least > most || !hasCodeShape(least) && !hasCodeShape(most) {
		return nil, 0, 0
	}
	repeats := map[float64]int{}
	var rest ends
	if c.Sparse != nil && len(values) < c.Sparse.Rows {
		rest.add(0)
	}
	for _, x := range values {
		if hasCodeShape(x) {
			repeats[x]++
		} else if !math.IsNaN(x) {
			rest.add(x)
		}
	}
	if len(rest.lowest) < 2 { // two values make a flag, whatever they are
		return nil, 0, 0
	}
	for _, code := range slices.Sorted(maps.Keys(repeats)) {
		if rest.isFarFrom(code, repeats[code]) {
			codes = append(codes, code)
		}
	}
	return codes, rest.lowest[0], -rest.negatedHighest[0]
}

// endSize is how many distinct values show how closely a column's values lie at one end.
const endSize = 5

// ends holds the distinct values at both ends of a column, from the outside in.
type ends struct{ lowest, negatedHighest []float64 }

func (e *ends) add(x float64) {
	e.lowest = keepLowest(e.lowest, x)
	e.negatedHighest = keepLowest(e.negatedHighest, -x)
}

func keepLowest(lowest []float64, x float64) []float64 {
	if len(lowest) == endSize && x >= lowest[endSize-1] {
		return lowest
	}
	if at, found := slices.BinarySearch(lowest, x); !found {
		lowest = slices.Insert(lowest, at, x)
	}
	return lowest[:min(len(lowest), endSize)]
}

// shareFraction reports whether the highest values all end as a code does, as prices do beside 99.99.
func (e *ends) shareFraction(code float64) bool {
	_, fraction := math.Modf(code)
	return fraction != 0 && !slices.ContainsFunc(e.negatedHighest, func(negated float64) bool {
		_, other := math.Modf(-negated)
		return math.Abs(other-fraction) > 1e-3
	})
}

// isFarFrom reports whether so many repeats of a code lie too far out to be the tail of these values.
func (e *ends) isFarFrom(code float64, repeats int) bool {
	const (
		// Honest counts reach 9 or 99 now and then, so a short code has to come more often.
		fewestLong, fewestShort = 2, 5
		fewestInHeap            = 10
		leastOdds               = 1000
	)
	low, high := e.lowest[0], -e.negatedHighest[0]
	end, gap := e.lowest, low-code
	if code > high {
		end, gap = e.negatedHighest, code-high
	}
	if gap <= 0 || repeats < fewestLong || 0 < code && code < 100 && repeats < fewestShort {
		return false
	}
	if e.shareFraction(code) {
		return false
	}
	spread := end[len(end)-1] - end[0]
	onlyNegative := code < 0 && low >= 0
	if onlyNegative && code <= -77 {
		// Among a few scattered numbers of its own size, such as the longitudes of some cities, −77 is one more.
		scattered := code >= -88 && gap < spread && high < 4*-code
		return !scattered
	}
	step := spread / float64(len(end)-1)
	far := gap >= 2*(high-low)
	switch {
	case code == 9: // only beside a short scale, such as 1 to 5
		far = low >= 0 && step == 1 && spread == high-low && gap >= 4
	case onlyNegative:
		far = far || len(end) == endSize && gap >= 2*step
	case code == 99 || code == 999 || code == 9999: // nearer will do, for a heap beyond values that end abruptly
		far = far || len(end) == endSize && repeats >= fewestInHeap && gap >= (high-low)/2 && gap >= 5*spread
	}
	// Even in a tail as heavy as 1/x, the odds against each value clearing the gap are about 1 + gap/spread.
	// So a cap, which has values close below it, is no code.
	return far && math.Pow(1+gap/spread, float64(repeats)) >= leastOdds
}
