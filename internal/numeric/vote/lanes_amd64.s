//go:build !noasm

#include "go_asm.h"
#include "textflag.h"

// Packing leaves groups of four lanes in this order.
DATA unpack<>+0(SB)/8, $0x0703060205010400
GLOBL unpack<>(SB), RODATA|NOPTR, $8

#define SPLAT(value, x, y) \
	MOVL         value, AX; \
	VMOVD        AX, x; \
	VPBROADCASTD x, y

// LEADS is leadAtLeast for eight lanes. Y0 holds the first view's margin.
#define LEADS(offset, lead) \
	VMOVUPS    offset(R10)(AX*1), Y1; \
	VMAXPS     Y0, Y1, Y2; \
	VMINPS     Y0, Y1, Y3; \
	VADDPS     Y0, Y1, Y1; \
	VSUBPS     Y3, Y2, Y4; \
	VMULPS     Y15, Y2, lead; \
	VDIVPS     Y4, lead, lead; \
	VCVTTPS2DQ lead, lead; \
	VPMAXSD    Y14, lead, Y4; \
	VBLENDVPS  Y1, lead, Y4, lead; \
	VBLENDVPS  Y3, lead, Y13, lead; \
	VBLENDVPS  Y2, Y12, lead, lead

// func findLeadsAVX2(leads [][Lanes]int8, rising []uint8, rivals []int32, a []float32, b [][Lanes]float32)
// There is at least one rival.
TEXT ·findLeadsAVX2(SB), NOSPLIT, $0-120
	MOVQ leads_base+0(FP), DI
	MOVQ rising_base+24(FP), R8
	MOVQ rivals_base+48(FP), SI
	MOVQ rivals_len+56(FP), CX
	MOVQ a_base+72(FP), R9
	MOVQ b_base+96(FP), R10

	SPLAT($0x42c7fff3, X15, Y15) // justUnderSteps
	SPLAT($50, X14, Y14)
	SPLAT($100, X13, Y13)
	VPCMPEQD  Y12, Y12, Y12
	VPMOVZXBD unpack<>(SB), Y11

rival:
	MOVL         (4*const_prefetchDistance)(SI), BX
	SHLQ         $7, BX
	PREFETCHT0   (R10)(BX*1)
	PREFETCHT0   64(R10)(BX*1)
	MOVL         (SI), AX
	VBROADCASTSS (R9)(AX*4), Y0
	CMPL         (R9)(AX*4), $0
	SETGE        (R8)
	SHLQ         $7, AX
	LEADS(0, Y5)
	LEADS(32, Y6)
	LEADS(64, Y7)
	LEADS(96, Y8)
	VPACKSSDW    Y6, Y5, Y5
	VPACKSSDW    Y8, Y7, Y7
	VPACKSSWB    Y7, Y5, Y5
	VPERMD       Y5, Y11, Y5
	VMOVDQU      Y5, (DI)
	ADDQ         $32, DI
	ADDQ         $4, SI
	INCQ         R8
	DECQ         CX
	JNZ          rival
	VZEROUPPER
	RET

#define COUNT(offset, ahead) \
	VPCMPGTB offset(R8)(AX*1), Y12, Y13; \
	VPSUBB   Y13, ahead, ahead

// LOSE adds an undecided row's losses, a byte per lane, into 16-bit sums of two lanes each:
// both holds even + 256·odd, modulo 2¹⁶, and odd holds the odd lane alone.
#define LOSE(ahead, both, odd) \
	VPMINUB Y15, ahead, ahead; \
	VPSHUFB ahead, Y14, ahead; \
	VPADDW  ahead, both, both; \
	VPSRLW  $8, ahead, ahead; \
	VPADDW  ahead, odd, odd; \
	VPXOR   ahead, ahead, ahead

#define ADD_EIGHT(words, offset) \
	VPMOVZXWD words, Y3; \
	VPADDD    offset(DI), Y3, Y3; \
	VMOVDQU   Y3, offset(DI)

// WIDEN parts the lanes of one span's sums and adds them to its tallies.
#define WIDEN(both, odd) \
	VPSLLW       $8, odd, Y0; \
	VPSUBW       Y0, both, both; \
	VPUNPCKLWD   odd, both, Y0; \
	VPUNPCKHWD   odd, both, Y1; \
	ADD_EIGHT(X0, 0); \
	ADD_EIGHT(X1, 32); \
	VEXTRACTI128 $1, Y0, X0; \
	VEXTRACTI128 $1, Y1, X1; \
	ADD_EIGHT(X0, 64); \
	ADD_EIGHT(X1, 96); \
	ADDQ         $128, DI

// func addLossesAVX2(lost *spanLosses, needs *leadsNeeded, undecidedRows []undecidedRow, from int, leads [][Lanes]int8, rising []uint8, losses []lossTable)
// There is at least one row, and each has a rival.
TEXT ·addLossesAVX2(SB), NOSPLIT, $0-120
	MOVQ lost+0(FP), DI
	MOVQ needs+8(FP), R8
	MOVQ undecidedRows_base+16(FP), SI
	MOVQ undecidedRows_len+24(FP), CX
	MOVQ from+40(FP), BX
	MOVQ leads_base+48(FP), R9
	MOVQ rising_base+72(FP), R10
	MOVQ losses_base+96(FP), R11
	MOVQ BX, AX
	SHLQ $5, AX
	ADDQ AX, R9

	VZEROALL
	SPLAT($0x0f0f0f0f, X15, Y15)

undecidedRow:
	MOVL           (SI), DX
	MOVL           4(SI), AX
	SHLQ           $4, AX
	VBROADCASTI128 (R11)(AX*1), Y14

rival:
	VMOVDQU (R9), Y12
	MOVBLZX (R10)(BX*1), AX
	SHLL    $7, AX
	COUNT(0, Y0)
	COUNT(32, Y1)
	COUNT(64, Y2)
	COUNT(96, Y3)
	ADDQ    $32, R9
	INCQ    BX
	CMPQ    BX, DX
	JLT     rival

	LOSE(Y0, Y4, Y5)
	LOSE(Y1, Y6, Y7)
	LOSE(Y2, Y8, Y9)
	LOSE(Y3, Y10, Y11)
	ADDQ $8, SI
	DECQ CX
	JNZ  undecidedRow

	WIDEN(Y4, Y5)
	WIDEN(Y6, Y7)
	WIDEN(Y8, Y9)
	WIDEN(Y10, Y11)
	VZEROUPPER
	RET
