package protocol

import (
	"path/filepath"
	"slices"

	"github.com/tandem-fs/tandem/learner"
)

// A Split is a copy of a matrix as one file for each column. Rival candidates share all their
// columns but a few, and so nearly all their files.
type Split struct {
	Files  []File
	rows   int
	bounds []int32
}

type entries struct {
	rows, features []int32
	values         []float64
}

// SplitMatrix copies x.
func SplitMatrix(x *learner.Matrix) Split {
	columns := make([]entries, len(x.Columns)-1)
	for row := range x.Rows() {
		indices, values := x.Row(row)
		c := 0
		for i, feature := range indices {
			for feature >= x.Columns[c+1] {
				c++
			}
			e := &columns[c]
			e.rows = append(e.rows, int32(row))
			e.features = append(e.features, feature-x.Columns[c])
			e.values = append(e.values, values[i])
		}
	}
	split := Split{rows: x.Rows(), bounds: slices.Clone(x.Columns)}
	for _, e := range columns {
		file := newFile(len(e.rows), ints("row", e.rows), ints("feature", e.features), floats("value", e.values))
		split.Files = append(split.Files, file)
	}
	return split
}

// In returns the message that names the files in a folder.
func (s Split) In(dir string) *Matrix {
	m := &Matrix{Rows: uint32(s.rows)}
	for c, file := range s.Files {
		m.Columns = append(m.Columns, &Column{
			Path: filepath.Join(dir, file.Name), Features: uint32(s.bounds[c+1] - s.bounds[c]),
		})
	}
	return m
}

// ReadMatrix is the inverse of SplitMatrix.
func ReadMatrix(m *Matrix) (*learner.Matrix, error) {
	x := &learner.Matrix{Offsets: make([]int32, m.GetRows()+1), Columns: []int32{0}}
	var columns []entries
	for _, column := range m.GetColumns() {
		record, err := read(column.GetPath())
		if err != nil {
			return nil, err
		}
		e := entries{intsAt(record, 0), intsAt(record, 1), floatsAt(record, 2)}
		for _, row := range e.rows {
			x.Offsets[row+1]++
		}
		columns = append(columns, e)
		x.Columns = append(x.Columns, int32(x.Features())+int32(column.GetFeatures()))
	}
	for row := range x.Rows() {
		x.Offsets[row+1] += x.Offsets[row]
	}
	x.Indices = make([]int32, x.Offsets[x.Rows()])
	x.Values = make([]float64, x.Offsets[x.Rows()])
	next := slices.Clone(x.Offsets)
	for c, e := range columns {
		for i, row := range e.rows {
			x.Indices[next[row]], x.Values[next[row]] = x.Columns[c]+e.features[i], e.values[i]
			next[row]++
		}
	}
	return x, nil
}
