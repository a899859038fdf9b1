package nystrom

import (
	"cmp"
	"math"
	"slices"

	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/internal/numeric/dense"
	"github.com/tandem-fs/tandem/learner"
)

// centroidRows is the fewest rows of a centroid. A saved model holds its landmarks, so none may be a row.
const centroidRows = 5

// landmarks are the points at which the kernel is centred.
type landmarks struct {
	// byFeature[f][j] is feature f of landmark j, and norms[j] is that landmark's squared length.
	byFeature [][]float64
	norms     []float64
}

func newLandmarks(byFeature [][]float64) landmarks {
	l := landmarks{byFeature, make([]float64, len(byFeature[0]))}
	for _, values := range byFeature {
		for j, x := range values {
			l.norms[j] += float64(x * x)
		}
	}
	return l
}

// distances writes a sparse row's squared distance from every landmark.
func (l landmarks) distances(dst []float64, indices []int32, values []float64) {
	dense.Affine(dst, 1, l.norms, dense.Dot(values, values))
	for entry, feature := range indices {
		dense.AddScaled(dst, -2*values[entry], l.byFeature[feature])
	}
}

// landmarkCount grows with the rows, which can then pay for a finer fit.
func landmarkCount(rows int) int { return min(rows, 80+rows/40, 256) }

// chooseLandmarks returns landmarks that spread as the rows do, and the sum of the features' variances.
// They are the centroids of groups of nearby rows. Where those are too few, the rest are drawn around
// the centroids, with the covariance of all rows around their own.
func chooseLandmarks(x *learner.Matrix, seed uint64) (_ landmarks, variance float64) {
	random := numeric.NewStream(seed, 1)
	rows, count := denseRows(x), landmarkCount(x.Rows())
	variance = totalVariance(rows)
	var points [][]float64
	for _, group := range divide(rows, min(count, len(rows)/centroidRows), random) {
		centroid := mean(group)
		points = append(points, centroid)
		for _, row := range group {
			dense.AddScaled(row, -1, centroid)
		}
	}
	size, signs := 1/math.Sqrt(float64(len(rows))), numeric.NewStream(seed, digest(x.Values))
	for i := 0; len(points) < count; i++ {
		point := slices.Clone(points[i])
		for _, residual := range rows {
			dense.AddScaled(point, math.Copysign(size, float64(int64(signs.Uint64()))), residual)
		}
		points = append(points, point)
	}
	byFeature := dense.Vectors(x.Features(), count)
	for j, point := range points {
		for feature, value := range point {
			byFeature[feature][j] = value
		}
	}
	return newLandmarks(byFeature), variance
}

// digest seeds the signs with which rows are summed into landmarks. Whoever knew them could solve a small table's
// landmarks for its rows, so they must follow from nothing but those. The last bits, which rounding moves, are left out.
func digest(values []float64) (hash uint64) {
	for _, x := range values {
		hash = numeric.Mix(hash ^ uint64(math.Float32bits(float32(x))))
	}
	return hash
}

func denseRows(x *learner.Matrix) [][]float64 {
	rows := dense.Vectors(x.Rows(), x.Features())
	for r, row := range rows {
		indices, values := x.Row(r)
		for entry, feature := range indices {
			row[feature] = values[entry]
		}
	}
	return rows
}

func mean(rows [][]float64) []float64 {
	sum := make([]float64, len(rows[0]))
	for _, row := range rows {
		dense.AddScaled(sum, 1/float64(len(rows)), row)
	}
	return sum
}

// totalVariance is above 0 even for equal rows.
func totalVariance(rows [][]float64) float64 {
	const least = 1e-6
	centre, deviation := mean(rows), make([]float64, len(rows[0]))
	sum := 0.0
	for _, row := range rows {
		copy(deviation, row)
		dense.AddScaled(deviation, -1, centre)
		sum += dense.Dot(deviation, deviation)
	}
	return max(sum/float64(len(rows)), least)
}

// divide reorders rows into groups of about equal size, by cutting them again and again across their longest axis.
func divide(rows [][]float64, groups int, random numeric.Stream) [][][]float64 {
	if groups <= 1 {
		return [][][]float64{rows}
	}
	type placed struct {
		row []float64
		at  float64
	}
	axis, order := longAxis(rows, random), make([]placed, len(rows))
	for i, row := range rows {
		order[i] = placed{row, dense.Dot(row, axis)}
	}
	slices.SortStableFunc(order, func(a, b placed) int { return cmp.Compare(a.at, b.at) })
	for i := range rows {
		rows[i] = order[i].row
	}
	left := groups / 2
	cut := len(rows) * left / groups
	return append(divide(rows[:cut], left, random), divide(rows[cut:], groups-left, random)...)
}

// longAxis approaches the first principal axis by two steps of the power method, from a random row.
func longAxis(rows [][]float64, random numeric.Stream) []float64 {
	centre, axis := mean(rows), slices.Clone(rows[random.Below(len(rows))])
	dense.AddScaled(axis, -1, centre)
	for range 2 {
		next, middle := make([]float64, len(axis)), dense.Dot(centre, axis)
		for _, row := range rows {
			dense.AddScaled(next, dense.Dot(row, axis)-middle, row)
		}
		axis = next
	}
	return axis
}
