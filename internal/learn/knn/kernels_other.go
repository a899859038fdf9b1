//go:build !amd64 || noasm

package knn

func addSquaresAVX2([]float64, [][]float64, []float64) { panic("no assembly") }
func skipAVX2([]float64, int, float64) int             { panic("no assembly") }
func keepLeastAVX2([]float64, []float64, int)          { panic("no assembly") }

func addGatheredAVX2([]float64, []float64, []int32, []float64, *[lanes]float64, float64) {
	panic("no assembly")
}
