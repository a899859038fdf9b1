package search

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func oneView(groups int, keep ...int) Space {
	view := View{Keep: keep}
	for group := range groups {
		view.Groups = append(view.Groups, group)
	}
	return Space{Views: []View{view}, Rows: 1}
}

// bestToggle returns the best selection that differs from selected in one of some groups.
func (l landscape) bestToggle(selected, options []int) (best []int, top int64, moved int) {
	for _, group := range slices.Sorted(slices.Values(options)) {
		if next := toggle(selected, group); l.score(next, nil) > top {
			best, top, moved = next, l.score(next, nil), group
		}
	}
	return best, top, moved
}

func TestPudilsRuleMatchesHisLoops(t *testing.T) {
	floated := 0
	for seed := range uint64(60) {
		l, space, most := landscape{seed, 5}, oneView(10), 4+int(seed%5)
		var selected []int
		records := make([]int64, most+1)
		for len(selected) < most {
			var score int64
			selected, score, _ = l.bestToggle(selected, without(space.Views[0].Groups, slices.Sorted(slices.Values(selected))))
			records[len(selected)] = max(records[len(selected)], score)
			for len(selected) > 2 {
				fewer, score, _ := l.bestToggle(selected, selected)
				if score <= records[len(fewer)] {
					break
				}
				selected, records[len(fewer)] = fewer, score
				floated++
			}
		}
		got := l.run(t, NewFloating(space, Rules{Pudil: true, Patience: math.MaxInt32, MaxGroups: most}))
		for size := 1; size <= most; size++ {
			if r := got.Sizes[size-1]; r.Score != records[size] || len(r.Selected[0]) != size || l.score(r.Selected[0], nil) != r.Score {
				t.Fatalf("seed %d: size %d has %+v, want the score %d", seed, size, r, records[size])
			}
		}
		if top := slices.Max(records); got.Score != top || got.size() != slices.Index(records, top) {
			t.Fatalf("seed %d: chose %+v among %v", seed, got, records)
		}
	}
	if floated < 20 {
		t.Errorf("the landscapes led to only %d removals", floated)
	}
}

func TestBackwardSearchMatchesItsLoops(t *testing.T) {
	readded := 0
	for seed := range uint64(80) {
		l, space := landscape{seed: seed}, oneView(18)
		all := space.Views[0].Groups
		selected, best := all, l.score(all, nil)
		for len(selected) > 1 {
			fewer, score, removed := l.bestToggle(selected, selected)
			if score < best {
				break
			}
			for selected, best = fewer, score; ; readded++ {
				more, score, _ := l.bestToggle(selected, without(all, slices.Sorted(slices.Values(append(slices.Clone(selected), removed)))))
				if score <= best {
					break
				}
				selected, best = more, score
			}
		}
		if got := l.run(t, NewFloating(space, Rules{Backward: true})); got.Score != best || !slices.Equal(got.Selected[0], selected) {
			t.Fatalf("seed %d: got %v at %d, want %v at %d", seed, got.Selected, got.Score, selected, best)
		}
	}
	if readded < 5 {
		t.Errorf("the landscapes led to only %d additions", readded)
	}
}

func TestEveryMixOfRulesEndsWithinThem(t *testing.T) {
	for seed := range uint64(300) {
		r, l := rand.New(rand.NewPCG(seed, 3)), landscape{seed, 4}
		rules := Rules{MaxGroups: []int{0, 2, 3, 4}[r.IntN(4)], MinGain: r.Int64N(3), Patience: r.IntN(3), Pudil: r.IntN(3) == 0, Backward: r.IntN(3) == 0}
		keep := []int{2, 3}[:r.IntN(3)]
		space := oneView(6, keep...)
		if !rules.Backward && r.IntN(2) == 0 {
			space.Views = append(space.Views, View{Groups: []int{6, 7, 8, 9}})
		}
		start := NewFloating(space, rules)
		got, replayed := l.run(t, start), start.Outcome().Selected
		for _, step := range got.Steps {
			replayed = step.Apply(replayed)
		}
		all := slices.Sorted(slices.Values(slices.Concat(got.Selected...)))
		if !start.fits(got) || len(without(keep, all)) > 0 || got.Score != l.score(all, nil) || !slices.EqualFunc(replayed, got.Selected, slices.Equal) {
			t.Fatalf("seed %d: %+v keeping %v gave %+v", seed, rules, keep, got)
		}
	}
}

func TestMinGainStopsSoonerAndPatienceLater(t *testing.T) {
	sooner, later := 0, 0
	for seed := range uint64(100) {
		l, space := landscape{seed, 6}, oneView(12)
		plain := l.run(t, NewFloating(space, Rules{}))
		demanding, patient := l.run(t, NewFloating(space, Rules{MinGain: 3})), l.run(t, NewFloating(space, Rules{Patience: 2}))
		before := int64(0)
		for _, step := range demanding.Steps {
			if !step.Remove && step.Score < before+3 {
				t.Fatalf("seed %d: a step gained only %d", seed, step.Score-before)
			}
			before = step.Score
		}
		if patient.Score < plain.Score {
			t.Fatalf("seed %d: patience lost %d", seed, plain.Score-patient.Score)
		}
		sooner, later = sooner+len(plain.Steps)-len(demanding.Steps), later+int(patient.Score-plain.Score)
	}
	if sooner == 0 || later == 0 {
		t.Errorf("min_gain saved %d steps and patience gained %d", sooner, later)
	}
}

func TestMinGainIsNotAskedOfASelectionOfTheSameSize(t *testing.T) {
	for seed := range uint64(200) {
		got := landscape{seed, 6}.run(t, NewFloating(oneView(8), Rules{Pudil: true, Patience: math.MaxInt32, MinGain: 3}))
		if best := got.Sizes[got.size()-1]; got.Score != best.Score {
			t.Fatalf("seed %d: chose %v at %d, though %v scored %d", seed, got.Selected, got.Score, best.Selected, best.Score)
		}
	}
}
