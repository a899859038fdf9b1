package search

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tandem-fs/tandem/internal/numeric/metric"
)

// An electorate scores a vote by the weighted mean of its views' scores on a landscape, plus a bonus for
// spreading the weight. Groups from noiseFrom on show no evidence.
type electorate struct {
	landscape
	noiseFrom int
}

func (e electorate) scoreAt(first, second Side, candidates [2]int, alpha int) int64 {
	var score float64
	for i, side := range []Side{first, second} {
		voters, parts := side.Blend, 0
		if voters == nil {
			voters = []Voter{{Groups: side.Groups(candidates[i]), Part: 1}}
		}
		for _, voter := range voters {
			parts += voter.Part
		}
		for _, voter := range voters {
			weight := float64([]int{alpha, 100 - alpha}[i]*voter.Part) / float64(100*parts)
			score += weight * (float64(e.score(voter.Groups, nil)) + 6*(1-weight))
		}
	}
	return int64(math.Round(score*10)) * 1e4
}

func (e electorate) answer(ask Ask) Answer {
	first, second, alphas := ask.Sides[0], Side{}, []int{100}
	if len(ask.Sides) == 2 {
		second, alphas = ask.Sides[1], []int{0, 20, 40, 50, 60, 80, 100}
	}
	var best []Move
	for i := range first.Candidates() {
		for j := range second.Candidates() {
			move := Move{Groups: [2]int{first.Moved(i), second.Moved(j)}, Score: -1}
			for _, alpha := range alphas {
				if score := e.scoreAt(first, second, [2]int{i, j}, alpha); score > move.Score {
					move.Score, move.Alpha = score, alpha*(len(ask.Sides)-1)
				}
			}
			if ask.Evidence && ask.Allows(i, j) && first.Groups(i)[0] < e.noiseFrom {
				move.Score = metric.Whole(9)
			}
			if ask.Allows(i, j) {
				best = ask.Merge(best, move)
			}
		}
	}
	return Answer{best}
}

// run answers the open asks in a random order, and passes the state through JSON now and then.
func (e electorate) run(t *testing.T, s Search, r *rand.Rand) (ended Search, told int) {
	for ; !s.Finished(); told++ {
		if told > 20_000 {
			t.Fatalf("seed %d: the search goes round in circles", e.seed)
		}
		asks := s.Asks()
		ask := asks[r.IntN(len(asks))]
		s = s.Tell(ask.ID(), e.answer(ask))
		if r.IntN(40) > 0 {
			continue
		}
		var restored Stored
		if text, err := json.Marshal(Stored{s}); err != nil || json.Unmarshal(text, &restored) != nil {
			t.Fatalf("seed %d: %s does not survive JSON: %v", e.seed, text, err)
		}
		s = restored.Search
	}
	return s, told
}

// randomSetup has four groups in each view, and any of the rules.
func randomSetup(r *rand.Rand, views int) Setup {
	s := Setup{Space: Space{Rows: 1}}
	for view := range views {
		groups := []int{4 * view, 4*view + 1, 4*view + 2, 4*view + 3}
		s.Space.Views = append(s.Space.Views, View{Groups: groups, Keep: groups[:r.IntN(6)/5]})
		for range groups {
			price := Price{Own: float64(r.IntN(5)), Shared: []ColumnPrice{{Column: r.IntN(6), Cost: 1}}}
			s.Space.Prices = append(s.Space.Prices, price)
		}
	}
	s.Rules = Rules{Patience: []int{0, 0, 2, Endless}[r.IntN(4)], MaxGroups: r.IntN(2) * (views + r.IntN(4))}
	s.Rules.Pudil = s.Rules.Patience == Endless
	s.Rules.Straight = s.Rules.Pudil && r.IntN(3) == 0
	if views < 3 || r.IntN(2) == 0 {
		s.Rules.MaxCost = float64(5*views + r.IntN(4))
	}
	return s
}

