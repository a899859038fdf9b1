package table

import "slices"

// Sparse holds a Number column that is mostly zeros.
type Sparse struct {
	Rows int
	// At lists, ascending, the rows that are not zero, and Values their numbers. NaN is a missing value.
	At     []int32
	Values []float64
}

// Dense returns a Number column's value in every row, however it is held. Callers must not change them.
func (c *Column) Dense() []float64 {
	if c.Sparse == nil {
		return c.Numbers
	}
	numbers := make([]float64, c.Sparse.Rows)
	for i, row := range c.Sparse.At {
		numbers[row] = c.Sparse.Values[i]
	}
	return numbers
}

// Number returns one row's value of a Number column, however it is held.
func (c *Column) Number(row int) float64 {
	if c.Sparse == nil {
		return c.Numbers[row]
	}
	if i, found := slices.BinarySearch(c.Sparse.At, int32(row)); found {
		return c.Sparse.Values[i]
	}
	return 0
}

func (s *Sparse) violation() string {
	if len(s.At) != len(s.Values) || FirstInfinite(s.Values) >= 0 {
		return "an entry has no finite value"
	}
	previous := int32(-1)
	for _, row := range s.At {
		if row <= previous || int(row) >= s.Rows {
			return "its rows are out of order or range"
		}
		previous = row
	}
	return ""
}

// Zeros makes a Number column of zeros, which takes no memory.
func Zeros(name string, rows int) *Column {
	return &Column{Name: name, Kind: Number, Sparse: &Sparse{Rows: rows}}
}

// Add sets the number of a row after all that s has.
func (s *Sparse) Add(row int, number float64) {
	if number != 0 {
		s.At = append(s.At, int32(row))
		s.Values = append(s.Values, number)
	}
}
