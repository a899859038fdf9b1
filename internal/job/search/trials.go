package search

import "slices"

// aliveTrials bounds how many inner searches ask at once, and with it the frames that
// workers must keep cached.
const aliveTrials = 8

// Trials reruns one strategy on several splits. The last search yields the selection;
// those before it exist for their held-out rows.
type Trials struct {
	Searches []Stored `json:"searches"`
}

func (Trials) kind() string { return "trials" }

// Asks implements Search.
func (t Trials) Asks() []Ask {
	var asks []Ask
	for _, i := range t.alive() {
		asks = append(asks, t.Searches[i].Asks()...)
	}
	return asks
}

// Finished implements Search.
func (t Trials) Finished() bool { return len(t.alive()) == 0 }

// Tell implements Search.
func (t Trials) Tell(id ID, answer Answer) Search {
	next := Trials{slices.Clone(t.Searches)}
	for _, i := range t.alive() {
		next.Searches[i] = Stored{t.Searches[i].Tell(id, answer)}
	}
	return next
}

// Outcome implements Search.
func (t Trials) Outcome() Outcome {
	last := len(t.Searches) - 1
	outcome := t.Searches[last].Outcome()
	outcome.Uneven = last > 0 && !t.Finished()
	for _, s := range t.Searches[:last] {
		outcome.Trials = append(outcome.Trials, s.Outcome())
	}
	return outcome
}

// alive lists the searches that may ask. The last goes first, so that progress shows a selection early.
func (t Trials) alive() []int {
	var alive []int
	for i := len(t.Searches) - 1; i >= 0 && len(alive) < aliveTrials; i-- {
		if !t.Searches[i].Finished() {
			alive = append(alive, i)
		}
	}
	return alive
}
