package search

import (
	"encoding/json"
	"reflect"
	"slices"
	"testing"
)

// setupFor has five groups in each view, of which the first so many are kept.
func setupFor(s Strategy, kept int) Setup {
	setup := Setup{Rules: Rules{Backward: s.Backward}, Sources: []int{0, 1}, CategoryRows: []int{1, 1}}
	for view := range max(s.Views.Min, 1) {
		groups := []int{5 * view, 5*view + 1, 5*view + 2, 5*view + 3, 5*view + 4}
		setup.Space.Views = append(setup.Space.Views, View{Groups: groups, Keep: groups[:kept]})
	}
	return setup
}

// This is the conformance suite of the table: a new entry meets it without a test of its own.
func TestEveryStrategyKeepsItsPromises(t *testing.T) {
	encode := func(s Search) string {
		text, err := json.Marshal(Stored{s})
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	for _, strategy := range strategies {
		if state, _ := typeOfKind(strategy.State.kind()); state != reflect.TypeOf(strategy.Start(setupFor(strategy, 0))) {
			t.Errorf("%s: the log would decode it as %v: give it a kind of its own, and State its type", strategy.Name, state)
		}
		for _, kept := range []int{0, 1, 5} {
			l, start := landscape{1, 50}, strategy.Start(setupFor(strategy, kept))
			s := start
			for asks := s.Asks(); len(asks) > 0; asks = s.Asks() {
				before := encode(s)
				next := s.Tell(asks[0].ID(), l.answer(asks[0]))
				if s.Finished() || encode(s) != before || encode(s.Tell("another ask", l.answer(asks[0]))) != before {
					t.Fatalf("%s: a search that asks is finished, changes itself, or heeds a stray answer", strategy.Name)
				}
				if len(asks[0].Sides) > len(Move{}.Groups) {
					t.Fatalf("%s: an ask has more sides than a move", strategy.Name)
				}
				s = next
			}
			// This time each answer is told twice, and the state passes through JSON.
			got, want := l.run(t, start), s.Outcome()
			if !s.Finished() || encode(Summary(got)) != encode(Summary(want)) {
				t.Errorf("%s finds %+v, and through JSON %+v", strategy.Name, want, got)
			}
			if slices.ContainsFunc(want.Steps, func(step Step) bool { return step.Groups == [2]int{Nothing, Nothing} }) {
				t.Errorf("%s takes a step that moves nothing", strategy.Name)
			}
		}
	}
}
