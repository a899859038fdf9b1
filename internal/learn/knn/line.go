package knn

import (
	"math"
	"slices"

	"github.com/tandem-fs/tandem/internal/numeric"
)

// A line is the training rows sorted by their only feature.
type line struct {
	// values are distinct and ascending. The rows from starts[i] up to starts[i+1] have values[i], and ascend too.
	values []float64
	starts []int32
	rows   []int32
}

func newLine(feature []float64) *line {
	l := &line{
		values: make([]float64, 0, len(feature)), starts: make([]int32, 0, len(feature)+1), rows: radixSort(feature),
	}
	for i, row := range l.rows {
		if i == 0 || feature[row] != l.values[len(l.values)-1] {
			l.values = append(l.values, feature[row])
			l.starts = append(l.starts, int32(i))
		}
	}
	l.starts = append(l.starts, int32(len(feature)))
	return l
}

// radixSort returns the rows in order of value, and equal ones in their own order.
func radixSort(values []float64) []int32 {
	keys := make([]uint64, len(values))
	for row, x := range values {
		pattern := math.Float64bits(x + 0) // −0 is 0
		keys[row] = pattern ^ (uint64(int64(pattern)>>63) | 1<<63)
	}
	rows, sorted := numeric.Sequence(nil, len(values)), make([]int32, len(values))
	for shift := 0; shift < 64; shift += 8 {
		var next [256]int32
		for _, key := range keys {
			next[byte(key>>shift)]++
		}
		first := int32(0)
		for digit, count := range &next {
			next[digit] = first
			first += count
		}
		for _, row := range rows {
			place := &next[byte(keys[row]>>shift)]
			sorted[*place] = row
			*place++
		}
		rows, sorted = sorted, rows
	}
	return rows
}

// find offers the rows outwards from x until no more can get in.
func (l *line) find(n *nearest, x float64) {
	above, _ := slices.BinarySearch(l.values, x)
	below := above - 1
	for below >= 0 || above < len(l.values) {
		i := above
		if above == len(l.values) || below >= 0 && x-l.values[below] < l.values[above]-x {
			i = below
			below--
		} else {
			above++
		}
		distance := square(l.values[i] - x)
		if distance > n.limit {
			return
		}
		for _, row := range l.rows[l.starts[i]:l.starts[i+1]] {
			if !n.admits(distance, row) {
				break
			}
			n.offer(distance, row)
		}
	}
}
