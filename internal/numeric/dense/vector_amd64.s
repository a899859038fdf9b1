//go:build !noasm

#include "textflag.h"

// ADD_PRODUCTS adds the products of eight values of y, and of x in Y8 and Y9, to eight partial sums.
#define ADD_PRODUCTS(y, low, high) \
	VMULPD (y)(AX*8), Y8, Y10; \
	VMULPD 32(y)(AX*8), Y9, Y11; \
	VADDPD Y10, low, low; \
	VADDPD Y11, high, high

// REDUCE leaves the total of eight partial sums in X12, added as dotPlain adds them.
#define REDUCE(low, high) \
	VADDPD       high, low, Y12; \
	VEXTRACTF128 $1, Y12, X13; \
	VADDPD       X13, X12, X12; \
	VHADDPD      X12, X12, X12

// func dotAVX2(x, y *float64, n int) float64
// n is a positive multiple of 8.
TEXT ·dotAVX2(SB), NOSPLIT, $0-32
	MOVQ   x+0(FP), SI
	MOVQ   y+8(FP), R8
	MOVQ   n+16(FP), CX
	XORQ   AX, AX
	VXORPD Y0, Y0, Y0
	VXORPD Y1, Y1, Y1

loop:
	VMOVUPD (SI)(AX*8), Y8
	VMOVUPD 32(SI)(AX*8), Y9
	ADD_PRODUCTS(R8, Y0, Y1)
	ADDQ    $8, AX
	CMPQ    AX, CX
	JLT     loop

	REDUCE(Y0, Y1)
	VMOVSD X12, ret+24(FP)
	VZEROUPPER
	RET

// func dot4AVX2(dst *[4]float64, x *float64, ys *[4]*float64, n int)
// n is a positive multiple of 8.
TEXT ·dot4AVX2(SB), NOSPLIT, $0-32
	MOVQ   dst+0(FP), DI
	MOVQ   x+8(FP), SI
	MOVQ   ys+16(FP), DX
	MOVQ   n+24(FP), CX
	MOVQ   (DX), R8
	MOVQ   8(DX), R9
	MOVQ   16(DX), R10
	MOVQ   24(DX), R11
	XORQ   AX, AX
	VXORPD Y0, Y0, Y0
	VXORPD Y1, Y1, Y1
	VXORPD Y2, Y2, Y2
	VXORPD Y3, Y3, Y3
	VXORPD Y4, Y4, Y4
	VXORPD Y5, Y5, Y5
	VXORPD Y6, Y6, Y6
	VXORPD Y7, Y7, Y7

loop:
	VMOVUPD (SI)(AX*8), Y8
	VMOVUPD 32(SI)(AX*8), Y9
	ADD_PRODUCTS(R8, Y0, Y1)
	ADD_PRODUCTS(R9, Y2, Y3)
	ADD_PRODUCTS(R10, Y4, Y5)
	ADD_PRODUCTS(R11, Y6, Y7)
	ADDQ    $8, AX
	CMPQ    AX, CX
	JLT     loop

	REDUCE(Y0, Y1)
	VMOVSD X12, (DI)
	REDUCE(Y2, Y3)
	VMOVSD X12, 8(DI)
	REDUCE(Y4, Y5)
	VMOVSD X12, 16(DI)
	REDUCE(Y6, Y7)
	VMOVSD X12, 24(DI)
	VZEROUPPER
	RET

// ADD_TO_BOTH adds the products of four values of y with those of two xs, in Y12 and Y13, to their partial sums.
#define ADD_TO_BOTH(y, upper, lower) \
	VMOVUPD y, Y14; \
	VMULPD  Y14, Y12, Y15; \
	VMULPD  Y14, Y13, Y14; \
	VADDPD  Y15, upper, upper; \
	VADDPD  Y14, lower, lower

// func dotTileAVX2(dst *[6]float64, vectors *[5]*float64, n int)
// The vectors are two xs and three ys, and n is a positive multiple of 8.
TEXT ·dotTileAVX2(SB), NOSPLIT, $0-24
	MOVQ vectors+8(FP), DX
	MOVQ n+16(FP), CX
	MOVQ (DX), SI
	MOVQ 8(DX), DI
	MOVQ 16(DX), R8
	MOVQ 24(DX), R9
	MOVQ 32(DX), R10
	XORQ AX, AX
	VZEROALL

loop:
	VMOVUPD (SI)(AX*8), Y12
	VMOVUPD (DI)(AX*8), Y13
	ADD_TO_BOTH((R8)(AX*8), Y0, Y6)
	ADD_TO_BOTH((R9)(AX*8), Y2, Y8)
	ADD_TO_BOTH((R10)(AX*8), Y4, Y10)
	VMOVUPD 32(SI)(AX*8), Y12
	VMOVUPD 32(DI)(AX*8), Y13
	ADD_TO_BOTH(32(R8)(AX*8), Y1, Y7)
	ADD_TO_BOTH(32(R9)(AX*8), Y3, Y9)
	ADD_TO_BOTH(32(R10)(AX*8), Y5, Y11)
	ADDQ    $8, AX
	CMPQ    AX, CX
	JLT     loop

	MOVQ   dst+0(FP), DI
	REDUCE(Y0, Y1)
	VMOVSD X12, (DI)
	REDUCE(Y2, Y3)
	VMOVSD X12, 8(DI)
	REDUCE(Y4, Y5)
	VMOVSD X12, 16(DI)
	REDUCE(Y6, Y7)
	VMOVSD X12, 24(DI)
	REDUCE(Y8, Y9)
	VMOVSD X12, 32(DI)
	REDUCE(Y10, Y11)
	VMOVSD X12, 40(DI)
	VZEROUPPER
	RET

