package task

import (
	"github.com/tandem-fs/tandem/internal/job/search"
)

// cellSide is how many candidates of each side a cell of a Grid spans: one per byte of a vector register.
const cellSide = 32

// A Grid is the candidate pairs of an ask of two sides, cut into square cells.
// Consecutive cells share their candidates of the second side.
type Grid struct{ first, second int }

// NewGrid returns the grid of an ask of two sides.
func NewGrid(ask search.Ask) Grid {
	return Grid{ask.Sides[0].Candidates(), ask.Sides[1].Candidates()}
}

// Cells returns the number of cells.
func (g Grid) Cells() int { return spans(g.first) * spans(g.second) }

// Cell returns the candidates of each side that meet in a cell.
func (g Grid) Cell(cell int) [2]Range {
	return [2]Range{span(cell%spans(g.first), g.first), span(cell/spans(g.first), g.second)}
}

// Candidates returns the candidates that Fit tasks must cover in an ask of one side.
func Candidates(ask search.Ask) Range {
	if ask.ScoresBase() {
		return Range{0, 1}
	}
	return Range{1, ask.Sides[0].Candidates()}
}

func spans(candidates int) int { return (candidates + cellSide - 1) / cellSide }

func span(i, candidates int) Range { return Range{i * cellSide, min((i+1)*cellSide, candidates)} }
