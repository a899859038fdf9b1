//go:build !noasm

package outrank

//go:noescape
func findLeadsAVX2(leads []tile, rows *[2][Lanes]float32, own, other []float32, shared bool)

//go:noescape
func countLeadsAVX2(counts *Counts, leads []tile, needs *leadsNeeded)
