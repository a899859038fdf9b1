//go:build !amd64 || noasm

package vote

func fromPlanesAVX2([]float32, []float64, []int32, int, int) { panic("no assembly") }

func aheadAVX2([]uint64, []float32) { panic("no assembly") }

func findLeadsAVX2([][Lanes]int8, []uint8, []int32, []float32, [][Lanes]float32) {
	panic("no assembly")
}

func addLossesAVX2(*spanLosses, *leadsNeeded, []undecidedRow, int, [][Lanes]int8, []uint8, []lossTable) {
	panic("no assembly")
}
