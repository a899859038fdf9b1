package search

import "slices"

// A question is one of the asks of a step that takes several. Only one of its sides has moves.
type question struct {
	Ask
	// view is the one whose groups are moved, and side is its place in the ask.
	view, side int
	// least is the lowest score that matters. No shortlist is widened for less.
	least int64
}

// A Poll gathers the answers to the questions of a step, in their order. It is nil before the first.
type Poll []Reply

// A Reply is how far one question has come.
type Reply struct {
	Shortlist Shortlist `json:"shortlist,omitzero"`
	// Best is nil until it is answered.
	Best []Move `json:"best,omitempty"`
}

func (p Poll) reply(i int) Reply {
	if p == nil {
		return Reply{}
	}
	return p[i]
}

// with returns a copy of a poll of so many questions, with one reply changed.
func (p Poll) with(questions, i int, reply Reply) Poll {
	next := make(Poll, questions)
	copy(next, p)
	next[i] = reply
	return next
}

func (p Poll) complete() bool {
	return p != nil && !slices.ContainsFunc(p, func(r Reply) bool { return r.Best == nil })
}

// asks lists those that are open.
func (p Poll) asks(space Space, questions []question) (asks []Ask) {
	for i, q := range questions {
		if reply := p.reply(i); reply.Best == nil {
			asks = append(asks, q.open(space.Views[q.view], reply.Shortlist))
		}
	}
	return asks
}

// tell returns the poll after an answer.
func (p Poll) tell(space Space, questions []question, id ID, answer Answer) Poll {
	for i, q := range questions {
		reply, view := p.reply(i), space.Views[q.view]
		if reply.Best == nil && q.open(view, reply.Shortlist).ID() == id {
			return p.with(len(questions), i, q.advance(view, reply.Shortlist, answer))
		}
	}
	return p
}

// ranking returns the question's ask, with a stand-in if it has more moves than the view's shortlist holds.
func (q question) ranking(view View, list Shortlist) Ask {
	ask, size := q.Ask, view.Shortlist
	for range list.Widened {
		size *= widening
	}
	if size == 0 || size >= len(ask.Sides[q.side].Moves) {
		return ask
	}
	ask.Sides = slices.Clone(ask.Sides)
	ask.Sides[q.side].StandIn = true
	ask.Shortlist = size
	ask.Optimistic = len(ask.Sides) == 1 && !view.Approximate
	return ask
}

func (q question) open(view View, list Shortlist) Ask {
	if list.Ranked == nil {
		return q.ranking(view, list)
	}
	return q.ranking(view, list).Shortlisted(list.Ranked)
}

// advance follows shortlist.go, for each question by itself.
func (q question) advance(view View, list Shortlist, answer Answer) Reply {
	ranking := q.ranking(view, list)
	switch {
	case ranking.Shortlist > 0 && list.Ranked == nil:
		return Reply{Shortlist: Shortlist{Widened: list.Widened, Ranked: answer.Best}}
	case ranking.Shortlist > 0 && q.doubts(view, list, answer.Best):
		return Reply{Shortlist: Shortlist{Widened: list.Widened + 1}}
	}
	return Reply{Best: answer.Best}
}

func (q question) doubts(view View, list Shortlist, scored []Move) bool {
	if view.Approximate {
		return list.Widened == 0 && !q.Remove && scored[0].Score < q.least
	}
	rival := bestLeftOut(list.Ranked, scored)
	return q.Compare(rival, scored[0]) < 0 && rival.Score >= q.least
}

// leastTaken returns a score below which the step under way takes no move.
func (f Floating) leastTaken() int64 {
	switch {
	case f.Rules.Patience > 0 || f.Rules.Pudil:
		return 0
	case f.Walk.Phase == floating:
		return f.Walk.here().Score
	}
	return f.Walk.here().Score + 1
}
