//go:build !noasm

#include "textflag.h"

// CORRECT takes four rows. Y14 holds the mean and Y15 the half precision.
#define CORRECT(offset) \
	VMOVUPD offset(SI)(AX*8), Y0; \
	VMOVUPD offset(DI)(AX*8), Y2; \
	VSUBPD  Y14, Y0, Y1; \
	VSUBPD  Y14, Y1, Y1; \
	VMULPD  Y15, Y0, Y0; \
	VMULPD  Y1, Y0, Y0; \
	VSUBPD  Y0, Y2, Y2; \
	VMOVUPD Y2, offset(DI)(AX*8)

// func correctAVX2(scores, values []float64, mean, halfPrecision float64)
// len(scores) is a multiple of 8.
TEXT ·correctAVX2(SB), NOSPLIT, $0-64
	MOVQ         scores_base+0(FP), DI
	MOVQ         scores_len+8(FP), CX
	MOVQ         values_base+24(FP), SI
	VBROADCASTSD mean+48(FP), Y14
	VBROADCASTSD halfPrecision+56(FP), Y15
	XORQ         AX, AX
	JMP          next

rows:
	CORRECT(0)
	CORRECT(32)
	ADDQ $8, AX

next:
	CMPQ AX, CX
	JLT  rows
	VZEROUPPER
	RET
