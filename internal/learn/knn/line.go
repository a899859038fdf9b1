package knn

import (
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
		values: make([]float64, 0, len(feature)), starts: make([]int32, 0, len(feature)+1), rows: numeric.Ascending(feature),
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
