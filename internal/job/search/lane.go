package search

import (
	"slices"

	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/internal/numeric/vote"
)

// leastGain is what the rounds of a lane's patience must gain together. Among many groups one always gains a little.
const leastGain = vote.Unit / 1000

// A lane is one searcher's work on one split of a nested search. It ranks each view's groups, if there is a pool,
// runs the strategy on the best of them, and has the selections scored that this leaves.
type lane struct {
	Searcher int `json:"searcher,omitempty"`
	// Fold counts the withheld fold from 1. It is 0 in a lane that withholds none.
	Fold int `json:"fold,omitempty"`
	// OnlyRanks says that its ranking has won, so that it need not search.
	OnlyRanks bool `json:"only_ranks,omitempty"`
	// Asking has the digests of the open asks, which are slow to work out.
	Asking []ID `json:"asking,omitempty"`
	// Rankings lists, for the views so far, the groups of the pool with the most important first.
	Rankings [][]int `json:"rankings,omitempty"`
	Search   *Stored `json:"search,omitempty"`
	// Scores has the points of each of Nested.selections: on the withheld fold, or else on the validation folds.
	Scores []int64 `json:"scores,omitempty"`
}

func (l lane) alive() bool { return l.Asking != nil }

func (l lane) ended() bool { return l.Scores != nil }

func (n Nested) asksOf(l lane) []Ask {
	switch {
	case l.ended():
		return nil
	case l.Search == nil:
		return []Ask{n.rankingAsk(l)}
	case !l.Search.Finished():
		return l.Search.Asks()
	}
	return []Ask{n.scoringAsk(l)}
}

// tell takes in the answer to one of a lane's asks.
func (n Nested) tell(l lane, id ID, answer Answer) lane {
	switch {
	case l.Search == nil:
		ranking := make([]int, len(answer.Best))
		for i, move := range answer.Best {
			ranking[i] = move.Groups[0]
		}
		l.Rankings = append(slices.Clip(l.Rankings), ranking)
	case !l.Search.Finished():
		l.Search = &Stored{l.Search.Tell(id, answer)}
	default:
		l.Scores = scoresOf(answer, n.selections(l).all())
	}
	return l
}

// settle starts a lane's search once it has its rankings, and notes what the lane asks.
func (n Nested) settle(l lane) lane {
	if l.Search == nil && (n.Nesting.Pool == 0 || len(l.Rankings) == len(n.Space.Views)) {
		space := n.spaceOf(l)
		space.Views = slices.Clone(space.Views)
		for i, ranking := range l.Rankings {
			pool := slices.Concat(ranking, space.Views[i].Keep)
			slices.Sort(pool)
			space.Views[i].DrawnFrom = space.Views[i].Groups
			space.Views[i].Groups = slices.Compact(pool)
		}
		strategy, _ := StrategyNamed(n.Strategy) // the spec has been checked
		rules := n.Rules
		rules.MinGain = max(rules.MinGain, leastGain)
		// Floating would double the cost of the lanes that only measure, and seldom moves their curve.
		rules.Straight = rules.Straight || l.Fold > 0
		l.Search = &Stored{Summary{}}
		if !l.OnlyRanks {
			l.Search = &Stored{strategy.Start(Setup{Space: space, Rules: rules})}
		}
	}
	l.Asking = nil
	for _, ask := range n.asksOf(l) {
		l.Asking = append(l.Asking, ask.ID())
	}
	return l
}

func (n Nested) rankingAsk(l lane) Ask {
	space := n.spaceOf(l)
	view := space.Views[len(l.Rankings)]
	return Ask{
		Split: space.Split, Metric: space.Metric, Importance: true, Remove: true, Shortlist: n.Nesting.Pool,
		Sides: []Side{{Learner: view.Learner, Base: view.Groups, Moves: view.Groups}},
	}
}

func (n Nested) scoringAsk(l lane) Ask {
	space := n.spaceOf(l)
	if l.Fold > 0 {
		space.Split = n.Space.Split.Withholdings()[l.Fold-1].Withheld
	}
	return scoreAll(space, n.selections(l).all())
}

// scoreAll returns the ask for the scores of some selections. Each move of its answer has one's place as its group.
func scoreAll(space Space, selections []Record) Ask {
	given := &Given{}
	for _, record := range selections {
		record.Score = 0
		given.Selections = append(given.Selections, record)
	}
	for _, view := range space.Views {
		given.Learners = append(given.Learners, view.Learner)
	}
	ask := Ask{Split: space.Split, Metric: space.Metric, Given: given, Shortlist: len(given.Selections)}
	ask.Sides = []Side{{Learner: given.Learners[0]}}
	for _, place := range numeric.Sequence(nil, len(given.Selections)) {
		ask.Sides[0].Moves = append(ask.Sides[0].Moves, int(place))
	}
	return ask
}

// scoresOf returns the score of each selection, from the answer to scoreAll.
func scoresOf(answer Answer, selections []Record) []int64 {
	scores := make([]int64, len(selections))
	for _, move := range answer.Best {
		scores[move.Groups[0]] = move.Score
	}
	return scores
}

// selections are what a lane has to offer, each list from the smallest up.
type selections struct {
	nothing Record
	// ranked are the starts of its ranking, and searched the best of each size that its search has met.
	ranked, searched []Record
}

func (s selections) all() []Record { return slices.Concat([]Record{s.nothing}, s.ranked, s.searched) }

// selections leaves out those of the search where it has scored them itself.
func (n Nested) selections(l lane) selections {
	s := selections{nothing: n.nothing(), ranked: n.ranked(l)}
	if l.Fold > 0 {
		s.searched = n.searched(l)
	}
	return s
}

// searched returns the search's best selection of each size that the rules allow.
func (n Nested) searched(l lane) []Record {
	return slices.DeleteFunc(slices.Clone(l.Search.Outcome().Sizes), func(r Record) bool {
		return n.Rules.MaxGroups > 0 && r.Size > n.Rules.MaxGroups
	})
}

// ranked returns the kept groups alone, with the first group of the ranking, with the first two, and so on. Views that
// vote have none, for lack of weights, and neither has a search that only removes.
func (n Nested) ranked(l lane) (records []Record) {
	if len(l.Rankings) != 1 || n.Rules.Backward {
		return nil
	}
	kept := n.Space.Views[0].Keep
	if len(kept) > 0 {
		records = append(records, Record{Size: len(kept), Selected: [][]int{kept}})
	}
	selected := kept
	for _, group := range l.Rankings[0] {
		longer := slices.Concat(selected, []int{group})
		if slices.Contains(selected, group) || n.Rules.MaxCost > 0 && !Affords(n.Rules.MaxCost, n.Space.Prices.Cost(longer)) {
			continue
		}
		steps := len(longer) - len(kept)
		if n.Rules.MaxGroups > 0 && len(longer) > n.Rules.MaxGroups || n.Rules.MaxSteps > 0 && steps > n.Rules.MaxSteps {
			break
		}
		selected = longer
		records = append(records, Record{Size: len(selected), Selected: [][]int{selected}})
	}
	return records
}

// scored returns a lane's selections with the scores that it has been told.
func (n Nested) scored(l lane) selections {
	s := n.selections(l)
	s.nothing.Score = l.Scores[0]
	for i := range s.ranked {
		s.ranked[i].Score = l.Scores[1+i]
	}
	for i := range s.searched {
		s.searched[i].Score = l.Scores[1+len(s.ranked)+i]
	}
	if l.Fold == 0 {
		s.searched = n.searched(l)
	}
	return s
}
