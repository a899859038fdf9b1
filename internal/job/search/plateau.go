package search

import "slices"

// Plateau starts a forward search under a metric that counts rows. Such a metric is flat while no model outvotes
// the commonest class, and a floating search would take the first group and stop. So while no step beats the model
// without features, a smooth metric chooses the steps, for as long as that gains. Then it gives way to the Floating search.
type Plateau struct {
	// Search stands at the steps so far, and tries the next by its own metric.
	Search Floating `json:"search"`
	// Floor is the score without features, once it is known.
	Floor *Move `json:"floor,omitempty"`
	// Guide takes the steps by the smooth metric. Guiding says that it is its turn.
	Guide   Floating `json:"guide"`
	Guiding bool     `json:"guiding,omitempty"`
	// Taken is the guide's latest step, while it is being scored by the search's metric.
	Taken *Step `json:"taken,omitempty"`
	// Start is where the search began, and ends if the guide gives up.
	Start Outcome `json:"start"`
}

func startPlateau(s Setup) Search {
	p := Plateau{Search: NewFloating(s.Space, s.Rules)}
	p.Start = p.Search.Walk.Found
	smooth := s.Space
	smooth.Metric = s.Rules.Plateau
	p.Guide = NewFloating(smooth, s.Rules.ofGuide())
	if p.Search.Finished() {
		return p.Search
	}
	p.Guide.Walk.Phase = starting // so that its first step has to gain too
	return p
}

// ofGuide returns the rules of the search by the smooth metric, which keeps these limits and only adds.
func (r Rules) ofGuide() Rules {
	return Rules{MaxSteps: r.MaxSteps, MaxGroups: r.MaxGroups, MaxCost: r.MaxCost, Straight: true}
}

func (Plateau) kind() string { return "plateau" }

// Asks implements Search.
func (p Plateau) Asks() []Ask {
	switch {
	case p.Floor == nil:
		return []Ask{p.scoring(make([][]int, len(p.Start.Selected)))}
	case p.Taken != nil:
		return []Ask{p.scoring(p.Guide.Walk.Found.Selected)}
	case p.Guiding:
		return p.Guide.Asks()
	}
	return p.Search.Asks()
}

// scoring returns the ask for the score of a selection.
func (p Plateau) scoring(selected [][]int) Ask {
	ask := Ask{Split: p.Search.Space.Split, Metric: p.Search.Space.Metric}
	for side, view := range p.Search.Space.Views {
		ask.Sides = append(ask.Sides, Side{Learner: view.Learner, Base: slices.Sorted(slices.Values(selected[side]))})
	}
	return ask
}

// Finished implements Search.
func (Plateau) Finished() bool { return false }

// Outcome implements Search. No step on the plateau has helped yet.
func (p Plateau) Outcome() Outcome { return p.Start }

// Tell implements Search.
func (p Plateau) Tell(id ID, answer Answer) Search {
	switch {
	case p.Asks()[0].ID() != id:
		return p
	case p.Floor == nil:
		p.Floor = &answer.Best[0]
		p.Start.Score, p.Start.Alpha = p.Floor.Score, p.Floor.Alpha
		return p
	case p.Taken != nil:
		return p.follow(answer.Best[0])
	case p.Guiding:
		return p.guide(answer)
	}
	return p.try(answer)
}

// try lets the search take its own step, and keeps that only if it leaves the plateau.
func (p Plateau) try(answer Answer) Search {
	before := p.Search
	next := before.advance(answer)
	switch {
	case next.Walk.here().Score > p.Floor.Score:
		return next
	case before.Walk.Phase == starting:
		p.Start = next.Walk.Found
		p.Search = next
		p.Guiding = next.Finished()
	case next.Walk.Rounds == before.Walk.Rounds && !next.Finished(): // its shortlist needs another ask
		p.Search = next
	default:
		p.Search.Walk.Shortlist = Shortlist{}
		p.Guiding = true
	}
	return p.unlessGivenUp()
}

func (p Plateau) guide(answer Answer) Search {
	rounds := p.Guide.Walk.Rounds
	p.Guide = p.Guide.advance(answer)
	if steps := p.Guide.Walk.Found.Steps; p.Guide.Walk.Rounds > rounds {
		p.Taken = &steps[len(steps)-1]
		return p
	}
	return p.unlessGivenUp()
}

// follow takes the search along the guide's step, which has scored so under the search's own metric.
func (p Plateau) follow(scored Move) Search {
	step := Step{Move: Move{Groups: p.Taken.Groups, Score: scored.Score, Alpha: scored.Alpha}, Candidates: p.Taken.Candidates}
	here := p.Search.Walk.here()
	p.Search.moveTo(Outcome{
		Selected: step.Apply(here.Selected), Alpha: step.Alpha, Score: step.Score,
		Steps: append(slices.Clip(here.Steps), step),
	}, true)
	p.Search.Walk.Rounds++
	p.Search = p.Search.settle()
	p.Taken = nil
	p.Guiding = p.Search.Finished()
	if step.Score > p.Floor.Score { // a shortlist had missed it
		return p.Search
	}
	return p.unlessGivenUp()
}

// unlessGivenUp ends the search where it began, once it is the guide's turn and that has no step left.
func (p Plateau) unlessGivenUp() Search {
	if !p.Guiding || !p.Guide.Finished() && !p.Search.Finished() {
		return p
	}
	ended := Floating{Space: p.Search.Space, Rules: p.Search.Rules, Walk: Walk{Phase: finished}}
	ended.moveTo(p.Start, true)
	return ended
}
