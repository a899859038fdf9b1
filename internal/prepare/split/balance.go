package split

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/tandem-fs/tandem/internal/numeric"
)

// refinements is how often each unit is offered another part after the greedy start.
const refinements = 20

// A unit is rows that stay together.
type unit struct {
	rows []int
	// counts has the rows by stratum and then, as one more stratum, all of them.
	counts []stratumCount
	part   int
}

type stratumCount struct{ stratum, rows int }

// balance gives each row a part so that rows of one unit stay together and each part gets
// about its share of each of n strata. It lowers
//
//	Σ over parts p and strata s of rows(p, s)² / (share(p) · rows(s))
//
// which is Pearson's χ² against the shares, up to constants: first greedily, large units
// first, then by random moves and swaps. No part stays empty while another has two units.
func balance(strata []int32, n int, unitOf []int32, shares []float64, random numeric.Stream) []int {
	units := shuffledUnits(strata, n, unitOf, random)
	// Sizes count only roughly, or units of different sizes would fall alike in every repeat.
	slices.SortStableFunc(units, func(a, b *unit) int {
		return cmp.Compare(bits.Len(uint(len(b.rows))), bits.Len(uint(len(a.rows))))
	})
	a := newAssignment(units, n, shares)
	for i, u := range units {
		a.add(u, a.bestPart(u, len(units)-i))
	}
	for range refinements {
		for _, u := range units {
			a.tryMove(u, random.Below(len(shares)))
			a.trySwap(u, units[random.Below(len(units))])
		}
	}
	parts := make([]int, len(strata))
	for _, u := range units {
		for _, row := range u.rows {
			parts[row] = u.part
		}
	}
	return parts
}

// shuffledUnits gathers rows by their unit. A row with NoUnit is a unit of its own.
func shuffledUnits(strata []int32, n int, unitOf []int32, random numeric.Stream) []*unit {
	var units []*unit
	byCode := map[int32]*unit{}
	for row, code := range unitOf {
		u := byCode[code]
		if u == nil || code == NoUnit {
			u = &unit{}
			units = append(units, u)
			byCode[code] = u
		}
		u.rows = append(u.rows, row)
	}
	shuffled := make([]*unit, len(units))
	rows := make([]int, n) // of one unit, by stratum. Each unit leaves it at zero.
	for i, from := range random.Permutation(len(units)) {
		u := units[from]
		for _, row := range u.rows {
			rows[strata[row]]++
		}
		for _, row := range u.rows {
			if stratum := int(strata[row]); rows[stratum] > 0 {
				u.counts = append(u.counts, stratumCount{stratum, rows[stratum]})
				rows[stratum] = 0
			}
		}
		u.counts = append(u.counts, stratumCount{n, len(u.rows)})
		shuffled[i] = u
	}
	return shuffled
}

// An assignment counts what each part holds so far.
type assignment struct {
	shares []float64
	totals []int   // rows by stratum
	rows   [][]int // by part and stratum
	units  []int   // by part
	empty  int     // parts without a unit
}

func newAssignment(units []*unit, strata int, shares []float64) *assignment {
	a := &assignment{shares: shares, totals: make([]int, strata+1), units: make([]int, len(shares)), empty: len(shares)}
	for range shares {
		a.rows = append(a.rows, make([]int, strata+1))
	}
	for _, u := range units {
		for _, c := range u.counts {
			a.totals[c.stratum] += c.rows
		}
	}
	return a
}

// cost is how much the sum grows if a unit that is in no part joins one.
// It adds only quotients, which no processor fuses.
func (a *assignment) cost(u *unit, part int) float64 {
	sum := 0.0
	for _, c := range u.counts {
		sum += float64(c.rows*(2*a.rows[part][c.stratum]+c.rows)) / float64(a.totals[c.stratum])
	}
	return sum / a.shares[part]
}

// bestPart finds the cheapest part, among the empty ones if they need all the units that are left.
func (a *assignment) bestPart(u *unit, left int) int {
	onlyEmpty := left <= a.empty
	best, least := 0, math.Inf(1)
	for part := range a.shares {
		if onlyEmpty && a.units[part] > 0 {
			continue
		}
		if cost := a.cost(u, part); cost < least {
			best, least = part, cost
		}
	}
	return best
}

func (a *assignment) add(u *unit, part int) {
	u.part = part
	if a.units[part] == 0 {
		a.empty--
	}
	a.units[part]++
	for _, c := range u.counts {
		a.rows[part][c.stratum] += c.rows
	}
}

func (a *assignment) remove(u *unit) {
	a.units[u.part]--
	if a.units[u.part] == 0 {
		a.empty++
	}
	for _, c := range u.counts {
		a.rows[u.part][c.stratum] -= c.rows
	}
}

// tryMove moves a unit if that lowers the sum and leaves no part empty.
func (a *assignment) tryMove(u *unit, to int) {
	a.remove(u)
	if a.units[u.part] == 0 || a.cost(u, to) >= a.cost(u, u.part) {
		to = u.part
	}
	a.add(u, to)
}

// trySwap exchanges the parts of two units if that lowers the sum.
func (a *assignment) trySwap(u, v *unit) {
	p, q := u.part, v.part
	if p == q {
		return
	}
	a.remove(u)
	a.remove(v)
	if a.cost(u, q)+a.cost(v, p) < a.cost(u, p)+a.cost(v, q) {
		p, q = q, p
	}
	a.add(u, p)
	a.add(v, q)
}
