package search

import (
	"encoding/json"
	"fmt"
	"math/bits"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// A landscape scores a selection by the bits that its groups cover, plus a little noise,
// so that ties are common and early choices become redundant. Without noise, every two
// groups help or harm each other instead, so that early removals are regretted.
type landscape struct{ seed, noise uint64 }

func (l landscape) score(first, second []int) int64 {
	if l.noise == 0 {
		score := int64(1 << 20)
		for _, a := range first {
			for _, b := range first {
				score += int64(rand.NewPCG(l.seed, uint64(a<<8|b)).Uint64()%21) - 11
			}
		}
		return score
	}
	var covered, set uint64
	for _, group := range slices.Concat(first, second) {
		r := rand.NewPCG(l.seed, uint64(group))
		covered, set = covered|(r.Uint64()&(r.Uint64()>>32)), set|1<<group
	}
	return 1 + int64(bits.OnesCount64(covered)) + int64(rand.NewPCG(l.seed, set).Uint64()%l.noise)
}

func (l landscape) answer(ask Ask) Answer {
	if ask.ByCategory {
		return l.answerByCategory(ask)
	}
	first, second := ask.Sides[0], Side{}
	if len(ask.Sides) == 2 {
		second = ask.Sides[1]
	}
	var best []Move
	for j := second.Candidates() - 1; j >= 0; j-- {
		for i := first.Candidates() - 1; i >= 0; i-- {
			if ask.Allows(i, j) {
				best = ask.Merge(best, Move{Groups: [2]int{first.Moved(i), second.Moved(j)}, Score: l.score(first.Groups(i), second.Groups(j))})
			}
		}
	}
	return Answer{best}
}

// run drives a search to its end, through JSON at every step and with every answer told twice.
func (l landscape) run(t *testing.T, s Search) Outcome {
	for asks := s.Asks(); len(asks) > 0; asks = s.Asks() {
		if len(asks) > 1+aliveCohorts*26 {
			t.Fatalf("%d asks are open", len(asks))
		}
		ask := asks[len(asks)-1]
		text, err := json.Marshal(Stored{s.Tell(ask.ID(), l.answer(ask)).Tell(ask.ID(), l.answer(ask))})
		if err != nil {
			t.Fatal(err)
		}
		var restored Stored
		if err := json.Unmarshal(text, &restored); err != nil {
			t.Fatal(err)
		}
		s = restored.Search
	}
	return s.Outcome()
}

// literal is Dual SFFS as nested loops. With no second view it is SFFS.
func (l landscape) literal(views [2][]int, maxSteps int) (steps []string, selected [2][]int) {
	best := int64(0)
	tryAll := func(options [2][]int) (top int64, pair [2]int, after [2][]int) {
		top = -1
		for _, a := range append([]int{Nothing}, options[0]...) {
			for _, b := range append([]int{Nothing}, options[1]...) {
				if a == Nothing && b == Nothing {
					continue
				}
				next := [2][]int{toggle(selected[0], a), toggle(selected[1], b)}
				score := l.score(next[0], next[1])
				if score > top || score == top && len(next[0])+len(next[1]) < len(after[0])+len(after[1]) {
					top, pair, after = score, [2]int{a, b}, next
				}
			}
		}
		return top, pair, after
	}
	options := func(keep func(view, group int) bool) (lists [2][]int) {
		for view, groups := range views {
			for _, group := range groups {
				if keep(view, group) {
					lists[view] = append(lists[view], group)
				}
			}
		}
		return lists
	}
	for round := 0; maxSteps == 0 || round < maxSteps; round++ {
		score, added, after := tryAll(options(func(v, g int) bool { return !slices.Contains(selected[v], g) }))
		if score <= best {
			break
		}
		best, selected, steps = score, after, append(steps, fmt.Sprint(false, added, score))
		for {
			score, removed, after := tryAll(options(func(v, g int) bool { return slices.Contains(selected[v], g) && g != added[v] }))
			if score < best {
				break
			}
			best, selected, steps = score, after, append(steps, fmt.Sprint(true, removed, score))
		}
	}
	return steps, selected
}

func TestFloatingMatchesTheNestedLoops(t *testing.T) {
	removals := 0
	for seed := range uint64(700) {
		r := rand.New(rand.NewPCG(seed, 0))
		l, sides, maxSteps := landscape{seed, 1 + r.Uint64N(3)}, 1+r.IntN(2), r.IntN(3)*r.IntN(4)
		views := [2][]int{{0}}
		for group := range r.IntN(18) {
			side := r.IntN(sides)
			views[side] = append(views[side], group+1)
		}
		var space Space
		for _, groups := range views[:sides] {
			space.Views = append(space.Views, View{Groups: groups})
		}

		outcome := l.run(t, NewFloating(space, Rules{MaxSteps: maxSteps}))
		var steps []string
		for _, step := range outcome.Steps {
			steps = append(steps, fmt.Sprint(step.Remove, step.Groups, step.Score))
		}
		wantSteps, wantSelected := l.literal(views, maxSteps)
		if !slices.Equal(steps, wantSteps) || !slices.EqualFunc(outcome.Selected, wantSelected[:sides], slices.Equal) {
			t.Fatalf("seed %d: got %v ending in %v, want %v ending in %v", seed, steps, outcome.Selected, wantSteps, wantSelected)
		}
		removals += strings.Count(strings.Join(steps, ""), "true")
	}
	if removals < 50 {
		t.Errorf("the landscapes led to only %d removals", removals)
	}
}

func TestTrialsFindWhatEachSearchFindsAlone(t *testing.T) {
	l := landscape{1, 6}
	var trials Trials
	var want []Outcome
	for i := range aliveTrials + 4 {
		space := Space{Split: Split{Partition: i}, Views: []View{{Groups: []int{i, i + 1, i + 2, i + 3}}}}
		s := []Search{NewFloating(space, Rules{}), Fixed{Space: space}}[i%2]
		trials.Searches, want = append(trials.Searches, Stored{s}), append(want, l.run(t, s))
	}
	last := want[len(want)-1]
	last.Trials = want[:len(want)-1]
	if got := l.run(t, trials); !reflect.DeepEqual(got, last) || got.Score != l.score(got.Selected[0], nil) {
		t.Errorf("got %+v, want %+v", got, last)
	}
}

func TestUnknownKindOfSearchIsRefusedByName(t *testing.T) {
	if err := json.Unmarshal([]byte(`{"kind": "annealing"}`), new(Stored)); err == nil || !strings.Contains(err.Error(), `"annealing"`) {
		t.Errorf("got %v", err)
	}
}

func TestAnOutcomeRetracesItsSelections(t *testing.T) {
	floats := 0
	for seed := range uint64(30) {
		rules := Rules{Backward: seed%2 == 1, Patience: 2}
		space := oneView(7)
		outcome := landscape{seed, 50}.run(t, NewFloating(space, rules))
		selected := NewFloating(space, rules).Outcome().Selected
		for i, got := range outcome.Selections() {
			step := outcome.Steps[i]
			movable := 7 - len(selected[0])
			if step.Remove {
				movable = len(selected[0])
			}
			if step.Floats {
				movable-- // the round's own move is spared
				floats++
			}
			selected = step.Apply(selected)
			if !slices.Equal(got[0], slices.Sorted(slices.Values(selected[0]))) || step.Candidates[0] != movable {
				t.Fatalf("seed %d, step %d: %v of %v candidates, want %v of %d", seed, i, got, step.Candidates, selected, movable)
			}
		}
	}
	if floats == 0 {
		t.Error("no search floated")
	}
}
