package knn

import "math"

// nearest keeps the k nearest of the rows offered to it, in order of distance and then of row.
type nearest struct {
	k         int
	rows      []int32
	distances []float64
	// A row gets in if it comes before limitRow at the distance limit. Once k rows are in, they are the last one's.
	limit    float64
	limitRow int32
}

// reset empties the list, given a distance that the k-th nearest row is known not to pass.
func (n *nearest) reset(k int, limit float64) {
	n.k = k
	n.rows = n.rows[:0]
	n.distances = n.distances[:0]
	n.limit = limit
	n.limitRow = math.MaxInt32
}

func (n *nearest) admits(distance float64, row int32) bool {
	return distance < n.limit || distance == n.limit && row < n.limitRow
}

func (n *nearest) offer(distance float64, row int32) {
	if !n.admits(distance, row) {
		return
	}
	if len(n.rows) < n.k {
		n.rows = append(n.rows, 0)
		n.distances = append(n.distances, 0)
	}
	rows, distances := n.rows, n.distances[:len(n.rows)]
	last := len(rows) - 1
	i := last
	for ; i > 0 && (distance < distances[i-1] || distance == distances[i-1] && row < rows[i-1]); i-- {
		rows[i] = rows[i-1]
		distances[i] = distances[i-1]
	}
	rows[i] = row
	distances[i] = distance
	if len(rows) == n.k {
		n.limit = distances[last]
		n.limitRow = rows[last]
	}
}
