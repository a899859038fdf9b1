//go:build !noasm

#include "textflag.h"

#define SPLAT(name, value) \
	DATA name<>+0(SB)/8, $(value); \
	DATA name<>+8(SB)/8, $(value); \
	DATA name<>+16(SB)/8, $(value); \
	DATA name<>+24(SB)/8, $(value); \
	GLOBL name<>(SB), RODATA|NOPTR, $32

// The constants of Exp.
SPLAT(underflow, -746.0)
SPLAT(log2e, 1.4426950408889634)
SPLAT(rounder, 6755399441056831.0)
SPLAT(minusLn2High, -0.6931471803691238)
SPLAT(minusLn2Low, -1.9082149292705877e-10)
SPLAT(unscale, 5.421010862427522e-20)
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

#define ADD_TERM(offset, sum) \
	VMULPD offset(R8)(AX*8), Y8, Y9; \
	VADDPD Y9, sum, sum

// func sumAVX2(dst []float64, terms []Scaled)
// len(dst) is a multiple of 4 and there is at least one term.
TEXT ·sumAVX2(SB), NOSPLIT, $0-48
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), CX
	MOVQ terms_base+24(FP), SI
	MOVQ terms_len+32(FP), DX
	SHLQ $5, DX
	ADDQ SI, DX                  // the end of the terms
	XORQ AX, AX

wide:
	LEAQ   32(AX), BX
	CMPQ   BX, CX
	JGT    narrow
	VXORPD Y0, Y0, Y0
	VXORPD Y1, Y1, Y1
	VXORPD Y2, Y2, Y2
	VXORPD Y3, Y3, Y3
	VXORPD Y4, Y4, Y4
	VXORPD Y5, Y5, Y5
	VXORPD Y6, Y6, Y6
	VXORPD Y7, Y7, Y7
	MOVQ   SI, R9

wideTerm:
	MOVQ         (R9), R8
	VBROADCASTSD 24(R9), Y8
	ADD_TERM(0, Y0)
	ADD_TERM(32, Y1)
	ADD_TERM(64, Y2)
	ADD_TERM(96, Y3)
	ADD_TERM(128, Y4)
	ADD_TERM(160, Y5)
	ADD_TERM(192, Y6)
	ADD_TERM(224, Y7)
	ADDQ         $32, R9
	CMPQ         R9, DX
	JLT          wideTerm
	VMOVUPD      Y0, 0(DI)(AX*8)
	VMOVUPD      Y1, 32(DI)(AX*8)
	VMOVUPD      Y2, 64(DI)(AX*8)
	VMOVUPD      Y3, 96(DI)(AX*8)
	VMOVUPD      Y4, 128(DI)(AX*8)
	VMOVUPD      Y5, 160(DI)(AX*8)
	VMOVUPD      Y6, 192(DI)(AX*8)
	VMOVUPD      Y7, 224(DI)(AX*8)
	MOVQ         BX, AX
	JMP          wide

narrow:
	CMPQ   AX, CX
	JGE    done
	VXORPD Y0, Y0, Y0
	MOVQ   SI, R9

narrowTerm:
	MOVQ         (R9), R8
	VBROADCASTSD 24(R9), Y8
	ADD_TERM(0, Y0)
	ADDQ         $32, R9
	CMPQ         R9, DX
	JLT          narrowTerm
	VMOVUPD      Y0, (DI)(AX*8)
	ADDQ         $4, AX
	JMP          narrow

done:
	VZEROUPPER
	RET

// REDUCE splits x into k·ln 2 + r. It leaves r in x, and in power 2^(k+64),
// or 0 where e^x underflows. A NaN stays in x. Y15 holds the underflow limit.
#define REDUCE(x, power, k, keep) \
	VCMPPD      $5, Y15, x, keep; \
	VMAXPD      x, Y15, x; \
	VMOVUPD     rounder<>(SB), power; \
	VFMADD231PD log2e<>(SB), x, power; \
	VSUBPD      rounder<>(SB), power, k; \
	VFMADD231PD minusLn2High<>(SB), k, x; \
	VFMADD231PD minusLn2Low<>(SB), k, x; \
	VPSLLQ      $52, power, power; \
	VANDPD      keep, power, power

#define HORNER(coefficient) \
	VMOVUPD     coefficient<>(SB), Y12; \
	VFMADD213PD Y12, Y4, Y8; \
	VFMADD213PD Y12, Y5, Y9

// EXPONENTIALS finishes two REDUCEs. It leaves the results in Y8 and Y9, and ones in Y12.
#define EXPONENTIALS \
	VMOVUPD      taylor11<>(SB), Y8; \
	VMOVUPD      Y8, Y9; \
	HORNER(taylor10); \
	HORNER(taylor9); \
	HORNER(taylor8); \
	HORNER(taylor7); \
	HORNER(taylor6); \
	HORNER(taylor5); \
	HORNER(taylor4); \
	HORNER(taylor3); \
	HORNER(taylor2); \
	HORNER(one); \
	HORNER(one); \
	VMULPD       Y6, Y8, Y8; \
	VMULPD       Y7, Y9, Y9; \
	VMULPD       unscale<>(SB), Y8, Y8; \
	VMULPD       unscale<>(SB), Y9, Y9

// func softmaxAVX2(planes, offsets []float64, rows, stride int) (finite bool)
// rows is a positive multiple of 8. Each turn takes eight rows through every class.
TEXT ·softmaxAVX2(SB), NOSPLIT, $0-65
	MOVQ    planes_base+0(FP), DI
	MOVQ    offsets_base+24(FP), SI
	MOVQ    offsets_len+32(FP), DX
	MOVQ    rows+48(FP), CX
	MOVQ    stride+56(FP), BX
	SHLQ    $3, BX
	VMOVUPD underflow<>(SB), Y15
	VXORPD  Y14, Y14, Y14         // the sum of all sums: NaN if any is

