//go:build !noasm

#include "textflag.h"

#define SERIES(offset) \
	VBROADCASTSD ·atanhSeries+offset(SB), Y5; \
	VFMADD213PD  Y5, Y3, Y4

// func logsAVX2(x []float64, least float64, constants *[8]float64)
// len(x) is a positive multiple of 4.
TEXT ·logsAVX2(SB), NOSPLIT, $0-40
	MOVQ         x_base+0(FP), DI
	MOVQ         x_len+8(FP), CX
	VBROADCASTSD least+24(FP), Y7
	MOVQ         constants+32(FP), SI
	VBROADCASTSD 0(SI), Y8   // the bits of a fraction
	VBROADCASTSD 8(SI), Y9   // 0.5
	VBROADCASTSD 16(SI), Y10 // 2^52
	VBROADCASTSD 24(SI), Y11 // the exponent field of 0.5
	VBROADCASTSD 32(SI), Y12 // sqrt(2)/2
	VBROADCASTSD 40(SI), Y13 // 1
	VBROADCASTSD 48(SI), Y14 // ln2Low
	VBROADCASTSD 56(SI), Y15 // ln2High
	VADDPD       Y10, Y11, Y11

next:
	// Frexp: the fraction goes to Y0 and the exponent to Y1.
	VMAXPD (DI), Y7, Y0
	VPSRLQ $52, Y0, Y1
	VORPD  Y10, Y1, Y1
	VSUBPD Y11, Y1, Y1
	VANDPD Y8, Y0, Y0
	VORPD  Y9, Y0, Y0

	// A small fraction is doubled.
	VCMPPD $1, Y12, Y0, Y2
	VANDPD Y2, Y0, Y3
	VADDPD Y3, Y0, Y0
	VANDPD Y2, Y13, Y3
	VSUBPD Y3, Y1, Y1

	VSUBPD       Y13, Y0, Y2
	VADDPD       Y13, Y0, Y0
	VDIVPD       Y0, Y2, Y2 // s
	VMULPD       Y2, Y2, Y3
	VBROADCASTSD ·atanhSeries+0(SB), Y4
	SERIES(8)
	SERIES(16)
	SERIES(24)
	SERIES(32)
	SERIES(40)
	SERIES(48)
	SERIES(56)
	SERIES(64)
	SERIES(72)
	SERIES(80)
	VMULPD       Y2, Y4, Y4
	VFMADD231PD  Y14, Y1, Y4
	VFMADD231PD  Y15, Y1, Y4
	VMOVUPD      Y4, (DI)

	ADDQ $32, DI
	SUBQ $4, CX
	JNZ  next
	VZEROUPPER
	RET
