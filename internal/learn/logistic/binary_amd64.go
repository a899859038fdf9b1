//go:build !noasm

package logistic

//go:noescape
func binaryDerivativesAVX2(slopes, curvatures, scores, weights, targets []float64)
