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
	Sources []int `json:"sources"`
	// States has an entry for each expert.
	States  []expertState `json:"pupils"`
	Alive   []cohort      `json:"alive,omitempty"`
	Waiting []cohort      `json:"waiting,omitempty"`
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

// An expertState is an expert while it is searched for.
type expertState struct {
	Expert
	// Started says that Expert holds a result: that of the search on all categories, or a better one.
	Started bool `json:"schooled,omitempty"`
	// Best is the best of this round's searches that have ended.
	Best *Expert `json:"best,omitempty"`
}

// A cohort is the searches of one round that train on the same categories.
type cohort struct {
	Dropped []int    `json:"dropped"`
	Members []member `json:"members"`
}

// A member is one expert's search without one more category.
type member struct {
	// Expert indexes Transfer.States.
	Expert int `json:"pupil"`
	Drops  int `json:"drops"`
	// Walk and Asking are set once the cohort is alive. The digest is kept since it is slow to work out.
	Walk   Walk `json:"walk,omitzero"`
	Asking ID   `json:"asking,omitempty"`
}

func startTransfer(s Setup) Search {
	var experts []Expert
	for category, rows := range s.CategoryRows {
		if rows > 0 {
			experts = append(experts, Expert{Category: category, Rows: rows})
		}
	}
	return NewTransfer(s.Space, s.Rules, s.Sources, experts)
}

// NewTransfer starts the experts of some categories, which need only Category and Rows.
func NewTransfer(space Space, rules Rules, sources []int, experts []Expert) Transfer {
	t := Transfer{Plain: NewFloating(space, rules), Sources: sources}
	if len(sources) == 0 {
		return t
	}
	everyone := cohort{}
	for i, expert := range experts {
		t.States = append(t.States, expertState{Expert: expert})
		everyone.Members = append(everyone.Members, member{Expert: i, Drops: noCategory})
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
	for _, state := range t.States {
		if state.Started {
			outcome.Experts = append(outcome.Experts, state.Expert)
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
	t.States = slices.Clone(t.States)
	t.Alive = slices.Clone(t.Alive)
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
	space.Split = space.Split.TrainingOn(without(t.Sources, c.Dropped))
	space.Rows = t.States[m.Expert].Rows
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

// tellMember advances a member and, if that ends its search, offers its expert what it found.
func (t Transfer) tellMember(c cohort, m member, answer Answer) member {
	state := &t.States[m.Expert]
	var own []Move
	for _, move := range answer.Best {
		if move.Category == state.Category {
			own = append(own, move)
		}
	}
	if own == nil {
		return m
	}
	f := t.search(c, m).advance(Answer{own})
	m.Walk = f.Walk.withoutSteps()
	if !f.Finished() {
		m.Asking = askByCategory(f).ID()
		return m
	}
	tried := state.Expert
	tried.Selected = f.Walk.Found.Selected[0]
	tried.Score = f.Walk.Found.Score
	if m.Drops != noCategory {
		tried.Dropped = append(slices.Clip(tried.Dropped), m.Drops)
	}
	if state.Best == nil || tried.beats(*state.Best) {
		state.Best = &tried
	}
	return m
}

// withoutSteps keeps the state small: an expert reports its selection alone.
func (w Walk) withoutSteps() Walk {
	w.Found.Steps = nil
	if w.Detour != nil {
		detour := *w.Detour
		detour.Steps = nil
		w.Detour = &detour
	}
	return w
}

// beats gives a tie to the category that is first by name, so that the order of answers makes no difference.
func (e Expert) beats(other Expert) bool {
	return e.Score > other.Score || e.Score == other.Score && slices.Compare(e.Dropped, other.Dropped) < 0
}

// nextRound lets each expert adopt its best search if that strictly gains, and lists what those try next.
func (t Transfer) nextRound() []cohort {
	var cohorts []cohort
	places := map[string]int{}
	for i := range t.States {
		state := &t.States[i]
		best := state.Best
		state.Best = nil
		if best == nil || state.Started && best.Score <= state.Score {
			continue
		}
		state.Expert = *best
		state.Started = true
		left := state.Sources(t.Sources)
		if len(left) == 1 {
			continue
		}
		for _, category := range left {
			dropped := slices.Sorted(slices.Values(append(slices.Clip(state.Dropped), category)))
			key := fmt.Sprint(dropped)
			if _, formed := places[key]; !formed {
				places[key] = len(cohorts)
				cohorts = append(cohorts, cohort{Dropped: dropped})
			}
			c := &cohorts[places[key]]
			c.Members = append(c.Members, member{Expert: i, Drops: category})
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
			c.Members[i].Walk = f.Walk
			c.Members[i].Asking = askByCategory(f).ID()
		}
		t.Alive = append(t.Alive, c)
	}
	return t
}

// Sources returns those of some ascending categories that the expert trains on.
func (e Expert) Sources(all []int) []int {
	return without(all, slices.Sorted(slices.Values(e.Dropped)))
}
