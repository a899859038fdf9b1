package outrank

import "github.com/tandem-fs/tandem/internal/numeric"

// justUnderSteps is small enough to outweigh five roundings of a float32.
const justUnderSteps float32 = 99.9999

// findLeads gives a lower bound on each rival's lead over each row, or at most 0 if its own view does not have it
// ahead. Rows holds their values in that view and in the other. A rival that the other view has ahead too gets
// the longest lead if shared is set, and otherwise none.
func findLeads(leads []tile, rows *[2][Lanes]float32, own, other []float32, shared bool) {
	own, other = own[:quad*len(leads)], other[:quad*len(leads)]
	if numeric.AVX2 {
		findLeadsAVX2(leads, rows, own, other, shared)
		return
	}
	findLeadsPlain(leads, rows, own, other, shared)
}

func findLeadsPlain(leads []tile, rows *[2][Lanes]float32, own, other []float32, shared bool) {
	for rival := range own {
		for lane := range Lanes {
			ahead, behind := own[rival]-rows[0][lane], rows[1][lane]-other[rival]
			var lead int8
			if ahead > 0 && (shared || behind > 0) {
				lead = int8(float32(ahead*justUnderSteps) / (ahead + max(behind, 0)))
			}
			leads[rival/quad][lane][rival%quad] = lead
		}
	}
}

// countLeads adds to counts the leads that exceed what each span needs.
func countLeads(counts *Counts, leads []tile, needs *leadsNeeded) {
	if !numeric.AVX2 {
		countLeadsPlain(counts, leads, needs)
		return
	}
	const chunk = 255 // as many as a byte can count
	for from := 0; from < len(leads); from += chunk {
		countLeadsAVX2(counts, leads[from:min(from+chunk, len(leads))], needs)
	}
}

func countLeadsPlain(counts *Counts, leads []tile, needs *leadsNeeded) {
	for span := range Batch {
		need := int32(needs[span][0][0])
		for lane := range Lanes {
			var count int32
			for i := range leads {
				for _, lead := range &leads[i][lane] {
					count -= (need - int32(lead)) >> 31 // counts it if lead > need
				}
			}
			counts[span][lane] += count
		}
	}
}
