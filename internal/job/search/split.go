package search

// A Split stands for a list of frames. It is what searches, asks and tasks carry, since it is as
// small for a thousand folds as for one.
type Split struct {
	Kind      SplitKind `json:"kind"`
	Partition int       `json:"partition"`
	// Folds is the number of validation folds in the partition.
	Folds int `json:"folds"`
	// Categories, unless empty, narrows the training rows to those of these categories. It ascends.
	Categories []int `json:"categories,omitempty"`
}

// A SplitKind is one way to make frames of a partition's parts.
type SplitKind string

// The kinds of split.
const (
	// Validation scores each validation fold by a model of all the other parts, the test rows aside.
	Validation SplitKind = "validation"
	// Test scores the test rows by a model of the training part alone.
	Test SplitKind = "test"
	// Refit scores them by a model of all the other rows.
	Refit SplitKind = "refit"
)

// A cut is the parts that train in one frame, and those that are scored.
type cut struct{ train, score []Span }

// splitKinds is the only place that says which rows train.
var splitKinds = map[SplitKind]func(folds Span) []cut{
	Validation: func(folds Span) (cuts []cut) {
		for part := folds.From; part < folds.To; part++ {
			others := []Span{only(TrainPart), {folds.From, part}, {part + 1, folds.To}}
			cuts = append(cuts, cut{others, []Span{only(part)}})
		}
		return cuts
	},
	Test: func(Span) []cut {
		return []cut{{[]Span{only(TrainPart)}, []Span{only(TestPart)}}}
	},
	Refit: func(folds Span) []cut {
		return []cut{{[]Span{only(TrainPart), folds}, []Span{only(TestPart)}}}
	},
}

// Frames lists the split's frames. The encoding always sees all the training rows, whatever their category.
func (s Split) Frames() []Frame {
	var frames []Frame
	for _, c := range splitKinds[s.Kind](Span{FirstFoldPart, FirstFoldPart + s.Folds}) {
		train := withoutEmpty(c.train)
		frames = append(frames, Frame{
			Encode: Rows{Partition: s.Partition, Parts: train},
			Train:  Rows{Partition: s.Partition, Parts: train, Categories: s.Categories},
			Score:  Rows{Partition: s.Partition, Parts: c.score},
		})
	}
	return frames
}

// withoutEmpty spells equal rows alike, so that their frames share what a worker has cached.
func withoutEmpty(spans []Span) []Span {
	var kept []Span
	for _, span := range spans {
		if span.From < span.To {
			kept = append(kept, span)
		}
	}
	return kept
}

// TrainingOn returns the split with its training rows narrowed to some categories.
func (s Split) TrainingOn(categories []int) Split {
	s.Categories = categories
	return s
}
