//go:build !amd64 || noasm

package trees

func deriveAVX2(_ *[2][lanes]float64, _, _, _, _, _ []float64, _, _ float64) { panic("no assembly") }
func quantizeAVX2(_ []sum, _, _ []float64, _, _ float64)                     { panic("no assembly") }
func subtractAVX2(_, _ []sum)                                                { panic("no assembly") }
func scanAVX2(_ *candidates, _ []sum, _ float32, _, _ int32)                 { panic("no assembly") }
