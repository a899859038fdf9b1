//go:build !amd64 || noasm

package svm

func descendAVX2(_, _ []float64, _, _ []float32, _ float64, _ *lanes) { panic("no assembly") }
