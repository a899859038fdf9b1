//go:build !noasm

package numeric

import "golang.org/x/sys/cpu"

// AVX2 reports whether the assembly kernels run. GODEBUG=cpu.avx2=off turns them off.
var AVX2 = cpu.X86.HasAVX2 && cpu.X86.HasFMA

//go:noescape
func sumAVX2(dst []float64, terms []Scaled)

//go:noescape
func softmaxAVX2(planes, offsets []float64, rows, stride int) (finite bool)

//go:noescape
func logsAVX2(x []float64, least float64, constants *[8]float64)

//go:noescape
func softmaxOfTwoAVX2(planes, offsets []float64, rows, stride int) (finite bool)

//go:noescape
func expsAVX2(x []float64)