rows:
	VPCMPEQQ Y0, Y0, Y0
	VPSLLQ   $52, Y0, Y0 // -Inf
	VMOVUPD  Y0, Y1
	MOVQ     DI, R8
	XORQ     AX, AX

top:
	VBROADCASTSD (SI)(AX*8), Y13
	VADDPD       (R8), Y13, Y4
	VADDPD       32(R8), Y13, Y5
	VMAXPD       Y0, Y4, Y0
	VMAXPD       Y1, Y5, Y1
	ADDQ         BX, R8
	INCQ         AX
	CMPQ         AX, DX
	JLT          top

	VXORPD Y2, Y2, Y2
	VXORPD Y3, Y3, Y3
	MOVQ   DI, R8
	XORQ   AX, AX

exp:
	VBROADCASTSD (SI)(AX*8), Y13
	VADDPD       (R8), Y13, Y4
	VADDPD       32(R8), Y13, Y5
	VSUBPD       Y0, Y4, Y4
	VSUBPD       Y1, Y5, Y5
	REDUCE(Y4, Y6, Y8, Y10)
	REDUCE(Y5, Y7, Y9, Y11)
	EXPONENTIALS
	VMOVUPD      Y8, (R8)
	VMOVUPD      Y9, 32(R8)
	VADDPD       Y8, Y2, Y2
	VADDPD       Y9, Y3, Y3
	ADDQ         BX, R8
	INCQ         AX
	CMPQ         AX, DX
	JLT          exp

	VADDPD Y2, Y14, Y14
	VADDPD Y3, Y14, Y14
	VDIVPD Y2, Y12, Y2  // Y12 still holds ones
	VDIVPD Y3, Y12, Y3
	MOVQ   DI, R8
	MOVQ   DX, AX

scale:
	VMULPD  (R8), Y2, Y4
	VMULPD  32(R8), Y3, Y5
	VMOVUPD Y4, (R8)
	VMOVUPD Y5, 32(R8)
	ADDQ    BX, R8
	DECQ    AX
	JNZ     scale

	ADDQ $64, DI
	SUBQ $8, CX
	JNZ  rows

	VCMPPD    $3, Y14, Y14, Y14
	VMOVMSKPD Y14, AX
	TESTL     AX, AX
	SETEQ     finite+64(FP)
	VZEROUPPER
	RET

// GAP leaves in x the lower of four rows' two scores less the higher, and in first a mask of the rows whose
// first score is the higher. Top is 0, or NaN if the higher is infinite.
#define GAP(offset, x, first, top) \
	VBROADCASTSD (SI), Y8; \
	VBROADCASTSD 8(SI), Y9; \
	VADDPD       offset(DI), Y8, Y8; \
	VADDPD       offset(DI)(BX*1), Y9, Y9; \
	VCMPPD       $1, Y8, Y9, first; \
	VBLENDVPD    first, Y8, Y9, top; \
	VBLENDVPD    first, Y9, Y8, x; \
	VSUBPD       top, x, x; \
	VSUBPD       top, top, top

// SHARE writes four rows' probabilities, given the exponential of their gap. Y12 holds ones.
#define SHARE(offset, e, first, top) \
	VADDPD    Y12, top, top; \
	VADDPD    e, top, top; \
	VADDPD    top, Y14, Y14; \
	VDIVPD    top, Y12, top; \
	VMULPD    top, e, e; \
	VBLENDVPD first, top, e, Y4; \
	VBLENDVPD first, e, top, Y5; \
	VMOVUPD   Y4, offset(DI); \
	VMOVUPD   Y5, offset(DI)(BX*1)

// func softmaxOfTwoAVX2(planes, offsets []float64, rows, stride int) (finite bool)
// It is softmaxAVX2 for two classes, of whose exponentials one is always 1.
TEXT ·softmaxOfTwoAVX2(SB), NOSPLIT, $0-65
	MOVQ    planes_base+0(FP), DI
	MOVQ    offsets_base+24(FP), SI
	MOVQ    rows+48(FP), CX
	MOVQ    stride+56(FP), BX
	SHLQ    $3, BX
	VMOVUPD underflow<>(SB), Y15
	VXORPD  Y14, Y14, Y14         // the sum of all sums: NaN if any is

rows:
	GAP(0, Y4, Y0, Y2)
	GAP(32, Y5, Y1, Y3)
	REDUCE(Y4, Y6, Y8, Y10)
	REDUCE(Y5, Y7, Y9, Y11)
	EXPONENTIALS
	SHARE(0, Y8, Y0, Y2)
	SHARE(32, Y9, Y1, Y3)
	ADDQ $64, DI
	SUBQ $8, CX
	JNZ  rows

	VCMPPD    $3, Y14, Y14, Y14
	VMOVMSKPD Y14, AX
	TESTL     AX, AX
	SETEQ     finite+64(FP)
	VZEROUPPER
	RET

// func expsAVX2(x []float64)
// len(x) is a positive multiple of 8.
TEXT ·expsAVX2(SB), NOSPLIT, $0-24
	MOVQ    x_base+0(FP), DI
	MOVQ    x_len+8(FP), CX
	VMOVUPD underflow<>(SB), Y15

eight:
	VMOVUPD (DI), Y4
	VMOVUPD 32(DI), Y5
	REDUCE(Y4, Y6, Y8, Y10)
	REDUCE(Y5, Y7, Y9, Y11)
	EXPONENTIALS
	VMOVUPD Y8, (DI)
	VMOVUPD Y9, 32(DI)
	ADDQ    $64, DI
	SUBQ    $8, CX
	JNZ     eight

	VZEROUPPER
	RET
