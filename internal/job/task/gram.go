package task

import (
	"slices"

	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/search"
)

const (
	// stripValues is about a second's work, where the kernel is costly enough for strips.
	stripValues = 1 << 18
	maxStrips   = 1024
	// Every task of a board lists its matrices, and every checkpoint its strips. So a board takes no more
	// matrices once it has this many of either. A fit computes the rows of any other matrix itself.
	maxBoardGrams  = 1024
	maxBoardStrips = 1 << 16
)

// A Gram is the kernel matrix of a frame's training rows. Part tasks compute it in strips of rows.
type Gram struct {
	Frame   search.Frame `json:"frame"`
	Learner int          `json:"learner"`
	Groups  []int        `json:"groups"`
	// Strips are its units among those of the board's other matrices.
	Strips Range `json:"strips"`
}

// Rows returns the rows of one strip, of a matrix that has so many.
func (g Gram) Rows(strip, rows int) Range {
	height := g.height(rows)
	from := (strip - g.Strips.From) * height
	return Range{min(from, rows), min(from+height, rows)}
}

// Strip is the inverse of Rows.
func (g Gram) Strip(row, rows int) int { return g.Strips.From + row/g.height(rows) }

func (g Gram) height(rows int) int { return (rows + g.Strips.Len() - 1) / g.Strips.Len() }

// Grams are the matrices that a board's tasks wait for.
type Grams []Gram

// GramsOfAsk returns the matrices of an ask without moves. Any other ask keeps the workers
// busy with its candidates, and each fit computes the rows that it needs.
func GramsOfAsk(spec *job.Spec, ask search.Ask) (grams Grams) {
	for _, side := range ask.Sides {
		if ask.ScoresBase() {
			grams = grams.with(spec, ask.Split.Frames(), side.Learner, side.Base)
		}
	}
	return grams
}

// GramsOfFinish returns the matrices of the models that finish a run.
func GramsOfFinish(spec *job.Spec, run int, outcome search.Outcome) (grams Grams) {
	for trial, found := range append(slices.Clone(outcome.Trials), outcome) {
		for side, view := range spec.Runs[run].Views {
			if spec.Learners[view.Learner].Strips && !grams.full() {
				frames := append(spec.ValidationFrames(trial), spec.TestFrame(trial))
				grams = grams.with(spec, frames, view.Learner, found.Selected[side])
			}
		}
	}
	return grams
}

func (grams Grams) with(spec *job.Spec, frames []search.Frame, learner int, groups []int) Grams {
	if !spec.Learners[learner].Strips || len(groups) == 0 {
		return grams
	}
	for _, frame := range frames {
		if grams.full() {
			break
		}
		trial := spec.Trials[frame.Train.Partition]
		rows := trial.TrainRows + trial.ValidationRows
		strips := min(1+rows*rows/stripValues, maxStrips)
		from := grams.units().To
		grams = append(grams, Gram{frame, learner, groups, Range{from, from + strips}})
	}
	return grams
}

func (grams Grams) full() bool {
	return len(grams) >= maxBoardGrams || grams.units().Len() >= maxBoardStrips
}

func (grams Grams) units() Range {
	if len(grams) == 0 {
		return Range{}
	}
	return Range{0, grams[len(grams)-1].Strips.To}
}

// Await makes the board start with the strips of some matrices, less those that are stored already.
func (b *Board) Await(grams Grams, saved SavedMargins) *Margins {
	b.template.Grams = grams
	b.strips = newMargins(grams.units(), saved)
	return b.strips
}
