package search

import (
	"math"
	"slices"
)

// A partition of the prepared data gives every row one of these parts.
const (
	TrainPart = 0 // trains in every fold and is never scored
	TestPart  = 1
	// FirstFoldPart + v is validation fold v. A plain hold-out split has one fold.
	FirstFoldPart = 2
	// UnusedPart is in no frame. In a split by time it has, for one, the rows that come after the test rows.
	UnusedPart = math.MaxUint16
)

// A Span is the parts, or the partitions, from From up to, and without, To.
type Span struct {
	From int `json:"from"`
	To   int `json:"to"`
}

func only(part int) Span { return Span{part, part + 1} }

// Rows picks the rows that a partition assigns to some parts. Its size does not grow with their number.
type Rows struct {
	Partition int    `json:"partition"`
	Parts     []Span `json:"parts"`
	// Categories, unless empty, narrows the rows to those of these categories. It ascends.
	Categories []int `json:"categories,omitempty"`
}

// HasPart reports whether the rows of a part are among those picked.
func (r Rows) HasPart(part int) bool {
	return slices.ContainsFunc(r.Parts, func(s Span) bool { return s.From <= part && part < s.To })
}

// A Frame says which rows fit the encoding, which train and which are scored.
type Frame struct {
	Encode Rows `json:"encode"`
	Train  Rows `json:"train"`
	Score  Rows `json:"score"`
	// LeaveOneOut says that Train and Score are the same rows, and that each is predicted by all the others.
	LeaveOneOut bool `json:"leave_one_out,omitempty"`
}
