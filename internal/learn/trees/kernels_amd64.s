//go:build !noasm

#include "textflag.h"

DATA one<>+0(SB)/8, $1.0
GLOBL one<>(SB), RODATA|NOPTR, $8

// rounder, and rounder + 1.
DATA rounders<>+0(SB)/8, $0x4338000000000000
DATA rounders<>+8(SB)/8, $0x4338000000000001
GLOBL rounders<>(SB), RODATA|NOPTR, $16

// The order in which VSHUFPS leaves eight cells, and then the step to the next eight.
DATA order<>+0(SB)/8, $0x0000000100000000
DATA order<>+8(SB)/8, $0x0000000500000004
DATA order<>+16(SB)/8, $0x0000000300000002
DATA order<>+24(SB)/8, $0x0000000700000006
DATA order<>+32(SB)/4, $8
GLOBL order<>(SB), RODATA|NOPTR, $36

// func deriveAVX2(totals *[2][lanes]float64, gradients, hessians, p, wanted, w []float64, a, b float64)
// The length is a positive multiple of 4.
TEXT ·deriveAVX2(SB), NOSPLIT, $0-144
	MOVQ         gradients_base+8(FP), DI
	MOVQ         gradients_len+16(FP), CX
	MOVQ         hessians_base+32(FP), DX
	MOVQ         p_base+56(FP), SI
	MOVQ         wanted_base+80(FP), R8
	MOVQ         w_base+104(FP), R9
	VBROADCASTSD a+128(FP), Y8
	VBROADCASTSD b+136(FP), Y9
	VBROADCASTSD one<>(SB), Y10
	VPCMPEQQ     Y11, Y11, Y11
	VPSRLQ       $1, Y11, Y11            // all but the sign
	VXORPD       Y0, Y0, Y0
	VXORPD       Y1, Y1, Y1
	XORQ         AX, AX

rows:
	VMOVUPD (SI)(AX*8), Y2
	VMOVUPD (R9)(AX*8), Y3
	VSUBPD  (R8)(AX*8), Y2, Y4
	VMULPD  Y3, Y4, Y4
	VMOVUPD Y4, (DI)(AX*8)
	VANDPD  Y11, Y4, Y4
	VADDPD  Y4, Y0, Y0
	VSUBPD  Y2, Y10, Y5
	VMULPD  Y8, Y2, Y2
	VMULPD  Y5, Y2, Y2
	VADDPD  Y9, Y2, Y2
	VMULPD  Y3, Y2, Y2
	VMOVUPD Y2, (DX)(AX*8)
	VADDPD  Y2, Y1, Y1
	ADDQ    $4, AX
	CMPQ    AX, CX
	JLT     rows

	MOVQ    totals+0(FP), DI
	VMOVUPD Y0, (DI)
	VMOVUPD Y1, 32(DI)
	VZEROUPPER
	RET

// func quantizeAVX2(dst []sum, gradients, hessians []float64, gScale, hScale float64)
// The length is a positive multiple of 4.
TEXT ·quantizeAVX2(SB), NOSPLIT, $0-88
	MOVQ         dst_base+0(FP), DI
	MOVQ         dst_len+8(FP), CX
	MOVQ         gradients_base+24(FP), SI
	MOVQ         hessians_base+48(FP), DX
	VBROADCASTSD gScale+72(FP), Y8
	VBROADCASTSD hScale+80(FP), Y9
	VBROADCASTSD rounders<>+0(SB), Y10
	VBROADCASTSD rounders<>+8(SB), Y11
	XORQ         AX, AX

rows:
	VMULPD   (SI)(AX*8), Y8, Y0
	VMULPD   (DX)(AX*8), Y9, Y1
	VADDPD   Y10, Y0, Y0
	VADDPD   Y11, Y1, Y1
	VPSLLQ   $32, Y0, Y0
	VPBLENDD $0x55, Y1, Y0, Y0
	VMOVDQU  Y0, (DI)(AX*8)
	ADDQ     $4, AX
	CMPQ     AX, CX
	JLT      rows
	VZEROUPPER
	RET

// func subtractAVX2(dst, other []sum)
// The length is a positive multiple of 4.
TEXT ·subtractAVX2(SB), NOSPLIT, $0-48
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), CX
	MOVQ other_base+24(FP), SI
	XORQ AX, AX

cells:
	VMOVDQU (DI)(AX*8), Y0
	VPSUBQ  (SI)(AX*8), Y0, Y0
	VMOVDQU Y0, (DI)(AX*8)
	ADDQ    $4, AX
	CMPQ    AX, CX
	JLT     cells
	VZEROUPPER
	RET

// func scanAVX2(best *candidates, cells []sum, mean float32, hessian, least int32)
// The length is a positive multiple of 8.
TEXT ·scanAVX2(SB), NOSPLIT, $0-44
	MOVQ         cells_base+8(FP), SI
	MOVQ         cells_len+16(FP), CX
	VBROADCASTSS mean+32(FP), Y8
	VBROADCASTSS hessian+36(FP), Y9
	VBROADCASTSS least+40(FP), Y10
	VMOVDQU      order<>(SB), Y11      // each lane's cell
	VPBROADCASTD order<>+32(SB), Y12
	VXORPS       Y0, Y0, Y0            // each lane's best gain
	VPXOR        Y1, Y1, Y1            // and the cell that has it

cells:
	VMOVUPS   (SI), Y2
	VSHUFPS   $0x88, 32(SI), Y2, Y3 // the left Hessians
	VSHUFPS   $0xdd, 32(SI), Y2, Y2 // the left gradients
	VPSUBD    Y3, Y9, Y4            // the right Hessians
	VPMINSD   Y3, Y4, Y5
	VPCMPGTD  Y5, Y10, Y5           // set where a side is too small
	VCVTDQ2PS Y2, Y2
	VCVTDQ2PS Y3, Y3
	VCVTDQ2PS Y4, Y4
	VMULPS    Y8, Y3, Y6
	VSUBPS    Y6, Y2, Y2
	VMULPS    Y2, Y2, Y2
	VMULPS    Y3, Y4, Y4
	VDIVPS    Y4, Y2, Y2
	VANDNPS   Y2, Y5, Y2
	VPCMPGTD  Y0, Y2, Y5            // no gain is negative, so they compare as integers
	VPMAXSD   Y2, Y0, Y0
	VPAND     Y11, Y5, Y5
	VPMAXSD   Y5, Y1, Y1
	VPADDD    Y12, Y11, Y11
	ADDQ      $64, SI
	SUBQ      $8, CX
	JNZ       cells

	MOVQ    best+0(FP), DI
	VMOVUPS Y0, (DI)
	VMOVDQU Y1, 32(DI)
	VZEROUPPER
	RET
