package search

import "slices"

// A round of a floating search leads with one step, then floats the other way for as long as that pays.
type phase string

const (
	starting phase = "starting" // scores a first selection that is not empty
	leading  phase = "leading"
	floating phase = "floating"
	finished phase = "finished"
)

// A Walk is how far a floating search has come.
type Walk struct {
	Phase phase `json:"phase"`
	// Found is the best selection. Detour is where the search stands, if that is somewhere else.
	Found  Outcome  `json:"found"`
	Detour *Outcome `json:"detour,omitempty"`
	// Peak is the highest score that Found has had since it fitted MaxGroups.
	Peak   int64 `json:"peak,omitempty"`
	Rounds int   `json:"rounds,omitempty"`
	// Misses counts the rounds since Found was reached.
	Misses int `json:"misses,omitempty"`
	// Led is the move that opened this round.
	Led [2]int `json:"led"`
	// Records holds the best selection of each size, smallest first, if the rules need them.
	Records []Record `json:"records,omitempty"`
}

// A Record is the best selection seen of one size.
type Record struct {
	Size     int     `json:"size"`
	Selected [][]int `json:"selected"`
	Alpha    int     `json:"alpha,omitempty"`
	Score    int64   `json:"score"`
}

func (w Walk) here() Outcome {
	if w.Detour != nil {
		return *w.Detour
	}
	return w.Found
}

func (w Walk) findRecord(size int) (int, bool) {
	return slices.BinarySearchFunc(w.Records, size, func(r Record, size int) int { return r.Size - size })
}

func (f Floating) ask() Ask {
	here := f.Walk.here()
	ask := Ask{Frames: f.Space.Frames, Metric: f.Space.Metric}
	ask.Remove = f.Walk.Phase != starting && (f.Walk.Phase == leading) == f.Rules.Backward
	for side, view := range f.Space.Views {
		base := slices.Sorted(slices.Values(here.Selected[side]))
		var moves []int
		switch {
		case f.Walk.Phase == starting:
		case ask.Remove:
			moves = without(base, view.Keep)
		default:
			moves = without(view.Groups, base)
		}
		if f.Walk.Phase == floating && (!f.Rules.Pudil || f.Rules.Strict) {
			moves = without(moves, f.Walk.Led[side:side+1])
		}
		ask.Sides = append(ask.Sides, Side{Learner: view.Learner, Base: base, Moves: moves})
	}
	ask.OneGroup = len(ask.Sides) == 2 && !ask.Remove && f.Rules.MaxGroups == here.size()+1
	return ask
}

// advance returns the search after the answer to its ask.
func (f Floating) advance(answer Answer) Floating {
	w, best := &f.Walk, answer.Best[0]
	switch w.Phase {
	case starting:
		w.Found.Score, w.Found.Alpha, w.Phase = best.Score, best.Alpha, leading
		f.arrive(w.Found, true)
	case leading:
		next := w.here().take(answer, f.Rules.Backward)
		improves := f.improves(next)
		if !improves && w.Misses >= f.Rules.Patience {
			w.Phase = finished
			break
		}
		w.Phase, w.Led, w.Rounds, w.Misses = floating, best.Groups, w.Rounds+1, w.Misses+1
		f.arrive(next, improves)
	default:
		if next := w.here().take(answer, !f.Rules.Backward); f.floatsTo(next) {
			f.arrive(next, f.improves(next))
		} else {
			w.Phase = leading
		}
	}
	return f.settle()
}

// improves reports whether a selection replaces the best one.
func (f Floating) improves(next Outcome) bool {
	found, gain := f.Walk.Found, max(f.Rules.MinGain*int64(f.Space.Rows), 1)
	switch {
	case !f.fits(found):
		return true
	case !f.fits(next):
		return false
	case next.size() > found.size():
		return next.Score >= found.Score+gain
	case next.size() == found.size():
		return next.Score > found.Score
	case f.Rules.Backward:
		return next.Score > f.Walk.Peak-gain
	}
	return next.Score >= found.Score
}

func (f Floating) fits(o Outcome) bool {
	return f.Rules.MaxGroups == 0 || o.size() <= f.Rules.MaxGroups
}

// floatsTo reports whether a step against the search's direction is taken. A backward search
// may be forced downhill by MaxGroups, and only the records keep it from going round in circles.
func (f Floating) floatsTo(next Outcome) bool {
	here := f.Walk.here()
	i, recorded := f.Walk.findRecord(next.size())
	switch {
	case recorded && next.Score <= f.Walk.Records[i].Score:
		return false
	case recorded && f.Rules.Pudil && !f.Rules.Strict:
		return true
	case f.Rules.Backward, f.Rules.Strict:
		return next.Score > here.Score
	}
	return next.Score >= here.Score
}

// arrive moves the walk to a selection.
func (f *Floating) arrive(next Outcome, best bool) {
	w := &f.Walk
	if w.Detour = &next; best {
		w.Found, w.Detour, w.Misses = next, nil, 0
	}
	if best && f.fits(next) {
		w.Peak = max(w.Peak, next.Score)
	}
	if !f.Rules.Pudil && !f.Rules.Backward {
		return
	}
	record := Record{Size: next.size(), Alpha: next.Alpha, Score: next.Score}
	if f.Rules.Pudil {
		record.Selected = next.Selected
	}
	if i, recorded := w.findRecord(record.Size); !recorded {
		w.Records = slices.Concat(w.Records[:i], []Record{record}, w.Records[i:])
	} else if record.Score > w.Records[i].Score {
		w.Records = slices.Concat(w.Records[:i], []Record{record}, w.Records[i+1:])
	}
}

// settle passes over phases that have nothing to ask.
func (f Floating) settle() Floating {
	if f.Walk.Phase == floating && (f.Rules.Straight || f.tooEarlyToFloat() || f.ask().ScoresBase()) {
		f.Walk.Phase = leading
	}
	if f.Walk.Phase == leading && (f.atItsLimit() || f.ask().ScoresBase()) {
		f.Walk.Phase = finished
	}
	return f
}

// tooEarlyToFloat is Pudil's condition that a search float only from its third group on.
func (f Floating) tooEarlyToFloat() bool {
	moved := f.Walk.here().size()
	for _, view := range f.Space.Views {
		if f.Rules.Backward {
			moved -= len(view.Groups)
		} else {
			moved -= len(view.Keep)
		}
	}
	return f.Rules.Pudil && max(moved, -moved) <= 2
}

func (f Floating) atItsLimit() bool {
	size := f.Walk.here().size()
	if f.Rules.MaxSteps > 0 && f.Walk.Rounds >= f.Rules.MaxSteps && f.fits(f.Walk.Found) {
		return true
	}
	if f.Rules.Backward {
		return size <= max(f.Rules.MinGroups, 1)
	}
	return f.Rules.MaxGroups > 0 && size >= f.Rules.MaxGroups
}

// take returns the outcome after the answer's best move.
func (o Outcome) take(answer Answer, remove bool) Outcome {
	step := Step{Move: answer.Best[0], Remove: remove, RunnersUp: answer.Best[1:]}
	return Outcome{
		Selected: step.Apply(o.Selected),
		Alpha:    step.Alpha,
		Score:    step.Score,
		Steps:    append(slices.Clip(o.Steps), step),
	}
}

func (o Outcome) size() int {
	size := 0
	for _, groups := range o.Selected {
		size += len(groups)
	}
	return size
}

// without returns the groups that are not in the ascending list others.
func without(groups, others []int) []int {
	return slices.DeleteFunc(slices.Clone(groups), func(group int) bool {
		_, found := slices.BinarySearch(others, group)
		return found
	})
}
