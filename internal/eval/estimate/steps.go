package estimate

import (
	"cmp"
	"math"
	"reflect"
	"slices"

	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/internal/numeric/vote"
)

// laterStep is timed beside the first, since a step costs more as the selection grows.
const laterStep = 10

// A rehearsal takes a run's real search to the steps that are timed, by telling it made-up answers.
// So it need not know what any strategy does.
type rehearsal struct {
	// search stands just before first.
	search search.Search
	first  step
	// gain is a rise in points that the search's rules take for progress.
	gain  int64
	order groupOrder
}

// A step is the asks that a search puts side by side for one move: one for each view or band of costs.
type step []search.Ask

// stepOf returns the first of a search's open asks, with those that fill its other slots.
func stepOf(s search.Search) step {
	var own step
	for _, ask := range s.Asks() {
		if own != nil && (ask.Slot == own[0].Slot || !reflect.DeepEqual(ask.Split, own[0].Split)) {
			break
		}
		own = append(own, ask)
	}
	return own
}

// newRehearsal is not ok if the search asks nothing.
func newRehearsal(spec *job.Spec, run job.Run) (r rehearsal, ok bool) {
	trial := len(spec.Trials) - 1
	r = rehearsal{search: spec.NewSearch(run, trial), order: newGroupOrder(run)}
	r.gain = (spec.MinGain + 1) * int64(spec.Trials[trial].ValidationRows)
	if r.search.Finished() {
		return r, false
	}
	r.first = stepOf(r.search)
	if r.first[0].ScoresBase() { // this may only be the score that the first step has to beat
		next := r.tellAll(r.search, r.first, 0, nil)
		if !next.Finished() && !next.Asks()[0].ScoresBase() {
			r.search = next
			r.first = stepOf(next)
		}
	}
	return r, true
}

// later returns laterStep, or the last step before it if the search ends sooner. Favourites stand
// in for what the search would have selected. The number is below 2 if no later step is worth timing.
func (r rehearsal) later(favourites []int) (number int, timed step) {
	if r.first[0].Remove { // its steps only get cheaper
		return 0, nil
	}
	wanted := laterStep
	for side := range r.first[0].Sides {
		moves := 0
		for _, ask := range r.first {
			moves += len(ask.Sides[side].Moves)
		}
		wanted = min(wanted, (moves+1)/2) // beyond half, so few candidates are left that a step costs less
	}
	// A round is an addition, a try at floating back and perhaps one at new weights. The bound stops a search that
	// goes on asking for other ends.
	s := r.search
	for asked := 0; number < wanted && asked < 4*laterStep && !s.Finished(); asked++ {
		next := stepOf(s)
		score := r.gain * int64(number+1)
		if next[0].Remove || next[0].ScoresBase() {
			score = 0 // so that it never floats
		}
		s = r.tellAll(s, next, score, favourites)
		if rounds := s.Outcome().Rounds(); rounds > number {
			number = rounds
			timed = next
		}
	}
	return number, timed
}

func (r rehearsal) tellAll(s search.Search, asks step, score int64, favourites []int) search.Search {
	for _, ask := range asks {
		s = r.tell(s, ask, score, favourites)
	}
	return s
}

// tell answers an ask with a move on every side that may have one. After a ranking it answers for the shortlist too.
func (r rehearsal) tell(s search.Search, ask search.Ask, score int64, favourites []int) search.Search {
	move := search.Move{Groups: [2]int{search.Nothing, search.Nothing}, Score: score, Alpha: vote.Steps / 2}
	if ask.Evidence {
		move.Score = math.MaxInt64 // every view enters
	}
	for i, side := range ask.Sides {
		if len(side.Moves) == 0 {
			continue
		}
		move.Groups[i] = r.order.pick(side.Moves, favourites)
		if ask.OneGroup {
			break
		}
	}
	answer := search.Answer{Best: []search.Move{move}}
	s = s.Tell(ask.ID(), answer)
	if ask.Shortlist > 0 {
		s = s.Tell(ask.Shortlisted(answer.Best).ID(), answer)
	}
	return s
}

// shortlist returns an ask as large as the one that follows a ranking may be.
func (o groupOrder) shortlist(ranking search.Ask) search.Ask {
	standIns := 0
	for _, side := range ranking.Sides {
		if side.StandIn {
			standIns++
		}
	}
	var ranked []search.Move
	for i, side := range ranking.Sides {
		for _, group := range o.shuffled(side.Moves)[:min(len(side.Moves), ranking.Shortlist/standIns)] {
			move := search.Move{Groups: [2]int{search.Nothing, search.Nothing}}
			move.Groups[i] = group
			ranked = append(ranked, move)
		}
	}
	return ranking.Shortlisted(ranked)
}

// A groupOrder gives each of a run's groups a random place. Every step is sampled in this one order,
// so that a later step meets the columns that the first has cached.
type groupOrder []int

func newGroupOrder(run job.Run) groupOrder {
	groups := 0
	for _, view := range run.Views {
		for _, group := range view.Groups {
			groups = max(groups, group+1)
		}
	}
	return numeric.NewStream(0, 0).Permutation(groups)
}

func (o groupOrder) compare(x, y int) int { return cmp.Compare(o[x], o[y]) }

func (o groupOrder) shuffled(groups []int) []int {
	return slices.SortedFunc(slices.Values(groups), o.compare)
}

// pick returns the first favourite that is among some ascending groups, or else the first of them in this order.
func (o groupOrder) pick(groups, favourites []int) int {
	for _, group := range favourites {
		if _, found := slices.BinarySearch(groups, group); found {
			return group
		}
	}
	return slices.MinFunc(groups, o.compare)
}
