//go:build !amd64 || noasm

package linear

func scoresAVX2(_, _, _ []float64, _, _ []int32, _ []float64) { panic("no assembly") }
