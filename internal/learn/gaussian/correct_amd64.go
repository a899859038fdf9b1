//go:build !noasm

package gaussian

//go:noescape
func correctAVX2(scores, values []float64, mean, halfPrecision float64)
