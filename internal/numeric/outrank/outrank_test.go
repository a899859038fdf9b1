package outrank

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tandem-fs/tandem/internal/numeric/vote"
)

// styles draw probabilities: spread out, tied, all but tied, tiny, all but certain, and mostly one.
var styles = []func(*rand.Rand) float64{
	func(r *rand.Rand) float64 { return r.Float64() },
	func(r *rand.Rand) float64 { return float64(r.IntN(5)) / 5 },
	func(r *rand.Rand) float64 {
		return float64(r.IntN(5)) / 5 * (1 + math.Ldexp(r.Float64(), -20-r.IntN(34)))
	},
	func(r *rand.Rand) float64 { return math.Exp(-800 * r.Float64()) },
	func(r *rand.Rand) float64 { return 1 - math.Exp(-40*r.Float64()) },
	func(r *rand.Rand) float64 {
		return 0.3 + float64(r.IntN(4)/3)*math.Ldexp(r.NormFloat64(), -5-r.IntN(50))
	},
}

// A trial is two views of some rows, of which the first so many are inside.
type trial struct {
	views  [2][]float64
	inside int
}

func newTrial(r *rand.Rand, rows int, styles ...func(*rand.Rand) float64) trial {
	tr := trial{inside: 1 + r.IntN(min(rows-1, 30))}
	for view := range tr.views {
		for range rows {
			tr.views[view] = append(tr.views[view], styles[view](r))
		}
	}
	return tr
}

// throughout counts the rows from one up to another that compare with a row as sign says, at every step of a span.
func (tr trial) throughout(row, from, to int, sign float64, span vote.Span) (count int32) {
	at := func(row, t int) float64 {
		weight := float64(t) / vote.Steps
		return float64(weight*tr.views[0][row]) + float64((1-weight)*tr.views[1][row])
	}
	for rival := from; rival < to; rival++ {
		t := span.First
		for t <= span.Last && sign*at(rival, t) > sign*at(row, t) {
			t++
		}
		if t > span.Last {
			count++
		}
	}
	return count
}

// check passes on each count that a counter gives for two batches of spans, and the true one.
func (tr trial) check(t *testing.T, r *rand.Rand, compare func(got, want int32)) {
	first, _ := NewOrder(tr.views[0], tr.inside, true)
	second, _ := NewOrder(tr.views[1], tr.inside, true)
	above, below := [2]*Ranking{first.Above, second.Above}, [2]*Ranking{first.Below, second.Below}
	c, totals := NewCounter(), NewCounter()
	c.mostKept = []int{0, 20, c.mostKept}[r.IntN(3)]
	for _, whole := range []vote.Span{{First: 1, Last: 99}, {First: 47, Last: 52}} {
		spans := whole.Split(nil, Batch)
		c.Start(spans)
		totals.Start(spans)
		for kind, views := range [][2]*Ranking{above, below} {
			counts := [2][]Counts{c.Count(nil, views, 0), c.Count(nil, views, 1)}
			sums := [2][Batch]int64{totals.Total(views, 0), totals.Total(views, 1)}
			for i, span := range spans {
				left := sums[0][i] + sums[1][i]
				for row := range tr.inside {
					var got int32
					for view, ranking := range views {
						group, lane := ranking.Place(row)
						got += counts[view][group][i][lane]
					}
					left -= int64(got)
					if kind == 0 {
						compare(got, tr.throughout(row, tr.inside, len(tr.views[0]), 1, span))
					} else {
						compare(got, tr.throughout(row, 0, tr.inside, -1, span))
					}
				}
				if left != 0 {
					t.Fatalf("the total is %d more than its rows' counts", left)
				}
			}
		}
	}
}

func TestNoCountIsTooHigh(t *testing.T) {
	for seed := range uint64(10 * len(styles) * len(styles)) {
		r := rand.New(rand.NewPCG(seed, 1))
		tr := newTrial(r, 2+r.IntN(60), styles[int(seed)%len(styles)], styles[int(seed)/len(styles)%len(styles)])
		tr.check(t, r, func(got, want int32) {
			if got > want {
				t.Fatalf("seed %d: counted %d rivals, but there are %d", seed, got, want)
			}
		})
	}
}

func TestCountsOfDistinctValuesAreAllButExact(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	var missed, all int32
	for _, rows := range []int{9, 100, 1500} { // the last has more rivals than a byte can count
		newTrial(r, rows, styles[0], styles[0]).check(t, r, func(got, want int32) {
			missed += max(want-got, got-want)
			all += want
		})
	}
	if missed > all/10_000 {
		t.Errorf("the counts are off by %d of %d", missed, all)
	}
}

func TestStandingsAndTiesFollowTheirDefinitions(t *testing.T) {
	for seed := range uint64(100) {
		r := rand.New(rand.NewPCG(seed, 3))
		tr := newTrial(r, 2+r.IntN(60), styles[r.IntN(len(styles))], styles[r.IntN(len(styles))])
		a, b := tr.views[0], tr.views[1]
		want, wantLevel := make([]Standing, tr.inside), make([]int32, tr.inside)
		for row := range want {
			for other := range a {
				switch outside := other >= tr.inside; {
				case outside && a[other] > a[row]:
					want[row].Above++
				case outside && a[other] == a[row]:
					want[row].Level++
					if b[other] == b[row] {
						wantLevel[row]++
					}
				case !outside && a[other] < a[row]:
					want[row].Below++
				}
			}
		}
		first, got := NewOrder(a, tr.inside, false)
		second, _ := NewOrder(b, tr.inside, false)
		if level := NewCounter().Level(nil, first, second); !slices.Equal(got, want) || !slices.Equal(level, wantLevel) {
			t.Fatalf("seed %d: got %v and %v, want %v and %v", seed, got, level, want, wantLevel)
		}
	}
}
