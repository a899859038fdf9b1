//go:build !amd64 || noasm

package logistic

func binaryDerivativesAVX2(_, _, _, _, _ []float64) { panic("no assembly") }
