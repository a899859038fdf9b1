//go:build !amd64 || noasm

package gaussian

func correctAVX2(_, _ []float64, _, _ float64) { panic("no assembly") }
