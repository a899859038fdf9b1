//go:build !noasm

#include "textflag.h"

// Packing leaves four rows of each rival together. This puts four rivals of each row together.
DATA transpose<>+0(SB)/8, $0x0d0905010c080400
DATA transpose<>+8(SB)/8, $0x0f0b07030e0a0602
GLOBL transpose<>(SB), RODATA|NOPTR, $16

#define SPLAT(value, x, y) \
	MOVL         value, AX; \
	VMOVD        AX, x; \
	VPBROADCASTD x, y

// LEADS finds one rival's leads over eight rows. Unless they are shared, Y11 holds the sign bit, which turns
// a lead negative if the other view has the rival ahead too. Zero over zero ends as a negative lead as well.
#define LEADS(offset, lead) \
	VBROADCASTSS offset(SI), Y0; \
	VBROADCASTSS offset(DX), Y1; \
	VSUBPS       Y15, Y0, Y0; \
	VSUBPS       Y14, Y1, Y1; \
	VPMAXSD      Y12, Y0, Y0; \
	VMINPS       Y12, Y1, Y2; \
	VSUBPS       Y2, Y0, Y2; \
	VANDNPS      Y11, Y1, Y1; \
	VMULPS       Y13, Y0, Y0; \
	VORPS        Y1, Y0, Y0; \
	VDIVPS       Y2, Y0, lead; \
	VCVTTPS2DQ   lead, lead

// func findLeadsAVX2(leads []tile, rows *[2][Lanes]float32, own, other []float32, shared bool)
// There is at least one tile.
TEXT ·findLeadsAVX2(SB), NOSPLIT, $0-81
	MOVQ    leads_base+0(FP), DI
	MOVQ    leads_len+8(FP), CX
	MOVQ    rows+24(FP), R8
	MOVQ    own_base+32(FP), SI
	MOVQ    other_base+56(FP), DX
	MOVBLZX shared+80(FP), BX
	XORL    $1, BX
	SHLL    $31, BX

	VMOVUPS        (R8), Y15
	VMOVUPS        32(R8), Y14
	SPLAT($0x42c7fff3, X13, Y13) // justUnderSteps
	VXORPS         Y12, Y12, Y12
	SPLAT(BX, X11, Y11)
	VBROADCASTI128 transpose<>(SB), Y10

tile:
	LEADS(0, Y4)
	LEADS(4, Y5)
	LEADS(8, Y6)
	LEADS(12, Y7)
	VPACKSSDW Y5, Y4, Y4
	VPACKSSDW Y7, Y6, Y6
	VPACKSSWB Y6, Y4, Y4
	VPSHUFB   Y10, Y4, Y4
	VMOVDQU   Y4, (DI)
	ADDQ      $32, DI
	ADDQ      $16, SI
	ADDQ      $16, DX
	DECQ      CX
	JNZ       tile
	VZEROUPPER
	RET

#define COUNT(need, count) \
	VPCMPGTB need, Y8, Y9; \
	VPSUBB   Y9, count, count

// ADD sums each row's four bytes into its count. Y8 holds bytes of 1, and Y9 words of 1.
#define ADD(offset, count) \
	VPMADDUBSW Y8, count, count; \
	VPMADDWD   Y9, count, count; \
	VPADDD     offset(DI), count, count; \
	VMOVDQU    count, offset(DI)

// func countLeadsAVX2(counts *Counts, leads []tile, needs *leadsNeeded)
// There are from 1 to 255 tiles.
TEXT ·countLeadsAVX2(SB), NOSPLIT, $0-40
	MOVQ    counts+0(FP), DI
	MOVQ    leads_base+8(FP), SI
	MOVQ    leads_len+16(FP), CX
	MOVQ    needs+32(FP), R8
	VPXOR   Y0, Y0, Y0
	VPXOR   Y1, Y1, Y1
	VPXOR   Y2, Y2, Y2
	VPXOR   Y3, Y3, Y3
	VPXOR   Y4, Y4, Y4
	VPXOR   Y5, Y5, Y5
	VPXOR   Y6, Y6, Y6
	VPXOR   Y7, Y7, Y7
	VMOVDQU (R8), Y10
	VMOVDQU 32(R8), Y11
	VMOVDQU 64(R8), Y12
	VMOVDQU 96(R8), Y13
	VMOVDQU 128(R8), Y14
	VMOVDQU 160(R8), Y15

tile:
	VMOVDQU (SI), Y8
	COUNT(Y10, Y0)
	COUNT(Y11, Y1)
	COUNT(Y12, Y2)
	COUNT(Y13, Y3)
	COUNT(Y14, Y4)
	COUNT(Y15, Y5)
	COUNT(192(R8), Y6)
	COUNT(224(R8), Y7)
	ADDQ    $32, SI
	DECQ    CX
	JNZ     tile

	VPCMPEQB Y9, Y9, Y9
	VPABSB   Y9, Y8
	VPABSW   Y9, Y9
	ADD(0, Y0)
	ADD(32, Y1)
	ADD(64, Y2)
	ADD(96, Y3)
	ADD(128, Y4)
	ADD(160, Y5)
	ADD(192, Y6)
	ADD(224, Y7)
	VZEROUPPER
	RET
