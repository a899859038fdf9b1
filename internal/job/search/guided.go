package search

import "slices"

// Guided is Plateau for the searches whose steps take several asks: Priced and Multi.
//
// It lets the search run. If that ends no higher than the model without features, the same search runs again
// under the smooth metric. The first goes on from the earliest of the guide's selections that leaves the plateau.
type Guided struct {
	Search Stored `json:"search"`
	// Guide is nil until the search has ended on the plateau.
	Guide *Stored `json:"guide,omitempty"`
}

// A polled search holds a Floating one, whose walk it takes by asks of its own.
type polled interface {
	Search
	path() Floating
	// along returns the search with another path, which stands between two rounds.
	along(Floating) Search
}

func (p Priced) path() Floating { return p.Path }

func (p Priced) along(path Floating) Search {
	p.Path = path.settle()
	return p.settle()
}

func (m Multi) path() Floating { return m.Path }

func (m Multi) along(path Floating) Search {
	m.Path = path
	return m.settle()
}

// guided adds the plateau rule to a search, if its rules have one.
func guided(s polled) Search {
	if s.path().Rules.Plateau == "" {
		return s
	}
	return Guided{Search: Stored{s}}
}

func (Guided) kind() string { return "guided" }

// Finished implements Search. It ends by giving way to its search.
func (Guided) Finished() bool { return false }

// Outcome implements Search.
func (g Guided) Outcome() Outcome { return g.Search.Outcome() }

// Asks implements Search.
func (g Guided) Asks() []Ask {
	switch {
	case !g.Search.Finished():
		return g.Search.Asks()
	case g.Guide != nil && !g.Guide.Finished():
		return g.Guide.Asks()
	}
	return []Ask{scoreAll(g.own().path().Space, g.selections())}
}

// Tell implements Search.
func (g Guided) Tell(id ID, answer Answer) Search {
	switch {
	case !g.Search.Finished():
		g.Search = Stored{g.Search.Tell(id, answer)}
		return g
	case g.Guide != nil && !g.Guide.Finished():
		g.Guide = &Stored{g.Guide.Tell(id, answer)}
		return g
	case g.Asks()[0].ID() != id:
		return g
	}
	scores := scoresOf(answer, g.selections())
	switch {
	case g.Guide != nil:
		return g.follow(scores[0], scores[1], scores[2:])
	case g.Search.Outcome().Score > scores[0]:
		return g.Search.Search
	}
	path := g.own().path()
	path.Space.Metric = path.Rules.Plateau
	path.Rules = path.Rules.ofGuide()
	path.Walk = Walk{Phase: starting, Found: g.start()}
	g.Guide = &Stored{g.own().along(path)}
	return g
}

func (g Guided) own() polled { return g.Search.Search.(polled) }

// start returns the selection before any step.
func (g Guided) start() Outcome {
	start := Outcome{Selected: g.own().path().Space.kept()}
	if len(start.Selected) > 2 {
		start.Vote = EvenVote(start.Selected)
	}
	return start
}

// selections lists the one without groups, the start, and those after each of the guide's steps.
func (g Guided) selections() []Record {
	start := g.start()
	records := []Record{
		{Selected: make([][]int, len(start.Selected)), Vote: start.Vote}, {Selected: start.Selected, Vote: start.Vote},
	}
	if g.Guide == nil {
		return records[:1]
	}
	found := g.Guide.Outcome()
	for i, selected := range found.Selections() {
		records = append(records, Record{Selected: selected, Alpha: found.Steps[i].Alpha, Vote: found.Steps[i].Vote})
	}
	return records
}

// follow takes the search along the guide's steps, which have some scores under the search's own metric, until one
// is above the floor. If none is, the search ends where it began.
func (g Guided) follow(floor, startScore int64, scores []int64) Search {
	path, here := g.own().path(), g.start()
	here.Score = startScore
	path.Walk = Walk{Phase: finished}
	path.moveTo(here, true)
	steps := g.Guide.Outcome().Steps
	last := slices.IndexFunc(scores, func(score int64) bool { return score > floor })
	for i, step := range steps {
		if last < 0 || i > last && !step.Floats { // the removals that follow only empty a view without weight
			break
		}
		step.Score = scores[i]
		step.RunnersUp = nil // their scores are the guide's
		here = Outcome{
			Selected: step.Apply(here.Selected), Alpha: step.Alpha, Vote: step.Vote, Score: step.Score,
			Steps: append(slices.Clip(here.Steps), step),
		}
		path.moveTo(here, true)
		path.Walk.Phase = leading
	}
	path.Walk.Rounds = here.Rounds()
	return g.own().along(path)
}
