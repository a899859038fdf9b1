package vote

import "github.com/tandem-fs/tandem/internal/numeric"

// The screen's two kernels, each with its plain twin. The twins are for reading and testing:
// without vector registers, Sweep alone is faster than screening.

// A rival's lead is the number of steps of α, counted from the view that has it ahead, for which it stays ahead.

// spansPerPass is as many spans as the registers can count at once.
const spansPerPass = 4

type spanLosses [spansPerPass][Lanes]int32

// leadsNeeded gives the lead that a rival must exceed to be ahead throughout each span, in every
// lane: first for a rival that is ahead at α = 0 if anywhere, then for one that is ahead at α = 1.
type leadsNeeded [2][spansPerPass][Lanes]int8

func (n *leadsNeeded) set(i int, sp Span) {
	n[0][i], n[1][i] = justBelow[sp.Last], justBelow[Steps-sp.First]
}

// justBelow[n] holds n−1 in every lane.
var justBelow = func() (table [Steps + 1][Lanes]int8) {
	for n := range table {
		for lane := range Lanes {
			table[n][lane] = int8(n - 1)
		}
	}
	return table
}()

// prefetchDistance is how far findLeadsAVX2 reads ahead in the rivals, whose capacity must allow for it.
const prefetchDistance = 16

// justUnderSteps is small enough to outweigh three roundings of a float32.
const justUnderSteps float32 = 99.9999

// findLeads gives each rival in each lane a lower bound on its lead: −1 if it is never ahead,
// Steps if it always is. It marks as rising the rivals that the first view has ahead.
func findLeads(leads [][Lanes]int8, rising []uint8, rivals []int32, a []float32, b [][Lanes]float32) {
	if numeric.AVX2 && len(rivals) > 0 {
		_ = rivals[:len(rivals)+prefetchDistance]
		findLeadsAVX2(leads, rising, rivals, a, b)
		return
	}
	findLeadsPlain(leads, rising, rivals, a, b)
}

func findLeadsPlain(leads [][Lanes]int8, rising []uint8, rivals []int32, a []float32, b [][Lanes]float32) {
	for i, rival := range rivals {
		rising[i] = 0
		if a[rival] >= 0 {
			rising[i] = 1
		}
		for lane, margin := range b[rival] {
			leads[i][lane] = leadAtLeast(max(a[rival], margin), min(a[rival], margin))
		}
	}
}

func leadAtLeast(high, low float32) int8 {
	switch {
	case high < 0:
		return -1
	case low >= 0:
		return Steps
	}
	lead := int8(high * justUnderSteps / (high - low))
	if high+low >= 0 {
		// Two views that are both certain tie at α = ½. That is too common to round away.
		return max(lead, Steps/2)
	}
	return lead
}

// addLosses adds to lost what each undecided row is sure to lose. Their rivals start at from.
func addLosses(
	lost *spanLosses, needs *leadsNeeded, undecidedRows []undecidedRow, from int,
	leads [][Lanes]int8, rising []uint8, losses []lossTable,
) {
	if numeric.AVX2 {
		addLossesAVX2(lost, needs, undecidedRows, from, leads, rising, losses)
		return
	}
	addLossesPlain(lost, needs, undecidedRows, from, leads, rising, losses)
}

func addLossesPlain(
	lost *spanLosses, needs *leadsNeeded, undecidedRows []undecidedRow, from int,
	leads [][Lanes]int8, rising []uint8, losses []lossTable,
) {
	for _, c := range undecidedRows {
		for sp := range spansPerPass {
			for lane := range Lanes {
				var ahead uint8 // wrapping past 255 only loosens the bound
				for i := from; i < int(c.end); i++ {
					if leads[i][lane] > needs[rising[i]][sp][lane] {
						ahead++
					}
				}
				lost[sp][lane] += int32(losses[c.sure][min(ahead, 15)])
			}
		}
		from = int(c.end)
	}
}
