//go:build !noasm

package condensed

//go:noescape
func multiplyAVX2(dst []Vector, lines *Lines, table []Vector)
