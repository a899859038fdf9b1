package learner

import "slices"

// A Matrix holds rows of features in compressed sparse row form. Zeros are not stored.
type Matrix struct {
	// Row r owns the entries from Offsets[r] up to Offsets[r+1].
	Offsets []int32
	// Indices gives each entry's feature, ascending within a row.
	Indices []int32
	Values  []float64
	// Column c of the user's table became the features from Columns[c] up to Columns[c+1].
	Columns []int32
	// Layers lists the columns that are layers of a text's graph. Their features count its attributes.
	// A plugin gets those features alone, and no Layers.
	Layers []Layer `json:",omitempty"`
}

// A Layer is one kind of attribute on the graphs of a text.
type Layer struct {
	Column int
	// Text is the same for the layers of the same graphs.
	Text string
	// Rows holds each row's graph, in a form that only the built-in learners read.
	Rows [][]byte
}

// Rows returns the number of rows.
func (m *Matrix) Rows() int { return len(m.Offsets) - 1 }

// Features returns the number of features.
func (m *Matrix) Features() int { return int(m.Columns[len(m.Columns)-1]) }

// Row returns the features and values of one row.
func (m *Matrix) Row(r int) (indices []int32, values []float64) {
	from, to := m.Offsets[r], m.Offsets[r+1]
	return m.Indices[from:to], m.Values[from:to]
}

// Select returns a new matrix of some rows.
func (m *Matrix) Select(rows []int32) *Matrix {
	x := &Matrix{Offsets: make([]int32, 1, len(rows)+1), Columns: slices.Clone(m.Columns)}
	entries := 0
	for _, row := range rows {
		entries += int(m.Offsets[row+1] - m.Offsets[row])
	}
	x.Indices = slices.Grow(x.Indices, entries)
	x.Values = slices.Grow(x.Values, entries)
	for _, row := range rows {
		indices, values := m.Row(int(row))
		x.Indices = append(x.Indices, indices...)
		x.Values = append(x.Values, values...)
		x.Offsets = append(x.Offsets, int32(len(x.Values)))
	}
	for _, layer := range m.Layers {
		x.Layers = append(x.Layers, layer.Select(rows))
	}
	return x
}

// Select returns the layer of some rows. They share their bytes, which never change.
func (l Layer) Select(rows []int32) Layer {
	selected := Layer{l.Column, l.Text, make([][]byte, len(rows))}
	for i, row := range rows {
		selected.Rows[i] = l.Rows[row]
	}
	return selected
}
