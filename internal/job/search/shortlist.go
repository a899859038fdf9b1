package search

import "slices"

// With a shortlist, a step takes two asks. The first ranks all its moves by a stand-in, and the second scores
// those that came first by the learner itself. Only the second's scores enter the search, so a set of groups
// still has one score. If they leave a doubt that the best move was listed, both are put again for a longer list.

// widening is how many times longer a list gets when a step is tried again.
const widening = 4

// A Shortlist is how far a step has come with its list. It is zero between steps.
type Shortlist struct {
	// Widened counts the times that the step has been tried again.
	Widened int `json:"widened,omitempty"`
	// Ranked is the answer to the first ask, once it is in.
	Ranked []Move `json:"ranked,omitempty"`
}

// ask returns the open ask: the step's own, or one of the two that take its place.
func (f Floating) ask() Ask {
	ask := f.ranking()
	if f.Walk.Shortlist.Ranked == nil {
		return ask
	}
	return ask.Shortlisted(f.Walk.Shortlist.Ranked)
}

// ranking returns the step's ask, with a stand-in on each side that has more moves than its list holds.
func (f Floating) ranking() Ask {
	ask := f.stepAsk()
	for i, view := range f.Space.Views {
		size := view.Shortlist
		for range f.Walk.Shortlist.Widened {
			size = min(size, len(view.Groups)) * widening
		}
		if side := &ask.Sides[i]; size > 0 && size < len(side.Moves) {
			side.StandIn = true
			ask.Shortlist += size
		}
	}
	ask.Optimistic = ask.Shortlist > 0 && len(ask.Sides) == 1 && !f.approximates(ask)
	return ask
}

// approximates reports whether a ranking may well miss the best move.
func (f Floating) approximates(ranking Ask) bool {
	for i, side := range ranking.Sides {
		if side.StandIn && f.Space.Views[i].Approximate {
			return true
		}
	}
	return false
}

// Shortlisted returns the ask that follows a ranking. A side that had a stand-in keeps the groups of the listed moves.
func (a Ask) Shortlisted(ranked []Move) Ask {
	a.Shortlist = 0
	a.Optimistic = false
	a.Sides = slices.Clone(a.Sides)
	for i, side := range a.Sides {
		if !side.StandIn {
			continue
		}
		var moves []int
		for _, move := range ranked {
			if move.Groups[i] != Nothing {
				moves = append(moves, move.Groups[i])
			}
		}
		slices.Sort(moves)
		a.Sides[i] = Side{Learner: side.Learner, Base: side.Base, Moves: slices.Compact(moves)}
	}
	return a
}

// advance returns the search after the answer to its ask.
func (f Floating) advance(answer Answer) Floating {
	list, ranking := f.Walk.Shortlist, f.ranking()
	switch {
	case ranking.Shortlist > 0 && list.Ranked == nil:
		f.Walk.Shortlist.Ranked = answer.Best
	case ranking.Shortlist > 0 && f.doubts(ranking, answer):
		f.Walk.Shortlist = Shortlist{Widened: list.Widened + 1}
	default:
		f.Walk.Shortlist = Shortlist{}
		return f.step(answer)
	}
	return f
}

// doubts reports whether the scores of a shortlist call for a longer one. After a rough stand-in they do once,
// if they would end the search. After a close one they do while a move that was left out might have been taken.
func (f Floating) doubts(ranking Ask, scored Answer) bool {
	if f.approximates(ranking) {
		return f.Walk.Shortlist.Widened == 0 && f.Walk.Phase == leading && !f.takes(f.after(scored))
	}
	rival := bestLeftOut(f.Walk.Shortlist.Ranked, scored.Best)
	return ranking.Compare(rival, scored.Best[0]) < 0 && f.takes(f.after(Answer{[]Move{rival}}))
}

// bestLeftOut returns how good a move may be that was ranked below the list: as good as the last on it, plus twice
// the most by which the stand-in was seen to underrate one.
func bestLeftOut(ranked, scored []Move) Move {
	last := ranked[len(ranked)-1]
	var underrated int64
	for _, move := range scored {
		rated := last // a pair of listed groups need not be listed itself
		if i := slices.IndexFunc(ranked, func(r Move) bool { return r.Groups == move.Groups }); i >= 0 {
			rated = ranked[i]
		}
		underrated = max(underrated, move.Score-rated.Score)
	}
	last.Score += 2 * underrated
	return last
}
