package search

import "slices"

// A round of a floating search leads with one step in its own direction (an addition, unless it runs
// backward), then floats the other way for as long as that pays.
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
	// Found is the best selection. Detour is where the search stands, if that is somewhere else:
	// with patience it goes on past steps that gain nothing, in the hope of a later gain.
	Found  Outcome  `json:"found"`
	Detour *Outcome `json:"detour,omitempty"`
	// Peak is the highest score that Found has had since it fitted MaxGroups. A backward search measures
	// its losses from there, or many removals that each lose less than MinGain could lose a lot.
	Peak   int64 `json:"peak,omitempty"`
	Rounds int   `json:"rounds,omitempty"`
	// Misses counts the rounds since Found was reached.
	Misses int `json:"misses,omitempty"`
	// Led is the move that opened this round.
	Led [2]int `json:"led"`
	// Records holds the best selection of each size, smallest first, if the rules need them.
	Records []Record `json:"records,omitempty"`
	// Shortlist is that of the step under way.
	Shortlist Shortlist `json:"shortlist,omitzero"`
}

// A Record is the best selection seen of one size.
type Record struct {
	Size     int     `json:"size"`
	Selected [][]int `json:"selected"`
	Alpha    int     `json:"alpha,omitempty"`
	Score    int64   `json:"score"`
	Vote     *Vote   `json:"vote,omitempty"`
	// HeldOut, after a nested search, is what the selections of this size score on the rows withheld from them.
	HeldOut int64 `json:"held_out,omitempty"`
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

// stepAsk returns the question of the step under way, with all its moves.
func (f Floating) stepAsk() Ask {
	here := f.Walk.here()
	ask := Ask{Split: f.Space.Split, Metric: f.Space.Metric}
	ask.Remove = f.Walk.Phase != starting && (f.Walk.Phase == leading) == f.Rules.Backward
	for side, view := range f.Space.Views {
		base := slices.Sorted(slices.Values(here.Selected[side]))
		var moves []int
		switch {
		case f.Walk.Phase == starting: // it wants the base alone scored
		case ask.Remove:
			moves = without(base, view.Keep)
		default:
			moves = without(view.Groups, base)
		}
		// Undoing the round's own move would only return to where the round began. Pudil's rule needs no such
		// ban, since that selection cannot beat its own record.
		if f.Walk.Phase == floating && (!f.Rules.Pudil || f.Rules.Strict) {
			moves = without(moves, f.Walk.Led[side:side+1])
		}
		ask.Sides = append(ask.Sides, Side{Learner: view.Learner, Base: base, Moves: moves})
	}
	// With room for one more group, a pair would be one too many.
	ask.OneGroup = len(ask.Sides) == 2 && !ask.Remove && f.Rules.MaxGroups == here.size()+1
	return ask
}

// step returns the search after the best moves of the step under way.
func (f Floating) step(answer Answer) Floating {
	switch f.Walk.Phase {
	case starting:
		start := f.Walk.Found
		start.Score = answer.Best[0].Score
		start.Alpha = answer.Best[0].Alpha
		f.Walk.Phase = leading
		f.moveTo(start, true)
	case leading:
		f.lead(f.after(answer))
	case floating:
		f.float(f.after(answer))
	}
	return f.settle()
}

// takes reports whether the search would step to a selection. A step that opens a round must gain,
// once patience has run out.
func (f Floating) takes(next Outcome) bool {
	if f.Walk.Phase == floating {
		return f.floatsTo(next)
	}
	return f.improves(next) || f.Walk.Misses < f.Rules.Patience
}

// lead opens a round with a step, or else ends the search.
func (f *Floating) lead(next Outcome) {
	w, improves := &f.Walk, f.improves(next)
	if !f.takes(next) {
		w.Phase = finished
		return
	}
	w.Phase = floating
	w.Led = next.Steps[len(next.Steps)-1].Groups
	w.Rounds++
	w.Misses++ // until moveTo finds that it was none
	f.moveTo(next, improves)
}

// float takes a step against the search's direction, or else ends the round.
func (f *Floating) float(next Outcome) {
	if !f.takes(next) {
		f.Walk.Phase = leading
		return
	}
	f.moveTo(next, f.improves(next))
}

// after returns where the best move of an answer would lead.
func (f Floating) after(answer Answer) Outcome {
	here, ask := f.Walk.here(), f.stepAsk()
	step := Step{
		Move: answer.Best[0], RunnersUp: answer.Best[1:],
		Remove: ask.Remove, Floats: f.Walk.Phase == floating, Candidates: ask.moveCounts(),
	}
	return Outcome{
		Selected: step.Apply(here.Selected),
		Alpha:    step.Alpha,
		Score:    step.Score,
		Steps:    append(slices.Clip(here.Steps), step), // clipped, since earlier states share the steps
	}
}

// improves reports whether a selection replaces the best one. A larger one must gain MinGain, one of
// the same size must gain at all, and a smaller one need only lose nothing. So each replacement raises the
// score, or keeps it and shrinks the selection, and a forward search cannot go round in circles.
func (f Floating) improves(next Outcome) bool {
	found, gain := f.Walk.Found, max(f.Rules.MinGain*int64(f.Space.Rows), 1)
	switch {
	case !f.fits(found): // a backward search is still above MaxGroups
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

// moveTo takes the walk to a selection, which may be the best so far.
func (f *Floating) moveTo(next Outcome, best bool) {
	w := &f.Walk
	if best {
		w.Found = next
		w.Detour = nil
		w.Misses = 0
	} else {
		w.Detour = &next
	}
	if best && f.fits(next) {
		w.Peak = max(w.Peak, next.Score)
	}
	if f.Rules.Pudil || f.Rules.Backward {
		f.record(next)
	}
}

// record notes a selection if it is the best of its size. It copies the records, which earlier states share.
func (f *Floating) record(o Outcome) {
	w := &f.Walk
	record := Record{Size: o.size(), Alpha: o.Alpha, Score: o.Score, Vote: o.Vote}
	if f.Rules.Pudil { // only then does the result list them
		record.Selected = o.Selected
	}
	i, recorded := w.findRecord(record.Size)
	switch {
	case !recorded:
		w.Records = slices.Concat(w.Records[:i], []Record{record}, w.Records[i:])
	case record.Score > w.Records[i].Score:
		w.Records = slices.Concat(w.Records[:i], []Record{record}, w.Records[i+1:])
	}
}

// settle passes over phases that have nothing to ask.
func (f Floating) settle() Floating {
	if f.Walk.Phase == floating && (f.Rules.Straight || f.tooEarlyToFloat() || f.stepAsk().ScoresBase()) {
		f.Walk.Phase = leading
	}
	if f.Walk.Phase == leading && (f.atItsLimit() || f.stepAsk().ScoresBase()) {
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

func (o Outcome) size() int {
	size := 0
	for _, groups := range o.Selected {
		size += len(groups)
	}
	return size
}

// without returns the groups of one ascending list that another lacks.
func without(groups, others []int) []int {
	left := slices.Clone(groups)[:0]
	for _, other := range others {
		i, found := slices.BinarySearch(groups, other)
		if found {
			left = append(left, groups[:i]...)
			groups = groups[i+1:]
		}
	}
	return append(left, groups...)
}
