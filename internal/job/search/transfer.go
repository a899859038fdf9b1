package search

import (
	"fmt"
	"slices"
)

// aliveCohorts bounds how many sets of categories are trained on at once, and with it
// the open asks and the frames that workers must keep cached.
const aliveCohorts = 8

// noCategory is what an expert's first search drops.
const noCategory = -1

// Transfer is category-based transfer learning (Figueroa et al. 2018). Each category's expert
// drops from its training rows, one at a time, the category whose loss most raises the score
// that SFFS reaches on the expert's own validation rows.
//
// A fit depends on the categories trained on, not on the expert. So experts advance in rounds,
// and those that try the same categories form a cohort whose asks score every category at once.
type Transfer struct {
	// Plain is SFFS on all rows. It serves the rows that have no expert.
	Plain Floating `json:"plain"`
	// Sources are the categories that have training rows, ascending.
	Sources []int    `json:"sources"`
	Pupils  []pupil  `json:"pupils"`
	Alive   []cohort `json:"alive,omitempty"`
	Waiting []cohort `json:"waiting,omitempty"`
}

// An Expert is a category's model: a selection, trained without some categories.
type Expert struct {
	Category int `json:"category"`
	// Rows counts the category's validation rows.
	Rows int `json:"rows"`
	// Dropped is in the order of dropping.
	Dropped  []int `json:"dropped,omitempty"`
	Selected []int `json:"selected,omitempty"`
	Score    int64 `json:"score"`
}

// A pupil is an expert in the making.
type pupil struct {
	Expert
	// Schooled says that the search on all categories has ended.
	Schooled bool `json:"schooled,omitempty"`
	// Best is the best of this round's searches that have ended.
	Best *Expert `json:"best,omitempty"`
}

// A cohort is the searches of one round that train on the same categories.
type cohort struct {
	Dropped []int    `json:"dropped"`
	Members []member `json:"members"`
}

type member struct {
	Pupil int `json:"pupil"`
	Drops int `json:"drops"`
	// Walk and Asking are set once the cohort is alive. The digest is kept since it is slow to work out.
	Walk   Walk `json:"walk,omitzero"`
	Asking ID   `json:"asking,omitempty"`
}

// NewTransfer starts the experts of some categories, which need only Category and Rows.
func NewTransfer(space Space, rules Rules, sources []int, experts []Expert) Transfer {
	t := Transfer{Plain: NewFloating(space, rules), Sources: sources}
	if len(sources) == 0 {
		return t
	}
	everyone := cohort{}
	for i, expert := range experts {
		t.Pupils = append(t.Pupils, pupil{Expert: expert})
		everyone.Members = append(everyone.Members, member{Pupil: i, Drops: noCategory})
	}
	if len(experts) > 0 {
		t.Waiting = []cohort{everyone}
	}
	return t.admit()
}

func (Transfer) kind() string { return "transfer" }

// Outcome implements Search.
func (t Transfer) Outcome() Outcome {
	outcome := t.Plain.Outcome()
	for _, p := range t.Pupils {
		if p.Schooled {
			outcome.Experts = append(outcome.Experts, p.Expert)
		}
	}
	return outcome
}

// Asks implements Search.
func (t Transfer) Asks() []Ask {
	asks := t.Plain.Asks()
	for _, c := range t.Alive {
		for i, m := range c.Members {
			if !slices.ContainsFunc(c.Members[:i], func(other member) bool { return other.Asking == m.Asking }) {
				asks = append(asks, askByCategory(t.search(c, m)))
			}
		}
	}
	return asks
}

// Finished implements Search.
func (t Transfer) Finished() bool { return t.Plain.Finished() && len(t.Alive) == 0 }

