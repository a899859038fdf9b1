//go:build !noasm

package linear

//go:noescape
func scoresAVX2(dst, weights, intercepts []float64, offsets, indices []int32, values []float64)