// In the kernels below, n is a positive multiple of 4. NEXT stores Y0 and goes on to the next four values.
#define NEXT \
	VMOVUPD Y0, (DI)(AX*8); \
	ADDQ    $4, AX; \
	CMPQ    AX, CX; \
	JLT     loop; \
	VZEROUPPER

// func addScaledAVX2(dst, x *float64, n int, a float64)
TEXT ·addScaledAVX2(SB), NOSPLIT, $0-32
	MOVQ         dst+0(FP), DI
	MOVQ         x+8(FP), SI
	MOVQ         n+16(FP), CX
	VBROADCASTSD a+24(FP), Y1
	XORQ         AX, AX

loop:
	VMULPD (SI)(AX*8), Y1, Y0
	VADDPD (DI)(AX*8), Y0, Y0
	NEXT
	RET

// func affineAVX2(dst, x *float64, n int, a, b float64)
TEXT ·affineAVX2(SB), NOSPLIT, $0-40
	MOVQ         dst+0(FP), DI
	MOVQ         x+8(FP), SI
	MOVQ         n+16(FP), CX
	VBROADCASTSD a+24(FP), Y1
	VBROADCASTSD b+32(FP), Y2
	XORQ         AX, AX

loop:
	VMULPD (SI)(AX*8), Y1, Y0
	VADDPD Y2, Y0, Y0
	NEXT
	RET

// func standardizeAVX2(x *float64, n int, shift, divisor float64)
TEXT ·standardizeAVX2(SB), NOSPLIT, $0-32
	MOVQ         x+0(FP), DI
	MOVQ         n+8(FP), CX
	VBROADCASTSD shift+16(FP), Y1
	VBROADCASTSD divisor+24(FP), Y2
	VXORPD       Y3, Y3, Y3
	XORQ         AX, AX

loop:
	VMOVUPD (DI)(AX*8), Y0
	VSUBPD  Y1, Y0, Y0
	VDIVPD  Y2, Y0, Y0
	VADDPD  Y3, Y0, Y0
	NEXT
	RET

// func multiplyAVX2(dst, x, y *float64, n int)
TEXT ·multiplyAVX2(SB), NOSPLIT, $0-32
	MOVQ dst+0(FP), DI
	MOVQ x+8(FP), SI
	MOVQ y+16(FP), DX
	MOVQ n+24(FP), CX
	XORQ AX, AX

loop:
	VMOVUPD (SI)(AX*8), Y0
	VMULPD  (DX)(AX*8), Y0, Y0
	NEXT
	RET

// func divideAVX2(dst, x, y *float64, n int)
TEXT ·divideAVX2(SB), NOSPLIT, $0-32
	MOVQ dst+0(FP), DI
	MOVQ x+8(FP), SI
	MOVQ y+16(FP), DX
	MOVQ n+24(FP), CX
	XORQ AX, AX

loop:
	VMOVUPD (SI)(AX*8), Y0
	VDIVPD  (DX)(AX*8), Y0, Y0
	NEXT
	RET

#define ADD_SCALED(offset, sum) \
	VMULPD offset(R8), Y8, Y9; \
	VADDPD Y9, sum, sum

// func combineAVX2(dst, rows, weights *float64, width, count int)
// width is a positive multiple of 8, and count is positive.
TEXT ·combineAVX2(SB), NOSPLIT, $0-40
	MOVQ dst+0(FP), DI
	MOVQ rows+8(FP), SI
	MOVQ weights+16(FP), DX
	MOVQ width+24(FP), CX
	MOVQ count+32(FP), R10
	MOVQ CX, BX

block:
	VXORPD Y0, Y0, Y0
	VXORPD Y1, Y1, Y1
	VXORPD Y2, Y2, Y2
	VXORPD Y3, Y3, Y3
	MOVQ   SI, R8
	XORQ   AX, AX
	CMPQ   CX, $8
	JEQ    narrow

wide:
	VBROADCASTSD (DX)(AX*8), Y8
	ADD_SCALED(0, Y0)
	ADD_SCALED(32, Y1)
	ADD_SCALED(64, Y2)
	ADD_SCALED(96, Y3)
	LEAQ         (R8)(BX*8), R8
	INCQ         AX
	CMPQ         AX, R10
	JLT          wide
	VMOVUPD      Y0, (DI)
	VMOVUPD      Y1, 32(DI)
	VMOVUPD      Y2, 64(DI)
	VMOVUPD      Y3, 96(DI)
	ADDQ         $128, DI
	ADDQ         $128, SI
	SUBQ         $16, CX
	JNZ          block
	VZEROUPPER
	RET

narrow:
	VBROADCASTSD (DX)(AX*8), Y8
	ADD_SCALED(0, Y0)
	ADD_SCALED(32, Y1)
	LEAQ         (R8)(BX*8), R8
	INCQ         AX
	CMPQ         AX, R10
	JLT          narrow
	VMOVUPD      Y0, (DI)
	VMOVUPD      Y1, 32(DI)
	VZEROUPPER
	RET
