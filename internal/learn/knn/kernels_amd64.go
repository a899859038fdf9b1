//go:build !noasm

package knn

//go:noescape
func addSquaresAVX2(dst []float64, features [][]float64, query []float64)

//go:noescape
func skipAVX2(values []float64, from int, limit float64) int

//go:noescape
func addGatheredAVX2(dst, sums []float64, rows []int32, values []float64, queries *[lanes]float64, sign float64)

//go:noescape
func keepLeastAVX2(best, estimates []float64, place int)
