// Package search holds the selection strategies as pure state machines. A search asks
// for scores and is told answers; it never sees a matrix, a worker or a clock.
package search

import "slices"

// A Search is an immutable value, so a snapshot may be written while the job moves on.
// Its exported fields are its state, which must survive JSON.
type Search interface {
	// Asks lists the open asks.
	Asks() []Ask
	// Finished reports whether there are none, without building them.
	Finished() bool
	// Tell returns the search after an answer. An answer to no open ask changes nothing.
	Tell(id ID, answer Answer) Search
	// Outcome returns what the search has found so far.
	Outcome() Outcome

	// kind names the type in the log.
	kind() string
}

// An Outcome is a selection and the way to it.
type Outcome struct {
	// Selected lists each side's groups in order of their latest addition.
	Selected [][]int `json:"selected"`
	Alpha    int     `json:"alpha,omitempty"`
	Score    int64   `json:"score"`
	Steps    []Step  `json:"steps,omitempty"`
	// Vote takes the place of Alpha among three or more views.
	Vote *Vote `json:"vote,omitempty"`
	// LeftOut lists those of them that have shown no more than noise would.
	LeftOut []int `json:"left_out,omitempty"`
	// Sizes holds the best selection of each size, under Pudil's rule.
	Sizes []Record `json:"sizes,omitempty"`
	// Choice is there if the search was nested. Inner then has what the search without each fold
	// selects at the same size.
	Choice *Choice   `json:"choice,omitempty"`
	Inner  []Outcome `json:"inner,omitempty"`
	// Experts serve their categories' rows in place of Selected.
	Experts []Expert `json:"experts,omitempty"`
	// Trials holds the outcomes of the searches that were run only for their test figures.
	Trials []Outcome `json:"trials,omitempty"`
	// Uneven says that Trials have not all gone as far as this search, or the other way round.
	// Their test rows then say nothing of its selection.
	Uneven bool `json:"uneven,omitempty"`
}

// A Step is a move that was taken, and the moves that came closest to it.
type Step struct {
	Move
	Remove bool `json:"remove,omitempty"`
	// Floats says that the step went against the search's own direction.
	Floats bool `json:"floats,omitempty"`
	// Candidates counts, for each view, the groups that the step could have moved.
	Candidates []int  `json:"candidates,omitempty"`
	RunnersUp  []Move `json:"runners_up,omitempty"`
	// Among three or more views, a step moves Groups[0] of View, and Vote has the weights after it.
	View int   `json:"view,omitempty"`
	Vote *Vote `json:"vote,omitempty"`
}

// Selections returns each view's groups after each step, in group order.
func (o Outcome) Selections() [][][]int {
	selections := make([][][]int, len(o.Steps))
	selected := o.Selected
	for i, step := range slices.Backward(o.Steps) {
		for _, groups := range selected {
			selections[i] = append(selections[i], slices.Sorted(slices.Values(groups)))
		}
		selected = step.Apply(selected) // a step undoes itself
	}
	return selections
}

// Rounds counts the steps in the search's own direction.
func (o Outcome) Rounds() int {
	rounds := 0
	for _, step := range o.Steps {
		if !step.Floats {
			rounds++
		}
	}
	return rounds
}

// Apply returns the selection after the step.
func (s Step) Apply(selected [][]int) [][]int {
	next := make([][]int, len(selected))
	for side, groups := range selected {
		next[side] = toggle(groups, s.moved(side))
	}
	return next
}

// moved returns the group that the step moves in a view, or Nothing.
func (s Step) moved(view int) int {
	switch {
	case s.Vote == nil:
		return s.Groups[view]
	case view == s.View:
		return s.Groups[0]
	}
	return Nothing
}
