package search

import (
	"math"
	"slices"

	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/internal/numeric/metric"
)

// Gaining on the validation rows is too little for a view to enter a vote: among its groups and 101 weights, pure
// noise nearly always finds a small gain. Nor can that gain be tested, since a good view's first group adds
// little to a good vote. But a view helps a vote only by what it knows by itself, and that shows clearly. So a view
// enters if one of its groups alone, or else all of them together, predicts better than chance could.

// The phases in which a Multi tests its views.
const (
	testingGroups phase = "testing groups"
	testingViews  phase = "testing views"
)

// mostJoined bounds the groups that are tested together. A model of more could cost more than the search.
const mostJoined = 1000

// evidenceNeeded returns the points that the best of so many candidates must reach. That of pure noise, a normal
// deviate, passes √(2·ln(100·n)) in about one view of a thousand.
func evidenceNeeded(candidates int) int64 {
	return metric.Whole(math.Sqrt(2 * numeric.Log(100*float64(candidates))))
}

// entryQuestions tests the views that have not yet passed. A view that keeps groups is not tested.
func (m Multi) entryQuestions() (questions []question) {
	f := m.Path
	for index, view := range f.Space.Views {
		if len(view.Keep) > 0 || m.Surplus[index] >= 0 {
			continue
		}
		own, all := f.withinReach(view.Groups), f.withinReach(view.DrawnFrom)
		if view.DrawnFrom == nil {
			all = own
		}
		q := question{Ask: Ask{Split: f.Space.Split, Metric: f.Space.Metric, Evidence: true, Slot: index}, view: index}
		switch {
		case len(own) == 0:
			continue
		case f.Walk.Phase == testingGroups:
			q.Sides = []Side{{Learner: view.Learner, Moves: own}}
			q.least = evidenceNeeded(len(all))
		case len(all) > 1 && len(all) <= mostJoined:
			q.Sides = []Side{{Learner: view.Learner, Base: all}}
			q.least = evidenceNeeded(1)
		default:
			continue
		}
		questions = append(questions, q)
	}
	return questions
}

// withinReach returns those of some groups that the budget could buy.
func (f Floating) withinReach(groups []int) []int {
	return slices.DeleteFunc(slices.Clone(groups), func(group int) bool {
		return f.Rules.MaxCost > 0 && !Affords(f.Rules.MaxCost, bill{}.extra(f.Space.Prices[group]))
	})
}

// noteEvidence takes in the answers to entryQuestions.
func (m *Multi) noteEvidence(questions []question) {
	m.Surplus = slices.Clone(m.Surplus)
	for i, q := range questions {
		m.Surplus[q.view] = max(m.Surplus[q.view], m.Poll[i].Best[0].Score-q.least)
	}
}

// leftOut lists the views that have failed their tests. If all have, the one that came closest is let in,
// so that the search is at least SFFS on one view.
func (m Multi) leftOut() (views []int) {
	for index, view := range m.Path.Space.Views {
		if len(view.Keep) == 0 && m.Surplus[index] < 0 {
			views = append(views, index)
		}
	}
	if len(views) == len(m.Surplus) {
		closest := slices.Index(m.Surplus, slices.Max(m.Surplus))
		return slices.Delete(views, closest, closest+1)
	}
	return views
}
