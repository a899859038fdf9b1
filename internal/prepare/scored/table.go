package scored

import (
	"encoding/binary"
	"fmt"
	"io"
	"strconv"

	"github.com/tandem-fs/tandem/internal/data/dataset"
	"github.com/tandem-fs/tandem/internal/data/table"
)

// A shape describes a table of little-endian arrays, which come in this order:
//
//	each row's class (int32), or its target (float64) if there are no classes
//	for each split, each row's part (uint16), as package search numbers them
//	for each column its values (float64), after their rows (int32) if it is sparse
type shape struct {
	Rows    int `json:"rows"`
	Columns int `json:"columns"`
	Classes int `json:"classes"`
	Splits  int `json:"splits"`
	// Entries counts the values of each column of a sparse table.
	Entries []int `json:"entries"`
}

func (s shape) read(in io.Reader) (*dataset.Dataset, error) {
	if s.Rows < 1 || s.Splits < 1 || s.Entries != nil && len(s.Entries) != s.Columns {
		return nil, fmt.Errorf("it has %d rows, %d splits and %d columns", s.Rows, s.Splits, s.Columns)
	}
	r := &arrays{in: in}
	data := &dataset.Dataset{Header: dataset.Header{Regression: s.Classes == 0}}
	if data.Header.Regression {
		data.Rows.Labels = make([]int32, s.Rows)
		data.Rows.Targets = next[float64](r, s.Rows)
	} else {
		data.Rows.Labels = next[int32](r, s.Rows)
	}
	for class := range s.Classes {
		data.Header.Classes = append(data.Header.Classes, fmt.Sprintf("%06d", class))
	}
	for range s.Splits {
		data.Rows.Partitions = append(data.Rows.Partitions, next[uint16](r, s.Rows))
	}
	for i := range s.Columns {
		column := &table.Column{Name: strconv.Itoa(i), Kind: table.Number}
		if s.Entries == nil {
			column.Numbers = next[float64](r, s.Rows)
		} else {
			column.Sparse = &table.Sparse{Rows: s.Rows, At: next[int32](r, s.Entries[i])}
			column.Sparse.Values = next[float64](r, s.Entries[i])
		}
		data.Columns = append(data.Columns, column)
	}
	return data, r.err
}

// arrays keeps the first error of a reader.
type arrays struct {
	in  io.Reader
	err error
}

func next[T uint16 | int32 | float64](r *arrays, length int) []T {
	if r.err != nil {
		return nil
	}
	values := make([]T, length)
	r.err = binary.Read(r.in, binary.LittleEndian, values)
	return values
}
