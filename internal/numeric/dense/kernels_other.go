//go:build !amd64 || noasm

package dense

func dotAVX2(_, _ *float64, _ int) float64              { panic("no assembly") }
func dot4AVX2(*[4]float64, *float64, *[4]*float64, int) { panic("no assembly") }
func dotTileAVX2(*[6]float64, *[5]*float64, int)        { panic("no assembly") }
func standardizeAVX2(_ *float64, _ int, _, _ float64)   { panic("no assembly") }
func addScaledAVX2(_, _ *float64, _ int, _ float64)     { panic("no assembly") }
func affineAVX2(_, _ *float64, _ int, _, _ float64)     { panic("no assembly") }
func multiplyAVX2(_, _, _ *float64, _ int)              { panic("no assembly") }
func divideAVX2(_, _, _ *float64, _ int)                { panic("no assembly") }
func combineAVX2(_, _, _ *float64, _, _ int)            { panic("no assembly") }
