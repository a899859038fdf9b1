package search

import "slices"

// Priced is one of the two searches of a Budgeted SFFS or Dual SFFS. It moves one group at a time.
type Priced struct {
	Path Floating `json:"path"`
	// PerCost has it add by gain per cost, and not by gain.
	PerCost bool `json:"per_cost,omitempty"`
	Poll    Poll `json:"poll,omitempty"`
}

// startForward starts SFFS or Dual SFFS.
func startForward(s Setup) Search {
	if s.Rules.MaxCost > 0 {
		return startBudgeted(s, startPriced)
	}
	return startFloating(s)
}

func startPriced(s Setup, perCost bool) Search {
	p := Priced{Path: NewFloating(s.Space, s.Rules), PerCost: perCost}
	p.Path.Walk.Phase = starting // the first gain counts from the score of the model without features
	return guided(p.settle())
}

func (Priced) kind() string { return "priced" }

// Asks implements Search.
func (p Priced) Asks() []Ask { return p.Poll.asks(p.Path.Space, p.questions()) }

// Finished implements Search.
func (p Priced) Finished() bool { return p.Path.Finished() }

// Outcome implements Search.
func (p Priced) Outcome() Outcome { return p.Path.Outcome() }

// Tell implements Search.
func (p Priced) Tell(id ID, answer Answer) Search {
	p.Poll = p.Poll.tell(p.Path.Space, p.questions(), id, answer)
	if !p.Poll.complete() {
		return p
	}
	var moves []Move
	for _, reply := range p.Poll {
		moves = append(moves, reply.Best...)
	}
	slices.SortFunc(moves, p.Path.stepAsk().Compare)
	if p.PerCost && p.Path.Walk.Phase == leading {
		p.Path.sortByGainPerCost(moves)
	}
	p.Path = p.Path.step(Answer{Best: moves[:min(len(moves), Kept)]})
	p.Poll = nil
	return p.settle()
}

// questions cuts the step's ask by view, and then by cost.
func (p Priced) questions() (questions []question) {
	if p.Finished() {
		return nil
	}
	whole := p.Path.stepAsk()
	if whole.ScoresBase() {
		return []question{{Ask: whole}}
	}
	for view, side := range whole.Sides {
		if len(side.Moves) == 0 {
			continue
		}
		q := question{Ask: whole, view: view, side: view, least: p.Path.leastTaken()}
		q.Slot = view
		q.Sides = slices.Clone(whole.Sides)
		for other := range q.Sides {
			if other != view {
				q.Sides[other].Moves = nil
			}
		}
		questions = append(questions, q)
	}
	return p.Path.affordable(questions)
}

// settle ends the search if it can afford nothing more.
func (p Priced) settle() Priced {
	if len(p.questions()) == 0 {
		p.Path.Walk.Phase = finished
	}
	return p
}
