package search

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// Budgeted finds a selection within Rules.MaxCost by two searches, which try only what they can still afford.
//
// One adds the group that gains most, and may spend everything on a dear group that many cheap ones would beat.
// The other adds the group that gains most for its cost, and may have too little left for the one group that matters.
// Each covers the other's worst case, so the better of the two is taken (Leskovec et al. 2007).
type Budgeted struct {
	ByGain        Stored `json:"by_gain"`
	ByGainPerCost Stored `json:"by_gain_per_cost"`
	Prices        Prices `json:"prices"`
	// Round holds answers back until all the open asks have one. So the searches keep pace, and share
	// their asks until they part.
	Round Poll `json:"round,omitempty"`
}

func startBudgeted(s Setup, start func(s Setup, perCost bool) Search) Search {
	return Budgeted{ByGain: Stored{start(s, false)}, ByGainPerCost: Stored{start(s, true)}, Prices: s.Space.Prices}
}

func (Budgeted) kind() string { return "budgeted" }

// round lists the open asks of both searches, each once.
func (b Budgeted) round() (asks []Ask, ids []ID) {
	for _, ask := range slices.Concat(b.ByGain.Asks(), b.ByGainPerCost.Asks()) {
		if id := ask.ID(); !slices.Contains(ids, id) {
			asks = append(asks, ask)
			ids = append(ids, id)
		}
	}
	return asks, ids
}

// Asks implements Search.
func (b Budgeted) Asks() (open []Ask) {
	asks, _ := b.round()
	for i, ask := range asks {
		if b.Round.reply(i).Best == nil {
			open = append(open, ask)
		}
	}
	return open
}

// Finished implements Search.
func (b Budgeted) Finished() bool { return b.ByGain.Finished() && b.ByGainPerCost.Finished() }

// Tell implements Search.
func (b Budgeted) Tell(id ID, answer Answer) Search {
	_, ids := b.round()
	at := slices.Index(ids, id)
	if at < 0 || b.Round.reply(at).Best != nil {
		return b
	}
	b.Round = b.Round.with(len(ids), at, Reply{Best: answer.Best})
	if !b.Round.complete() {
		return b
	}
	for i, reply := range b.Round {
		b.ByGain = Stored{b.ByGain.Tell(ids[i], Answer{reply.Best})}
		b.ByGainPerCost = Stored{b.ByGainPerCost.Tell(ids[i], Answer{reply.Best})}
	}
	b.Round = nil
	return b
}

// Outcome implements Search. Of two selections that score alike it takes the cheaper.
func (b Budgeted) Outcome() Outcome {
	best, other := b.ByGain.Outcome(), b.ByGainPerCost.Outcome()
	cost := func(o Outcome) float64 { return b.Prices.Cost(slices.Concat(o.Selected...)) }
	sizes := slices.DeleteFunc(slices.Concat(best.Sizes, other.Sizes), func(r Record) bool { return r.Size == 0 })
	if other.Score > best.Score || other.Score == best.Score && cost(other) < cost(best) {
		best = other
	}
	slices.SortStableFunc(sizes, func(x, y Record) int {
		return cmp.Or(cmp.Compare(x.Size, y.Size), cmp.Compare(y.Score, x.Score))
	})
	best.Sizes = slices.CompactFunc(sizes, func(x, y Record) bool { return x.Size == y.Size })
	return best
}

// affordable narrows the questions of a step that adds to the groups that fit the budget.
//
// An answer lists only the moves that score best, which a cheap group may never be among. So there is a question
// for each band of costs, from one power of two up to the next. The best of all their moves by gain per cost is
// the best there is if a band has one cost or few groups, and otherwise reaches at least half of that.
func (f Floating) affordable(questions []question) []question {
	if f.Rules.MaxCost == 0 || f.Walk.Phase != leading {
		return questions
	}
	paid := f.bill()
	var narrowed []question
	for _, q := range questions {
		bands := map[int][]int{}
		for _, group := range q.Sides[q.side].Moves {
			if extra := paid.extra(f.Space.Prices[group]); Affords(f.Rules.MaxCost, paid.total+extra) {
				bands[band(extra)] = append(bands[band(extra)], group)
			}
		}
		for i, key := range slices.Sorted(maps.Keys(bands)) {
			own := q
			own.Sides = slices.Clone(q.Sides)
			own.Sides[q.side].Moves = bands[key]
			own.Slot += i * len(f.Space.Views)
			narrowed = append(narrowed, own)
		}
	}
	return narrowed
}

func band(cost float64) int {
	if cost == 0 {
		return math.MinInt
	}
	_, exponent := math.Frexp(cost)
	return exponent
}

func (f Floating) bill() bill { return f.Space.Prices.bill(slices.Concat(f.Walk.here().Selected...)) }

// sortByGainPerCost reorders the moves of a step that adds, which come best first. Those that gain too little to
// be taken go last, and a gain that costs nothing goes first.
func (f Floating) sortByGainPerCost(moves []Move) {
	paid, base := f.bill(), f.Walk.here().Score
	worth := func(m Move) float64 {
		gain := m.Score - base
		if gain < max(f.Rules.MinGain*int64(f.Space.Rows), 1) {
			return 0
		}
		return float64(gain) / paid.extra(f.Space.Prices[max(m.Groups[0], m.Groups[1])]) // the other is Nothing
	}
	slices.SortStableFunc(moves, func(x, y Move) int { return cmp.Compare(worth(y), worth(x)) })
}
