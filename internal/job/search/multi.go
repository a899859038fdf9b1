package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/tandem-fs/tandem/internal/numeric/vote"
)

// weighing is the phase that ends a round of a Multi.
const weighing phase = "weighing"

// leastWeighingGain, in points per row, is about 0.00001 of a metric. Each new weight shifts the others' off
// the grid of hundredths, so a smooth metric would go on gaining less than that for many sweeps.
const leastWeighingGain = 2000

// Multi is SFFS over three or more views, each with a model and a weight. A move changes one group of one view,
// which then votes against the fixed blend of the others at every α. A round adds the best move of all views,
// floats backward, and then tries each view's weight again until none gains.
//
// A view without groups has no weight, and one that loses its weight loses its groups.
type Multi struct {
	// Path holds the walk, and judges its steps by the rules of SFFS. Its own asks are never put.
	Path Floating `json:"path"`
	// PerCost has it add by gain per cost, and not by gain.
	PerCost bool `json:"per_cost,omitempty"`
	// Surplus is how far each view's evidence lies above what it needs to enter.
	Surplus []int64 `json:"surplus"`
	LeftOut []int   `json:"left_out,omitempty"`
	Poll    Poll    `json:"poll,omitempty"`
}

func startMulti(s Setup) Search {
	if s.Rules.MaxCost > 0 {
		return startBudgeted(s, newMulti)
	}
	return newMulti(s, false)
}

func newMulti(s Setup, perCost bool) Search {
	walk := Walk{Phase: testingGroups, Found: Outcome{Selected: s.Space.kept()}}
	walk.Found.Vote = EvenVote(walk.Found.Selected)
	return guided(Multi{
		Path: Floating{Space: s.Space, Rules: s.Rules, Walk: walk}, PerCost: perCost,
		Surplus: slices.Repeat([]int64{math.MinInt64}, len(s.Space.Views)),
	}.settle())
}

func (Multi) kind() string { return "multi" }

// Asks implements Search.
func (m Multi) Asks() []Ask { return m.Poll.asks(m.Path.Space, m.questions()) }

// Finished implements Search.
func (m Multi) Finished() bool { return m.Path.Finished() }

// Outcome implements Search.
func (m Multi) Outcome() Outcome {
	outcome := m.Path.Outcome()
	outcome.LeftOut = m.LeftOut
	return outcome
}

// Tell implements Search.
func (m Multi) Tell(id ID, answer Answer) Search {
	questions := m.questions()
	m.Poll = m.Poll.tell(m.Path.Space, questions, id, answer)
	if !m.Poll.complete() {
		return m
	}
	switch m.Path.Walk.Phase {
	case testingGroups, testingViews:
		m.noteEvidence(questions)
		m.endPhase()
	case starting, weighing:
		m.weigh(questions)
	default:
		m.move(questions)
	}
	m.Poll = nil
	return m.settle()
}

// settle passes over phases that have nothing to ask.
func (m Multi) settle() Multi {
	for !m.Finished() && len(m.questions()) == 0 {
		m.endPhase()
	}
	return m
}

func (m *Multi) endPhase() {
	w := &m.Path.Walk
	switch w.Phase {
	case testingGroups:
		w.Phase = testingViews
	case testingViews:
		m.LeftOut = m.leftOut()
		w.Phase = starting
	case starting, floating:
		w.Phase = weighing
	case weighing:
		w.Phase = leading
	case leading:
		w.Phase = finished
	}
}

func (m Multi) questions() (questions []question) {
	f, here := m.Path, m.Path.Walk.here()
	if f.Walk.Phase == testingGroups || f.Walk.Phase == testingViews {
		return m.entryQuestions()
	}
	for view := range f.Space.Views {
		q := m.question(view)
		q.Sides[0].Moves = m.moves(view)
		switch {
		case len(q.Sides[0].Moves) > 0:
			questions = append(questions, q)
		case f.Walk.Phase == starting && view == here.Vote.Lead && (here.size() > 0 || f.Rules.MaxCost > 0):
			questions = append(questions, q) // under a budget, even the first group has to gain
		case f.Walk.Phase == weighing && len(here.Selected[view]) > 0 && len(q.Sides) == 2:
			// As a blend of one, the view's model is cached with the others.
			q.Sides[0] = blendOf(m.voter(view, 1))
			questions = append(questions, q)
		}
	}
	return f.affordable(questions)
}

// question has a view vote against the others, or stand alone if none of them has any weight.
func (m Multi) question(view int) question {
	f, here := m.Path, m.Path.Walk.here()
	own := Side{Learner: f.Space.Views[view].Learner, Base: slices.Sorted(slices.Values(here.Selected[view]))}
	ask := Ask{Split: f.Space.Split, Metric: f.Space.Metric, Sides: []Side{own}, Slot: view}
	ask.Remove = f.Walk.Phase == floating
	var others []Voter
	for other, part := range m.voteWith(view, 0).Parts {
		if part > 0 {
			others = append(others, m.voter(other, part))
		}
	}
	if others != nil {
		ask.Sides = append(ask.Sides, blendOf(others...))
	}
	return question{Ask: ask, view: view, least: f.leastTaken()}
}

// voteWith gives a view a new weight. The first view to have a group gets all of it.
func (m Multi) voteWith(view, alpha int) *Vote {
	here := m.Path.Walk.here()
	if here.size() == 0 {
		alpha = vote.Steps
	}
	return here.Vote.With(view, alpha)
}

