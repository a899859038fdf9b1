//go:build !amd64 || noasm

package condensed

func multiplyAVX2([]Vector, *Lines, []Vector) { panic("no assembly") }