// Tell implements Search.
func (t Transfer) Tell(id ID, answer Answer) Search {
	t.Plain = t.Plain.Tell(id, answer).(Floating)
	t.Pupils, t.Alive = slices.Clone(t.Pupils), slices.Clone(t.Alive)
	for i, c := range t.Alive {
		var members []member
		for _, m := range c.Members {
			if m.Asking == id {
				m = t.tellMember(c, m, answer)
			}
			if m.Walk.Phase != finished {
				members = append(members, m)
			}
		}
		t.Alive[i].Members = members
	}
	t.Alive = slices.DeleteFunc(t.Alive, func(c cohort) bool { return len(c.Members) == 0 })
	if len(t.Alive)+len(t.Waiting) == 0 {
		t.Waiting = t.nextRound()
	}
	return t.admit()
}

// search returns a member's SFFS.
func (t Transfer) search(c cohort, m member) Floating {
	space := t.Plain.Space
	space.Frames, space.Rows = TrainingOn(space.Frames, without(t.Sources, c.Dropped)), t.Pupils[m.Pupil].Rows
	if m.Walk.Phase == "" {
		return NewFloating(space, t.Plain.Rules)
	}
	return Floating{space, t.Plain.Rules, m.Walk}
}

func askByCategory(f Floating) Ask {
	ask := f.ask()
	ask.ByCategory = true
	return ask
}

// tellMember advances a member and, if that ends its search, shows its pupil what it found.
func (t Transfer) tellMember(c cohort, m member, answer Answer) member {
	p := &t.Pupils[m.Pupil]
	own := slices.IndexFunc(answer.Best, func(move Move) bool { return move.Category == p.Category })
	if own < 0 {
		return m
	}
	f := t.search(c, m).advance(Answer{answer.Best[own : own+1]})
	f.Walk.Found.Steps = nil
	if m.Walk = f.Walk; m.Walk.Phase != finished {
		m.Asking = askByCategory(f).ID()
		return m
	}
	tried := p.Expert
	tried.Selected, tried.Score = f.Walk.Found.Selected[0], f.Walk.Found.Score
	if m.Drops != noCategory {
		tried.Dropped = append(slices.Clip(tried.Dropped), m.Drops)
	}
	if p.Best == nil || tried.Score > p.Best.Score || tried.Score == p.Best.Score && slices.Compare(tried.Dropped, p.Best.Dropped) < 0 {
		p.Best = &tried
	}
	return m
}

// nextRound lets each pupil adopt its best search if that strictly gains, and lists what those try next.
func (t Transfer) nextRound() []cohort {
	var cohorts []cohort
	places := map[string]int{}
	for i := range t.Pupils {
		p := &t.Pupils[i]
		best := p.Best
		if p.Best = nil; best == nil || p.Schooled && best.Score <= p.Score {
			continue
		}
		p.Expert, p.Schooled = *best, true
		left := p.Sources(t.Sources)
		if len(left) == 1 {
			continue
		}
		for _, category := range left {
			dropped := slices.Sorted(slices.Values(append(slices.Clip(p.Dropped), category)))
			key := fmt.Sprint(dropped)
			if _, formed := places[key]; !formed {
				places[key], cohorts = len(cohorts), append(cohorts, cohort{Dropped: dropped})
			}
			c := &cohorts[places[key]]
			c.Members = append(c.Members, member{Pupil: i, Drops: category})
		}
	}
	return cohorts
}

// admit starts waiting cohorts while there is room.
func (t Transfer) admit() Transfer {
	for ; len(t.Alive) < aliveCohorts && len(t.Waiting) > 0; t.Waiting = t.Waiting[1:] {
		c := t.Waiting[0]
		c.Members = slices.Clone(c.Members)
		for i, m := range c.Members {
			f := t.search(c, m)
			c.Members[i].Walk, c.Members[i].Asking = f.Walk, askByCategory(f).ID()
		}
		t.Alive = append(t.Alive, c)
	}
	return t
}

// Sources returns those of some ascending categories that the expert trains on.
func (e Expert) Sources(all []int) []int {
	return without(all, slices.Sorted(slices.Values(e.Dropped)))
}
