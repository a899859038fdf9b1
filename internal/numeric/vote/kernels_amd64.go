//go:build !noasm

package vote

//go:noescape
func fromPlanesAVX2(dst []float32, planes []float64, labels []int32, rivals, stride int)

//go:noescape
func aheadAVX2(ahead []uint64, margins []float32)

//go:noescape
func findLeadsAVX2(leads [][Lanes]int8, rising []uint8, rivals []int32, a []float32, b [][Lanes]float32)

//go:noescape
func addLossesAVX2(
	lost *spanLosses, needs *leadsNeeded, undecidedRows []undecidedRow, from int,
	leads [][Lanes]int8, rising []uint8, losses []lossTable,
)
