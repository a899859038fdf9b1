package encode

import (
	"fmt"
	"math"
	"slices"

	"github.com/tandem-fs/tandem/internal/data/table"
	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/learner"
)

// Join overwrites dst with matrices side by side, reusing its memory.
func Join(dst *learner.Matrix, rows int, parts []*learner.Matrix) error {
	j := newJoint(dst, rows)
	for _, part := range parts {
		j.measureMatrix(part)
	}
	if err := j.Allocate(); err != nil {
		return err
	}
	for _, part := range parts {
		j.copyMatrix(part)
	}
	return nil
}

// JoinEncoded is Join for the features of some rows. It encodes each column twice, and so holds only one beside dst.
func JoinEncoded(dst *learner.Matrix, rows []int32, encoders []*Encoder) error {
	j := NewJoint(dst, rows)
	for _, e := range encoders {
		j.Measure(e)
	}
	if err := j.Allocate(); err != nil {
		return err
	}
	for len(encoders) > 0 {
		plain := 0
		for plain < len(encoders) && encoders[plain].isPlain() {
			plain++
		}
		if plain > 0 {
			j.copyNumbers(encoders[:plain])
		} else {
			j.Copy(encoders[0])
		}
		encoders = encoders[max(plain, 1):]
	}
	return nil
}

// A Joint sets columns side by side in a matrix. Measure each, Allocate, and then Copy each in the same order.
// A sparse column costs it nothing for the rows in which it is 0.
type Joint struct {
	// Until the last column is copied in, dst.Offsets[r+1] is where row r's next entry goes.
	dst *learner.Matrix
	// entries and features count those that are measured, and copied the features that are copied.
	entries, features int
	copied            int32

	part   learner.Matrix
	sparse sparseEncoding
	// counts has each row's entries in the columns that are not measured as matrices.
	counts  []int32
	numbers []float64
}

// NewJoint begins to overwrite dst with the features of some rows, reusing its memory.
func NewJoint(dst *learner.Matrix, rows []int32) *Joint {
	j := newJoint(dst, len(rows))
	j.sparse.rows = rows
	return &j
}

func newJoint(dst *learner.Matrix, rows int) Joint {
	dst.Columns = append(dst.Columns[:0], 0)
	dst.Layers = nil
	dst.Offsets = numeric.Zeros(dst.Offsets, rows+1)
	return Joint{dst: dst}
}

// Measure counts a column's features and entries.
func (j *Joint) Measure(e *Encoder) {
	if !e.StaysSparse() && !e.isPlain() {
		e.Encode(&j.part, j.sparse.rows)
		j.measureMatrix(&j.part)
		return
	}
	if j.counts == nil {
		j.counts = make([]int32, j.dst.Rows())
	}
	if e.isPlain() {
		j.measureNumbers(e)
	} else {
		entries := j.sparse.of(e)
		for _, entry := range entries {
			j.counts[entry.row]++
		}
		j.entries += len(entries)
	}
	j.features += int(e.features)
	j.dst.Columns = append(j.dst.Columns, int32(j.features))
}

// rowsAtOnce rows take the values of many columns in turn, so that the places being written stay in the cache.
const rowsAtOnce = 256

// isPlain reports whether a column gives one feature, and holds a number for every row.
func (e *Encoder) isPlain() bool {
	return e.column.Kind == table.Number && e.column.Sparse == nil && !e.flagsMissing
}

// numbersFrom returns a plain column's feature in rowsAtOnce rows, or in those that are left.
func (j *Joint) numbersFrom(e *Encoder, first int) []float64 {
	rows := j.sparse.rows[first:min(first+rowsAtOnce, len(j.sparse.rows))]
	j.numbers = numeric.Resize(j.numbers, len(rows))
	e.Numbers(j.numbers, rows)
	return j.numbers
}

func (j *Joint) measureNumbers(e *Encoder) {
	for first := 0; first < len(j.counts); first += rowsAtOnce {
		counts, entries := j.counts[first:], 0
		for i, x := range j.numbersFrom(e, first) {
			var filled int32
			if math.Float64bits(x)<<1 != 0 { // as integers, so that it compiles without a branch
				filled = 1
			}
			counts[i] += filled
			entries += int(filled)
		}
		j.entries += entries
	}
}

// copyNumbers is Copy for several plain columns.
func (j *Joint) copyNumbers(encoders []*Encoder) {
	indices, values := j.dst.Indices, j.dst.Values
	for first := 0; first < j.dst.Rows(); first += rowsAtOnce {
		next := j.dst.Offsets[1+first:]
		for column, e := range encoders {
			feature := j.copied + int32(column)
			for i, x := range j.numbersFrom(e, first) {
				if x != 0 {
					to := next[i]
					indices[to], values[to] = feature, x
					next[i] = to + 1
				}
			}
		}
	}
	j.copied += int32(len(encoders))
}

func (j *Joint) measureMatrix(part *learner.Matrix) {
	dst := j.dst
	for _, layer := range part.Layers {
		layer.Column += len(dst.Columns) - 1
		dst.Layers = append(dst.Layers, layer)
	}
	for _, end := range part.Columns[1:] {
		dst.Columns = append(dst.Columns, int32(j.features)+end)
	}
	next := dst.Offsets[1:]
	for row, start := range part.Offsets[:len(next)] {
		next[row] += start
	}
	j.entries += len(part.Values)
	j.features += part.Features()
}

// Allocate makes room for the columns that were measured.
func (j *Joint) Allocate() error {
	if max(j.entries, j.features) > math.MaxInt32 {
		return fmt.Errorf("the columns hold %d values, and one model takes %d at most", j.entries, math.MaxInt32)
	}
	dst, before := j.dst, int32(0)
	for row, count := range j.counts {
		dst.Offsets[row+1] += before
		before += count
	}
	dst.Indices = slices.Grow(dst.Indices[:0], j.entries)[:j.entries]
	dst.Values = slices.Grow(dst.Values[:0], j.entries)[:j.entries]
	return nil
}

// Copy puts in the next column.
func (j *Joint) Copy(e *Encoder) {
	if !e.StaysSparse() {
		e.Encode(&j.part, j.sparse.rows)
		j.copyMatrix(&j.part)
		return
	}
	next, indices, values := j.dst.Offsets[1:], j.dst.Indices, j.dst.Values
	for _, entry := range j.sparse.of(e) {
		to := next[entry.row]
		indices[to], values[to] = j.copied+entry.feature, entry.value
		next[entry.row] = to + 1
	}
	j.copied += e.features
}

func (j *Joint) copyMatrix(part *learner.Matrix) {
	copyRows(j.dst.Indices, j.dst.Values, j.dst.Offsets[1:], part, j.copied)
	j.copied += int32(part.Features())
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
