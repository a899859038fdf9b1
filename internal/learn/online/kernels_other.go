//go:build !amd64 || noasm

package online

func visitAVX2(*trainer, []row) { panic("no assembly") }
