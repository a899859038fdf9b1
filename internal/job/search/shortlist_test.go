package search

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

// A screening answers as a landscape does, with a stand-in whose scores are off by error.
type screening struct {
	landscape
	error func(move Move) int64
	// lists has the length of each list that was asked for, and fits counts the moves that the learner scored.
	lists []int
	fits  int
}

func (s *screening) answer(ask Ask) Answer {
	if ask.Shortlist == 0 {
		s.fits += slices.Max(ask.moveCounts())
		return s.landscape.answer(ask)
	}
	s.lists = append(s.lists, ask.Shortlist)
	all := ask
	all.Shortlist = 1 << 20
	moves := s.landscape.answer(all).Best
	for i, move := range moves {
		moves[i].Score += s.error(move)
	}
	return Answer{ask.Merge(moves)}
}

func (s *screening) run(search Search) Outcome {
	for asks := search.Asks(); len(asks) > 0; asks = search.Asks() {
		search = search.Tell(asks[0].ID(), s.answer(asks[0]))
	}
	return search.Outcome()
}

func exactly(Move) int64 { return 0 }

// shortlistSetup has twelve groups in each view, and a shortlist for each.
func shortlistSetup(s Strategy, approximate bool, shortlists ...int) Setup {
	setup := setupFor(s, 0)
	if s.Experts {
		setup.Rules.MaxSteps = 2
	}
	for i := range setup.Space.Views {
		view := View{Shortlist: shortlists[i%len(shortlists)], Approximate: approximate}
		for group := range 12 {
			view.Groups = append(view.Groups, 12*i+group)
		}
		setup.Space.Views[i] = view
	}
	return setup
}

func TestAnExactStandInChangesNothing(t *testing.T) {
	for _, strategy := range strategies {
		for seed := range uint64(6) {
			if strategy.Experts && seed != 1 { // it asks far more than the others
				continue
			}
			l := landscape{seed, seed % 3 * 2}
			want := l.run(t, strategy.Start(shortlistSetup(strategy, false, 0)))
			// Under even seeds the second view has no shortlist. The state passes through JSON.
			got := l.run(t, strategy.Start(shortlistSetup(strategy, seed > 3, Kept, Kept*int(seed%2))))
			if !reflect.DeepEqual(got, want) {
				t.Errorf("%s, seed %d:\n got %+v\nwant %+v", strategy.Name, seed, got, want)
			}
		}
	}
}

func TestOnlyListedMovesAreFitted(t *testing.T) {
	sffs, _ := StrategyNamed(SFFS)
	for _, c := range []struct {
		shortlist, fits int
		lists           []int
	}{{3, 3, []int{3}}, {11, 11, []int{11}}, {12, 12, nil}, {0, 12, nil}} {
		setup := shortlistSetup(sffs, false, c.shortlist)
		setup.Rules.MaxSteps = 1
		s := &screening{landscape: landscape{1, 50}, error: exactly}
		step := s.run(sffs.Start(setup)).Steps[0]
		if s.fits != c.fits || !slices.Equal(s.lists, c.lists) || step.Candidates[0] != 12 {
			t.Errorf("a shortlist of %d: %d fits, the lists %v and the step %+v", c.shortlist, s.fits, s.lists, step)
		}
	}
}

// However far a stand-in overrates some moves, the list grows until it holds the best.
func TestACloseStandInIsWidenedWhileInDoubt(t *testing.T) {
	widened := 0
	for _, name := range []string{SFFS, SBFS} {
		strategy, _ := StrategyNamed(name)
		for seed := range uint64(40) {
			s := &screening{landscape: landscape{seed, 3}, error: func(move Move) int64 {
				return int64(rand.NewPCG(seed, uint64(move.Groups[0])).Uint64() % 4)
			}}
			want := s.run(strategy.Start(shortlistSetup(strategy, false, 0)))
			got := s.run(strategy.Start(shortlistSetup(strategy, false, 2)))
			if !slices.EqualFunc(got.Steps, want.Steps, func(x, y Step) bool { return x.Move == y.Move }) {
				t.Errorf("%s, seed %d:\n got %+v\nwant %+v", name, seed, got.Steps, want.Steps)
			}
			if slices.Contains(s.lists, 2*widening) {
				widened++
			}
		}
	}
	if widened == 0 {
		t.Error("no list was widened")
	}
}

func TestAnUnderratedMoveWidensTheList(t *testing.T) {
	ranked := []Move{{Groups: [2]int{0, Nothing}, Score: 10}, {Groups: [2]int{1, Nothing}, Score: 9}}
	scored := []Move{{Groups: [2]int{1, Nothing}, Score: 12}, {Groups: [2]int{0, Nothing}, Score: 8}}
	if got := bestLeftOut(ranked, scored).Score; got != 9+2*3 {
		t.Errorf("a move that was left out may score %d", got)
	}
}

func TestAnApproximateListIsWidenedOnceBeforeTheEnd(t *testing.T) {
	sffs, _ := StrategyNamed(SFFS)
	for hidden, want := range map[int][]int{3: {3}, 4: nil} { // the stand-in lists the groups in their order
		var lists []int
		setup := shortlistSetup(sffs, true, 1)
		search := sffs.Start(setup)
		for asks := search.Asks(); len(asks) > 0; asks = search.Asks() {
			ask := asks[0]
			var moves []Move
			for _, group := range ask.Sides[0].Moves {
				move := Move{Groups: [2]int{group, Nothing}}
				if group == hidden && ask.Shortlist == 0 {
					move.Score = 1
				}
				moves = append(moves, move)
			}
			lists = append(lists, ask.Shortlist)
			search = search.Tell(ask.ID(), Answer{ask.Merge(moves)})
		}
		if got := search.Outcome().Selected[0]; !slices.Equal(got, want) || slices.Max(lists) != widening {
			t.Errorf("with only group %d of use, it selects %v from the lists %v", hidden, got, lists)
		}
	}
}
