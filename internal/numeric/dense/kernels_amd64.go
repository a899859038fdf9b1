//go:build !noasm

package dense

//go:noescape
func dotAVX2(x, y *float64, n int) float64

//go:noescape
func dot4AVX2(dst *[4]float64, x *float64, ys *[4]*float64, n int)

//go:noescape
func dotTileAVX2(dst *[6]float64, vectors *[5]*float64, n int)

//go:noescape
func standardizeAVX2(x *float64, n int, shift, divisor float64)

//go:noescape
func addScaledAVX2(dst, x *float64, n int, a float64)

//go:noescape
func affineAVX2(dst, x *float64, n int, a, b float64)

//go:noescape
func multiplyAVX2(dst, x, y *float64, n int)

//go:noescape
func divideAVX2(dst, x, y *float64, n int)

//go:noescape
func combineAVX2(dst, rows, weights *float64, width, count int)
