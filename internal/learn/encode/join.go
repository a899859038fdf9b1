package encode

import (
	"fmt"
	"math"
	"slices"

	"github.com/tandem-fs/tandem/learner"
)

// Join overwrites dst with matrices side by side, reusing its memory.
func Join(dst *learner.Matrix, rows int, parts []*learner.Matrix) error {
	return join(dst, rows, len(parts), func(i int) *learner.Matrix { return parts[i] })
}

// JoinEncoded is Join for the features of some rows. It encodes each column twice, and so holds only one beside dst.
func JoinEncoded(dst *learner.Matrix, rows []int32, encoders []*Encoder) error {
	var part learner.Matrix
	return join(dst, len(rows), len(encoders), func(i int) *learner.Matrix {
		encoders[i].Encode(&part, rows)
		return &part
	})
}

// join asks for each of its parts once to measure it, and once to copy it.
func join(dst *learner.Matrix, rows, parts int, partAt func(int) *learner.Matrix) error {
	dst.Columns = append(dst.Columns[:0], 0)
	dst.Layers = nil
	// While the parts are copied in, Offsets[r+1] is where row r's next entry goes.
	dst.Offsets = slices.Grow(dst.Offsets[:0], rows+1)[:rows+1]
	clear(dst.Offsets)
	next := dst.Offsets[1:]
	entries, features := 0, 0
	for i := range parts {
		part := partAt(i)
		for _, layer := range part.Layers {
			layer.Column += len(dst.Columns) - 1
			dst.Layers = append(dst.Layers, layer)
		}
		for _, end := range part.Columns[1:] {
			dst.Columns = append(dst.Columns, int32(features)+end)
		}
		for row, start := range part.Offsets[:rows] {
			next[row] += start
		}
		entries += len(part.Values)
		features += part.Features()
	}
	if max(entries, features) > math.MaxInt32 {
		return fmt.Errorf("the columns hold %d values, and one model takes %d at most", entries, math.MaxInt32)
	}
	dst.Indices = slices.Grow(dst.Indices[:0], entries)[:entries]
	dst.Values = slices.Grow(dst.Values[:0], entries)[:entries]
	var shift int32
	for i := range parts {
		part := partAt(i)
		copyRows(dst.Indices, dst.Values, next, part, shift)
		shift += int32(part.Features())
	}
	return nil
}

func copyRows(indices []int32, values []float64, next []int32, part *learner.Matrix, shift int32) {
	fromIndices, fromValues := part.Indices, part.Values[:len(part.Indices)]
	if part.Features() == 1 && len(fromValues) == len(next) { // a dense column, which needs no loop over a row
		for row, to := range next {
			indices[to], values[to] = shift, fromValues[row]
			next[row] = to + 1
		}
		return
	}
	entry := int32(0)
	for row, end := range part.Offsets[1:][:len(next)] {
		to := next[row]
		for ; entry < end; entry, to = entry+1, to+1 {
			indices[to], values[to] = shift+fromIndices[entry], fromValues[entry]
		}
		next[row] = to
	}
}