func (m Multi) voter(view, part int) Voter {
	groups := slices.Sorted(slices.Values(m.Path.Walk.here().Selected[view]))
	return Voter{Learner: m.Path.Space.Views[view].Learner, Groups: groups, Part: part}
}

func blendOf(voters ...Voter) Side { return Side{Learner: voters[0].Learner, Blend: voters} }

// moves lists the groups of a view that the step under way may add or remove.
func (m Multi) moves(index int) []int {
	f, view := m.Path, m.Path.Space.Views[index]
	base := slices.Sorted(slices.Values(f.Walk.here().Selected[index]))
	switch {
	case f.Walk.Phase == leading && !f.atItsLimit() && !slices.Contains(m.LeftOut, index):
		return without(view.Groups, base)
	case f.Walk.Phase == floating && !f.Rules.Straight && len(base) > 1: // the last group goes with the weight
		return without(without(base, view.Keep), f.Walk.Led[:1])
	}
	return nil
}

// move takes the best addition or removal, or else ends the phase.
func (m *Multi) move(questions []question) {
	f := &m.Path
	step := Step{Remove: f.Walk.Phase == floating, Floats: f.Walk.Phase == floating}
	step.Candidates = make([]int, len(f.Space.Views))
	var moves []Move
	viewOf := map[int]int{}
	for i, q := range questions {
		step.Candidates[q.view] += len(q.Sides[0].Moves)
		for _, move := range m.Poll[i].Best {
			if step.Remove || m.advances(q, move) {
				moves = append(moves, move)
				viewOf[move.Groups[0]] = q.view
			}
		}
	}
	if len(moves) == 0 {
		m.endPhase()
		return
	}
	slices.SortFunc(moves, Ask{}.Compare)
	if m.PerCost && !step.Remove {
		f.sortByGainPerCost(moves)
	}
	step.Move = moves[0]
	step.RunnersUp = moves[1:min(len(moves), Kept)]
	step.View = viewOf[step.Groups[0]]
	next := m.after(step)
	switch {
	case !f.takes(next):
		m.endPhase()
		return
	case step.Remove:
		f.float(next)
	default:
		f.lead(next)
		f.Walk.Led = step.Groups
	}
	f.record(next)
}

// advances reports whether an addition is worth a thought. At weight 0 it adds nothing, and with all the weight
// it empties the other views.
func (m Multi) advances(q question, move Move) bool {
	if len(q.Sides) == 2 && move.Alpha == 0 {
		return false
	}
	next := m.after(Step{Move: move, View: q.view})
	return next.size() > m.Path.Walk.here().size() || m.beatsRecord(next)
}

// beatsRecord is asked of a selection in which a view has lost its groups. Unless that is the best so far
// of its size, a patient search could go round in circles.
func (m Multi) beatsRecord(o Outcome) bool {
	i, recorded := m.Path.Walk.findRecord(o.size())
	return !recorded || o.Score > m.Path.Walk.Records[i].Score
}

// after returns where a step would lead.
func (m Multi) after(step Step) Outcome {
	here := m.Path.Walk.here()
	step.Vote = m.voteWith(step.View, step.Alpha)
	return m.withoutWeightless(Outcome{
		Selected: step.Apply(here.Selected), Score: step.Score, Vote: step.Vote,
		Steps: append(slices.Clip(here.Steps), step),
	})
}

// withoutWeightless removes, a step each, the groups of the views that have no weight. That cannot move the score.
func (m Multi) withoutWeightless(o Outcome) Outcome {
	for view, share := range o.Vote.shares() {
		for _, group := range o.Selected[view] {
			if share > 0 || slices.Contains(m.Path.Space.Views[view].Keep, group) {
				continue
			}
			move := Move{Groups: [2]int{group, Nothing}, Score: o.Score}
			step := Step{Move: move, Remove: true, Floats: true, View: view, Vote: o.Vote}
			o.Selected = step.Apply(o.Selected)
			o.Steps = append(slices.Clip(o.Steps), step)
		}
	}
	return o
}

// weigh takes the best new weight if it gains, or if it empties a view at no loss. Otherwise it ends the phase.
func (m *Multi) weigh(questions []question) {
	f, here := &m.Path, m.Path.Walk.here()
	var options []Outcome
	for i, q := range questions {
		next, move := here, m.Poll[i].Best[0]
		next.Score = move.Score
		next.Vote = m.voteWith(q.view, move.Alpha)
		next = m.withoutWeightless(next)
		if next.size() == here.size() || m.beatsRecord(next) {
			options = append(options, next)
		}
	}
	if options == nil {
		m.endPhase()
		return
	}
	best := slices.MinFunc(options, func(x, y Outcome) int {
		return cmp.Or(cmp.Compare(y.Score, x.Score), cmp.Compare(x.size(), y.size()))
	})
	if f.Walk.Phase == starting {
		f.moveTo(best, true)
		f.record(best)
		m.endPhase()
		return
	}
	gain := best.Score - here.Score
	if gain < 0 || gain <= leastWeighingGain*int64(f.Space.Rows) && best.size() == here.size() {
		m.endPhase()
		return
	}
	if last := len(best.Steps) - 1; last >= 0 { // new weights are no step of their own
		best.Steps = slices.Clone(best.Steps)
		best.Steps[last].Score = best.Score
		best.Steps[last].Vote = best.Vote
	}
	f.moveTo(best, f.improves(best))
	f.record(best)
}
