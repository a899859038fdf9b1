//go:build !noasm

package online

//go:noescape
func visitAVX2(t *trainer, rows []row)
