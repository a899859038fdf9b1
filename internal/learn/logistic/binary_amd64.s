//go:build !noasm

#include "textflag.h"

#define SPLAT(name, value) \
	DATA name<>+0(SB)/8, $(value); \
	DATA name<>+8(SB)/8, $(value); \
	DATA name<>+16(SB)/8, $(value); \
	DATA name<>+24(SB)/8, $(value); \
	GLOBL name<>(SB), RODATA|NOPTR, $32

SPLAT(minusZero, 0x8000000000000000)
SPLAT(minusMaxScore, -300.0)

// The constants of numeric.Exp. Nothing underflows here, so the rounder leaves the exponent of 2^k itself.
SPLAT(rounder, 6755399441056767.0)
SPLAT(log2e, 1.4426950408889634)
SPLAT(minusLn2High, -0.6931471803691238)
SPLAT(minusLn2Low, -1.9082149292705877e-10)
SPLAT(taylor11, 2.505210838544172e-08)
SPLAT(taylor10, 2.755731922398589e-07)
SPLAT(taylor9, 2.7557319223985893e-06)
SPLAT(taylor8, 2.48015873015873e-05)
SPLAT(taylor7, 0.0001984126984126984)
SPLAT(taylor6, 0.001388888888888889)
SPLAT(taylor5, 0.008333333333333333)
SPLAT(taylor4, 0.041666666666666664)
SPLAT(taylor3, 0.16666666666666666)
SPLAT(taylor2, 0.5)
SPLAT(one, 1.0)

// REDUCE splits −|score| into k·ln 2 + r. It leaves r in x and 2^k in power. A NaN stays in x.
#define REDUCE(score, x, power, k) \
	VORPD       minusZero<>(SB), score, x; \
	VMAXPD      x, Y15, x; \
	VMOVUPD     rounder<>(SB), power; \
	VFMADD231PD log2e<>(SB), x, power; \
	VSUBPD      rounder<>(SB), power, k; \
	VFMADD231PD minusLn2High<>(SB), k, x; \
	VFMADD231PD minusLn2Low<>(SB), k, x; \
	VPSLLQ      $52, power, power

#define HORNER(coefficient) \
	VMOVUPD     coefficient<>(SB), Y12; \
	VFMADD213PD Y12, Y4, Y8; \
	VFMADD213PD Y12, Y5, Y9

// FINISH stores four rows' derivatives, given e^r in odds. Y12 holds ones.
#define FINISH(offset, score, odds, power) \
	VMULPD    power, odds, odds; \
	VADDPD    odds, Y12, Y2; \
	VDIVPD    Y2, Y12, Y2; \
	VMULPD    Y2, odds, Y3; \
	VBLENDVPD score, Y2, Y3, Y10; \
	VBLENDVPD score, Y3, Y2, Y11; \
	VMOVUPD   offset(R9)(AX*8), Y13; \
	VMOVUPD   offset(R10)(AX*8), Y14; \
	VMULPD    Y2, Y3, Y3; \
	VMULPD    Y13, Y3, Y3; \
	VMOVUPD   Y3, offset(R8)(AX*8); \
	VSUBPD    Y14, Y13, Y13; \
	VMULPD    Y13, Y11, Y11; \
	VMULPD    Y14, Y10, Y10; \
	VSUBPD    Y10, Y11, Y11; \
	VMOVUPD   Y11, offset(DI)(AX*8)

// func binaryDerivativesAVX2(slopes, curvatures, scores, weights, targets []float64)
// len(scores) is a multiple of 8.
TEXT ·binaryDerivativesAVX2(SB), NOSPLIT, $0-120
	MOVQ    slopes_base+0(FP), DI
	MOVQ    curvatures_base+24(FP), R8
	MOVQ    scores_base+48(FP), SI
	MOVQ    scores_len+56(FP), CX
	MOVQ    weights_base+72(FP), R9
	MOVQ    targets_base+96(FP), R10
	VMOVUPD minusMaxScore<>(SB), Y15
	XORQ    AX, AX
	JMP     next

rows:
	VMOVUPD (SI)(AX*8), Y0
	VMOVUPD 32(SI)(AX*8), Y1
	REDUCE(Y0, Y4, Y6, Y8)
	REDUCE(Y1, Y5, Y7, Y9)
	VMOVUPD taylor11<>(SB), Y8
	VMOVUPD Y8, Y9
	HORNER(taylor10)
	HORNER(taylor9)
	HORNER(taylor8)
	HORNER(taylor7)
	HORNER(taylor6)
	HORNER(taylor5)
	HORNER(taylor4)
	HORNER(taylor3)
	HORNER(taylor2)
	HORNER(one)
	HORNER(one)
	FINISH(0, Y0, Y8, Y6)
	FINISH(32, Y1, Y9, Y7)
	ADDQ    $8, AX

next:
	CMPQ AX, CX
	JLT  rows
	VZEROUPPER
	RET