func TestManyViewsAndBudgetsKeepTheRulesWhateverTheOrderOfAnswers(t *testing.T) {
	emptied := 0
	for seed := range uint64(60) {
		r := rand.New(rand.NewPCG(seed, 0))
		views := 1 + r.IntN(5)
		setup, start := randomSetup(r, views), startForward
		if views > 2 {
			start = startMulti
		}
		e := electorate{landscape{seed, 1 + r.Uint64N(9)}, 4 * max(views-1, 1)}
		ended, asked := e.run(t, start(setup), r)
		again, askedAgain := e.run(t, start(setup), r)
		got := ended.Outcome()
		first, _ := json.Marshal(got)
		second, _ := json.Marshal(again.Outcome())
		if !slices.Equal(first, second) || asked != askedAgain {
			t.Fatalf("seed %d: one order finds %s in %d asks, and another %s in %d", seed, first, asked, second, askedAgain)
		}
		for _, walk := range walksOf(ended) {
			for _, selected := range walk.Selections() {
				groups := slices.Concat(selected...)
				if !Affords(setup.Rules.MaxCost, setup.Space.Prices.Cost(groups)) ||
					setup.Rules.MaxGroups > 0 && len(groups) > setup.Rules.MaxGroups {
					t.Fatalf("seed %d: %v breaks %+v", seed, selected, setup.Rules)
				}
			}
		}
		if setup.Rules.Pudil && !slices.ContainsFunc(got.Sizes, func(r Record) bool { return r.Score == got.Score }) {
			t.Fatalf("seed %d: the sizes %+v lack the best", seed, got.Sizes)
		}
		if views > 2 {
			checkVote(t, seed, setup.Space, got)
			for _, step := range got.Steps {
				if step.Remove && step.Candidates == nil {
					emptied++
				}
			}
		}
	}
	if emptied == 0 {
		t.Error("no view lost its weight")
	}
}

func checkVote(t *testing.T, seed uint64, space Space, got Outcome) {
	sum := 0.0
	for view, weight := range got.Weights() {
		sum += weight
		kept, selected := space.Views[view].Keep, got.Selected[view]
		if len(selected) == 0 && weight > 0 || weight == 0 && !slices.Equal(selected, kept) {
			t.Fatalf("seed %d: view %d has %v at weight %v", seed, view, selected, weight)
		}
		if noise := view == len(space.Views)-1 && len(kept) == 0; noise != slices.Contains(got.LeftOut, view) {
			t.Fatalf("seed %d: views %v are left out", seed, got.LeftOut)
		}
	}
	if math.Abs(sum-1) > 1e-9 || !got.Vote.Fits(len(space.Views)) {
		t.Fatalf("seed %d: the weights of %+v are %v", seed, got.Vote, got.Weights())
	}
}

// Each of the two searches within a budget is there for a case in which the other does badly.
func TestABudgetIsSpentWellWhereEitherGreedyRuleFails(t *testing.T) {
	for _, c := range []struct {
		costs, gains []float64
		want         []int
	}{
		{costs: []float64{10, 2, 2, 2, 2, 2}, gains: []float64{30, 20, 19, 18, 17, 16}, want: []int{1, 2, 3, 4, 5}},
		{costs: []float64{10, 0.1}, gains: []float64{100, 2}, want: []int{0}},
		// The cheap groups are not among the five that score best.
		{costs: []float64{9, 9, 9, 9, 9, 9, 3, 3, 3}, gains: []float64{9, 9, 9, 9, 9, 9, 5, 5, 5}, want: []int{6, 7, 8}},
	} {
		setup := Setup{Space: oneView(len(c.costs)), Rules: Rules{MaxCost: 10}}
		for _, cost := range c.costs {
			setup.Space.Prices = append(setup.Space.Prices, Price{Own: cost})
		}
		s := startForward(setup)
		for !s.Finished() {
			ask := s.Asks()[0]
			var best []Move
			for i := range ask.Sides[0].Candidates() {
				move := Move{Groups: [2]int{ask.Sides[0].Moved(i), Nothing}, Score: 1000}
				for _, group := range ask.Sides[0].Groups(i) {
					move.Score += int64(c.gains[group])
				}
				if ask.Allows(i, 0) {
					best = ask.Merge(best, move)
				}
			}
			s = s.Tell(ask.ID(), Answer{best})
		}
		if got := s.Outcome().Selected[0]; !slices.Equal(got, c.want) {
			t.Errorf("at costs %v it selects %v, want %v", c.costs, got, c.want)
		}
	}
}
