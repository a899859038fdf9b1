package knn

import (
	"math"

	"github.com/tandem-fs/tandem/internal/numeric"
)

// addSquares adds (features[f][i] − query[f])² to dst[i], for each f in turn. There is at least one feature.
func addSquares(dst []float64, features [][]float64, query []float64) {
	done := 0
	if numeric.AVX2 {
		done = len(dst) &^ 15
		addSquaresAVX2(dst[:done], features, query)
	}
	addSquaresGo(dst, features, query, done)
}

func addSquaresGo(dst []float64, features [][]float64, query []float64, from int) {
	dst = dst[from:]
	for feature, values := range features {
		x := query[feature]
		for i, value := range values[from:][:len(dst)] {
			dst[i] += square(value - x)
		}
	}
}

// firstBelow returns the first index, from the given one on, whose value is below the limit, or else len(values).
func firstBelow(values []float64, from int, limit float64) int {
	if numeric.AVX2 {
		from = skipAVX2(values, from, limit)
	}
	return firstBelowGo(values, from, limit)
}

func firstBelowGo(values []float64, from int, limit float64) int {
	for from < len(values) && values[from] >= limit {
		from++
	}
	return from
}

// addGathered sets dst[i] to sums[i] + sign·(values[rows[i]] − queries[i mod lanes])², for whole sets of lanes.
func addGathered(dst, sums []float64, rows []int32, values []float64, queries *[lanes]float64, sign float64) {
	if numeric.AVX2 {
		addGatheredAVX2(dst, sums, rows, values, queries, sign)
	} else {
		addGatheredGo(dst, sums, rows, values, queries, sign)
	}
}

func addGatheredGo(dst, sums []float64, rows []int32, values []float64, queries *[lanes]float64, sign float64) {
	for i, row := range rows {
		dst[i] = sums[i] + float64(sign*square(values[row]-queries[i%lanes]))
	}
}

// keepLeast tags each estimate with its place, counted from the given one, and merges it into its lane of best.
func keepLeast(best, estimates []float64, place int) {
	done := 0
	if numeric.AVX2 {
		done = len(estimates) &^ (4*lanes - 1)
		keepLeastAVX2(best, estimates[:done], place)
	}
	keepLeastGo(best, estimates[done:], place+done/lanes)
}

func keepLeastGo(best, estimates []float64, place int) {
	for i, estimate := range estimates {
		tagged := math.Float64frombits(math.Float64bits(estimate)&^(tags-1) | uint64(place+i/lanes))
		j := len(best) - lanes + i%lanes
		if tagged >= best[j] {
			continue
		}
		for ; j >= lanes && tagged < best[j-lanes]; j -= lanes {
			best[j] = best[j-lanes]
		}
		best[j] = tagged
	}
}
