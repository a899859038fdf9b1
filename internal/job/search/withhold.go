package search

// A Withholding sets one validation fold aside.
type Withholding struct {
	// Search is the split of a search that never sees the fold, and Withheld the one that scores it alone.
	Search, Withheld Split
}

// Withholdings lists the folds that a split can do without. It needs three, so that a search is left with
// one to train on and one to score. In a split by time each search has the folds before the withheld one.
func (s Split) Withholdings() []Withholding {
	var list []Withholding
	for fold := 1; fold <= s.Folds; fold++ {
		switch {
		case s.Kind == Forward && fold > 1:
			earlier := Split{Kind: Forward, Partition: s.Partition, Folds: fold - 1}
			list = append(list, Withholding{earlier, Split{Kind: Forward, Partition: s.Partition, Folds: fold, Only: fold}})
		case (s.Kind == Validation || s.Kind == Repeated) && s.Folds >= 3:
			// The other shuffles would bring the fold's rows back.
			others := Split{Kind: Validation, Partition: s.Partition, Folds: s.Folds, Without: fold}
			list = append(list, Withholding{others, Split{Kind: Validation, Partition: s.Partition, Folds: s.Folds, Only: fold}})
		}
	}
	return list
}

// FrameCount returns the length of Frames.
func (s Split) FrameCount() int { return len(s.cuts()) }

// Whole returns a frame that trains on every row that a validation split trains on or scores, and scores none.
func (s Split) Whole() Frame {
	parts := s.withoutFold([]Span{only(TrainPart), {FirstFoldPart, FirstFoldPart + s.Folds}})
	rows := Rows{Partition: s.Partition, Parts: parts}
	return Frame{Encode: rows, Train: rows, Score: Rows{Partition: s.Partition}}
}

// cuts returns those of the split's kind, narrowed by Only and Without.
func (s Split) cuts() (cuts []cut) {
	for _, c := range splitKinds[s.Kind](s, Span{FirstFoldPart, FirstFoldPart + s.Folds}) {
		fold := c.score[0].From - FirstFoldPart + 1
		if s.Only > 0 && fold != s.Only || s.Without > 0 && fold == s.Without {
			continue
		}
		c.train = s.withoutFold(c.train)
		cuts = append(cuts, c)
	}
	return cuts
}

// withoutFold takes the fold Without out of some spans. It spells equal rows alike, so that their frames share
// what a worker has cached.
func (s Split) withoutFold(spans []Span) []Span {
	var kept []Span
	part := FirstFoldPart + s.Without - 1
	for _, span := range spans {
		pieces := []Span{span}
		if s.Without > 0 && span.From <= part && part < span.To {
			pieces = []Span{{span.From, part}, {part + 1, span.To}}
		}
		for _, piece := range pieces {
			if piece.From < piece.To {
				kept = append(kept, piece)
			}
		}
	}
	return kept
}
