//go:build !amd64 || noasm

package outrank

func findLeadsAVX2([]tile, *[2][Lanes]float32, []float32, []float32, bool) { panic("no assembly") }

func countLeadsAVX2(*Counts, []tile, *leadsNeeded) { panic("no assembly") }
