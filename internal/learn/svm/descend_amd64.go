//go:build !noasm

package svm

// descendAVX2 is the loop of descend, for a multiple of four rows.
//
//go:noescape
func descendAVX2(residual, noRise []float64, rowI, rowJ []float32, step float64, best *lanes)
