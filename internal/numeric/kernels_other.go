//go:build !amd64 || noasm

package numeric

// AVX2 reports whether the assembly kernels run. This build has none.
const AVX2 = false

func sumAVX2([]float64, []Scaled)                          { panic("no assembly") }
func softmaxAVX2([]float64, []float64, int, int) bool      { panic("no assembly") }
func logsAVX2([]float64, float64, *[8]float64)             { panic("no assembly") }
func softmaxOfTwoAVX2([]float64, []float64, int, int) bool { panic("no assembly") }
func expsAVX2([]float64)                                   { panic("no assembly") }
