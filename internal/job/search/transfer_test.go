package search

import (
	"encoding/json"
	"reflect"
	"slices"
	"testing"
)

const mostCategories = 26

// seenBy returns the landscape of one category's rows after training on some categories.
func (l landscape) seenBy(category int, sources []int) landscape {
	for _, source := range sources {
		l.seed = l.seed*31 + uint64(source) + 1
	}
	l.seed = l.seed*31 + uint64(category)
	return l
}

func (l landscape) answerByCategory(ask Ask) Answer {
	var best []Move
	plain := ask
	plain.ByCategory = false
	for category := range mostCategories {
		for _, move := range l.seenBy(category, ask.Split.Categories).answer(plain).Best {
			move.Category = category
			best = ask.Merge(best, move)
		}
	}
	return Answer{best}
}

func newTransfer(categories, groups int) Transfer {
	space := oneView(groups)
	var sources []int
	var experts []Expert
	for category := range categories {
		sources, experts = append(sources, category), append(experts, Expert{Category: category, Rows: 1})
	}
	return NewTransfer(space, Rules{}, sources, experts)
}

func TestTransferMatchesTheNestedLoops(t *testing.T) {
	const groups = 3
	drops := 0
	for seed := range uint64(12) {
		l, start := landscape{seed, 3}, newTransfer(1+int(seed%4), groups)
		var want []Expert
		for category := range start.Sources {
			sffs := func(dropped ...int) Expert {
				e := Expert{Category: category, Rows: 1, Dropped: dropped}
				seen := l.seenBy(category, e.Sources(start.Sources))
				_, selected := seen.literal([2][]int{oneView(groups).Views[0].Groups}, 0)
				e.Selected, e.Score = selected[0], seen.score(selected[0], nil)
				return e
			}
			expert := sffs()
			for left := start.Sources; len(left) > 1; left = expert.Sources(start.Sources) {
				best := expert
				for _, source := range left {
					if tried := sffs(append(slices.Clone(expert.Dropped), source)...); tried.Score > best.Score {
						best = tried
					}
				}
				if best.Score == expert.Score {
					break
				}
				expert, drops = best, drops+1
			}
			want = append(want, expert)
		}
		if got := l.run(t, start).Experts; !reflect.DeepEqual(got, want) {
			t.Fatalf("seed %d:\n got %+v\nwant %+v", seed, got, want)
		}
	}
	if drops < 10 {
		t.Errorf("the landscapes led to only %d drops", drops)
	}
}

func TestTransferSharesFitsAndStaysSmall(t *testing.T) {
	l, asked := landscape{1, 3}, map[ID]int{}
	var s Search = newTransfer(mostCategories, 2)
	answers, largest := 0, 0
	for ; !s.Finished(); answers++ {
		ask := s.Asks()[0]
		if asked[ask.ID()]++; ask.Sides[0].Base == nil && asked[ask.ID()] > 1 && len(ask.Split.Categories) >= mostCategories-1 {
			t.Fatalf("the experts did not share the first step on %v", ask.Split.Categories)
		}
		if s = s.Tell(ask.ID(), l.answer(ask)); answers%20 == 0 {
			text, err := json.Marshal(Stored{s})
			if err != nil {
				t.Fatal(err)
			}
			largest = max(largest, len(text))
		}
	}
	if len(s.Outcome().Experts) != mostCategories || largest > 100_000 {
		t.Errorf("%d experts after %d answers, in a state of up to %d bytes", len(s.Outcome().Experts), answers, largest)
	}
}
