package numeric

import "math"

// Extremes returns the least and the greatest value in one pass. It passes over NaN, which min and max do not.
func Extremes(values []float64) (least, most float64) {
	least, most = math.Inf(1), math.Inf(-1)
	for _, x := range values {
		if x < least {
			least = x
		}
		if x > most {
			most = x
		}
	}
	return least, most
}
