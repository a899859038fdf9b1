package dense

import (
	"math"
	"slices"
)

// A Cholesky is the factor L of a symmetric matrix A = L·Lᵀ with no negative eigenvalue.
// The zero value is that of an empty matrix, and it grows a variable at a time.
//
// A variable that the earlier ones determine is left out: every solve gives it 0.
type Cholesky struct {
	// rows holds L row after row, each up to its diagonal, where the reciprocal stands. That is 0 if it is left out.
	rows []float64
	size int
}

func triangle(n int) int { return n * (n + 1) / 2 }

// Size returns the number of variables, with those left out.
func (c *Cholesky) Size() int { return c.size }

// Bytes returns the factor's size in memory.
func (c *Cholesky) Bytes() int64 { return int64(8 * cap(c.rows)) }

// Grow makes room for so many variables in all.
func (c *Cholesky) Grow(size int) { c.rows = slices.Grow(c.rows, max(triangle(size)-len(c.rows), 0)) }

// Append borders A with a row, given up to and with its diagonal. It leaves the new variable out,
// and returns false, unless the part of the diagonal that the others do not explain is above floor.
func (c *Cholesky) Append(row []float64, floor float64) bool {
	c.rows = append(c.rows, row[:c.size+1]...)
	own := c.rows[triangle(c.size):]
	known := own[:c.size]
	c.Forward(known)
	rest := own[c.size] - Dot(known, known)
	kept := rest > floor
	own[c.size] = 0
	if kept {
		own[c.size] = 1 / math.Sqrt(rest)
	}
	c.size++
	return kept
}

// Truncate keeps the first n variables.
func (c *Cholesky) Truncate(n int) {
	c.rows = c.rows[:triangle(n)]
	c.size = n
}

// CopyFrom makes c a copy of another factor, in its own memory.
func (c *Cholesky) CopyFrom(other *Cholesky) {
	c.rows = append(c.rows[:0], other.rows...)
	c.size = other.size
}

// Row returns row i of L before its diagonal, and the reciprocal of the diagonal or 0. The caller must not change it.
func (c *Cholesky) Row(i int) (before []float64, reciprocal float64) {
	row := c.rows[triangle(i):][:i+1]
	return row[:i], row[i]
}

// Forward replaces x by L⁻¹x. A shorter x stands for the first variables alone, here and below.
func (c *Cholesky) Forward(x []float64) {
	for i := range x {
		before, reciprocal := c.Row(i)
		x[i] = (x[i] - Dot(before, x)) * reciprocal
	}
}

// Backward replaces x by L⁻ᵀx.
func (c *Cholesky) Backward(x []float64) {
	for i := len(x) - 1; i >= 0; i-- {
		before, reciprocal := c.Row(i)
		x[i] *= reciprocal
		AddScaled(x[:i], -x[i], before)
	}
}

// Solve replaces x by A⁻¹x.
func (c *Cholesky) Solve(x []float64) {
	c.Forward(x)
	c.Backward(x)
}
