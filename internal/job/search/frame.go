package search

import "slices"

// A partition of the prepared data gives every row one of these parts.
const (
	TrainPart = 0 // trains in every fold and is never scored
	TestPart  = 1
	// FirstFoldPart + v is validation fold v. A plain hold-out split has one fold.
	FirstFoldPart = 2
)

// Rows picks the rows that a partition assigns to any of Parts.
type Rows struct {
	Partition int   `json:"partition"`
	Parts     []int `json:"parts"`
	// Categories, unless empty, narrows the rows to those of these categories. It ascends.
	Categories []int `json:"categories,omitempty"`
}

// A Frame says which rows fit the encoding, which train and which are scored.
type Frame struct {
	Encode Rows `json:"encode"`
	Train  Rows `json:"train"`
	Score  Rows `json:"score"`
}

// TrainingOn returns the frames with their training rows narrowed to some categories.
func TrainingOn(frames []Frame, categories []int) []Frame {
	frames = slices.Clone(frames)
	for i := range frames {
		frames[i].Train.Categories = categories
	}
	return frames
}
