package search

import "math"

// A View is the groups that one learner may choose from, in group order.
type View struct {
	Learner int   `json:"learner"`
	Groups  []int `json:"groups"`
	// DrawnFrom lists all the view's groups, if Groups are those of them that looked best on the scored rows.
	DrawnFrom []int `json:"drawn_from,omitempty"`
	// Keep lists those of Groups that are always selected.
	Keep []int `json:"keep,omitempty"`
	// Shortlist is how many of a step's candidates get a full fit, after a stand-in has ranked them all.
	// 0 is all of them. Approximate says that the stand-in may well miss the best.
	Shortlist   int  `json:"shortlist,omitempty"`
	Approximate bool `json:"approximate,omitempty"`
}

// A Space is what a search chooses from and how its choices are scored.
type Space struct {
	Split  Split  `json:"split"`
	Views  []View `json:"views"`
	Metric string `json:"metric"`
	// Rows counts the scored rows.
	Rows int `json:"rows"`
	// Prices are there if the search has a Rules.MaxCost.
	Prices Prices `json:"prices,omitempty"`
}

// kept returns the selection of the groups that are always selected.
func (s Space) kept() (selected [][]int) {
	for _, view := range s.Views {
		selected = append(selected, view.Keep)
	}
	return selected
}

// Endless is the patience of a search that visits every size.
const Endless = math.MaxInt32

// Rules vary a floating search. Their zero value is the search of Figueroa et al. 2018.
type Rules struct {
	// MaxSteps bounds the rounds, and MaxGroups the selection. 0 is no bound.
	MaxSteps  int `json:"max_steps,omitempty"`
	MaxGroups int `json:"max_groups,omitempty"`
	// MaxCost bounds what the selection costs at Space.Prices. 0 is no bound.
	MaxCost float64 `json:"max_cost,omitempty"`
	// MinGain is what more groups must be worth, in points per row.
	MinGain int64 `json:"min_gain,omitempty"`
	// Patience is how many rounds in a row may fail to improve on the best selection, or Endless.
	Patience int `json:"patience,omitempty"`
	// Pudil floats by the best score of each size (Pudil et al. 1994), not by the current score.
	Pudil bool `json:"pudil,omitempty"`
	// Strict adds mlxtend's conditions to Pudil's: floating spares what the round has moved,
	// and must beat the current score too.
	Strict bool `json:"strict,omitempty"`
	// Straight never floats.
	Straight bool `json:"straight,omitempty"`
	// MinGroups is where a backward search stops, if that is above 1.
	MinGroups int `json:"min_groups,omitempty"`
	// Backward starts from all groups, and removes where the others add.
	Backward bool `json:"backward,omitempty"`
	// Plateau names a smooth metric, which chooses the forward steps until the search's own leaves its floor.
	Plateau string `json:"plateau,omitempty"`
}

// Floating is SFFS over one view and Dual SFFS over two (Figueroa et al. 2018).
// Each round adds the best move if it strictly gains, then removes the best move
// for as long as that loses nothing, sparing what the round has added.
type Floating struct {
	Space Space `json:"space"`
	Rules Rules `json:"rules"`
	Walk  Walk  `json:"walk"`
}

func startFloating(s Setup) Search {
	if s.Rules.Plateau != "" && !s.Rules.Backward {
		return startPlateau(s)
	}
	return NewFloating(s.Space, s.Rules)
}

// NewFloating starts a floating search.
func NewFloating(space Space, rules Rules) Floating {
	f := Floating{Space: space, Rules: rules, Walk: Walk{Phase: leading}}
	for _, view := range space.Views {
		start := view.Keep
		if rules.Backward {
			start = view.Groups
		}
		f.Walk.Found.Selected = append(f.Walk.Found.Selected, start)
	}
	if f.Walk.Found.size() > 0 {
		f.Walk.Phase = starting
	}
	return f.settle()
}

func (Floating) kind() string { return "floating" }

// Outcome implements Search.
func (f Floating) Outcome() Outcome {
	outcome := f.Walk.Found
	if f.Rules.Pudil {
		outcome.Sizes = f.Walk.Records
	}
	return outcome
}

// Asks implements Search.
func (f Floating) Asks() []Ask {
	if f.Walk.Phase == finished {
		return nil
	}
	return []Ask{f.ask()}
}

// Finished implements Search.
func (f Floating) Finished() bool { return f.Walk.Phase == finished }

// Tell implements Search.
func (f Floating) Tell(id ID, answer Answer) Search {
	if f.Walk.Phase == finished || f.ask().ID() != id {
		return f
	}
	return f.advance(answer)
}
