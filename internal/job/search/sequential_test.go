package search

import (
	"math"
	"slices"
	"testing"
)

// sequential returns the best score of each size as mlxtend's loops find it, and how often they floated.
func (l landscape) sequential(all []int, rules Rules, stop int) (records map[int]int64, floated int) {
	var selected []int
	if records = map[int]int64{}; rules.Backward {
		selected, records[len(all)] = all, l.score(all, nil)
	}
	options := func(inside bool) []int {
		return slices.DeleteFunc(slices.Clone(all), func(group int) bool { return slices.Contains(selected, group) != inside })
	}
	for len(selected) != stop {
		next, score, led := l.bestToggle(selected, options(rules.Backward))
		selected, records[len(next)] = next, max(records[len(next)], score)
		for !rules.Straight && len(options(!rules.Backward)) > 2 {
			back, gained, _ := l.bestToggle(selected, without(options(!rules.Backward), []int{led}))
			if gained <= max(score, records[len(back)]) {
				break
			}
			selected, score, records[len(back)] = back, gained, gained
			floated++
		}
	}
	return records, floated
}

func TestStrictAndStraightRulesMatchPlainLoops(t *testing.T) {
	floated := 0
	for seed := range uint64(160) {
		l, space, stop := landscape{seed, 5}, oneView(10), 2+int(seed%7)
		rules := Rules{Pudil: true, Patience: math.MaxInt32, Backward: seed&1 > 0, Strict: seed&2 > 0, Straight: seed&2 == 0, MaxGroups: stop}
		if rules.Backward {
			rules.MinGroups = stop
		}
		want, floats := l.sequential(space.Views[0].Groups, rules, stop)
		got := l.run(t, NewFloating(space, rules))
		if floated += floats; len(got.Sizes) != len(want) || slices.ContainsFunc(got.Sizes, func(r Record) bool { return r.Score != want[r.Size] }) {
			t.Fatalf("seed %d: got %+v, want the scores %v", seed, got.Sizes, want)
		}
	}
	if floated < 10 {
		t.Errorf("the landscapes floated only %d times", floated)
	}
}
