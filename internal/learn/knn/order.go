package knn

import (
	"math"
	"math/bits"

	"github.com/tandem-fs/tandem/internal/numeric"
)

const bucketBits = 11

// buckets put rows roughly in order of distance, by one counting sort.
// A bucket is a range of bit patterns, so the scale is logarithmic and a few far rows do no harm.
type buckets struct {
	low   uint64
	shift int
	rows  []int32
}

// of never falls as the distance grows.
func (b *buckets) of(distance float64) uint64 {
	return (max(math.Float64bits(distance), b.low) - b.low) >> (b.shift & 63)
}

// sort returns the rows in order of bucket, and within a bucket in their own order. No distance may be negative.
func (b *buckets) sort(distances []float64) []int32 {
	low, high := uint64(math.MaxUint64), uint64(0)
	for _, distance := range distances {
		pattern := math.Float64bits(distance)
		low = min(low, pattern-1) // 0 wraps around, or it would stretch the scale over every exponent
		high = max(high, pattern)
	}
	b.low = min(low, high)
	b.shift = max(bits.Len64(high-b.low)-bucketBits, 0)

	var next [1 << bucketBits]int32
	for _, distance := range distances {
		next[b.of(distance)]++
	}
	first := int32(0)
	for bucket, count := range &next {
		next[bucket] = first
		first += count
	}
	rows := numeric.Resize(b.rows, len(distances))
	for row, distance := range distances {
		place := &next[b.of(distance)]
		rows[*place] = int32(row)
		*place++
	}
	b.rows = rows
	return rows
}
