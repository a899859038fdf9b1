//go:build !noasm

package trees

//go:noescape
func deriveAVX2(totals *[2][lanes]float64, gradients, hessians, p, wanted, w []float64, a, b float64)

//go:noescape
func quantizeAVX2(dst []sum, gradients, hessians []float64, gScale, hScale float64)

//go:noescape
func subtractAVX2(dst, other []sum)

//go:noescape
func scanAVX2(best *candidates, cells []sum, mean float32, hessian, least int32)
