//go:build !noasm

#include "textflag.h"

// func scoresAVX2(dst, weights, intercepts []float64, offsets, indices []int32, values []float64)
// Each turn takes a row through eight lanes. If only four are left, it takes those twice.
TEXT ·scoresAVX2(SB), NOSPLIT, $0-144
	MOVQ dst_base+0(FP), DI
	MOVQ intercepts_len+56(FP), R11
	SHLQ $3, R11                    // the bytes of one feature's weights
	MOVQ offsets_base+72(FP), SI
	MOVQ offsets_len+80(FP), R12
	MOVQ indices_base+96(FP), R8
	MOVQ values_base+120(FP), R9

row:
	DECQ R12
	JZ   done
	MOVL 4(SI), CX
	XORQ BX, BX    // the first four lanes

lanes:
	LEAQ    32(BX), R13              // the second four
	CMPQ    R13, R11
	CMOVQEQ BX, R13
	MOVQ    intercepts_base+48(FP), AX
	VMOVUPD (AX)(BX*1), Y0
	VMOVUPD (AX)(R13*1), Y1
	MOVL    (SI), AX
	CMPQ    AX, CX
	JGE     store

entry:
	MOVL         (R8)(AX*4), DX
	IMULQ        R11, DX
	ADDQ         weights_base+24(FP), DX
	VBROADCASTSD (R9)(AX*8), Y2
	VMULPD       (DX)(BX*1), Y2, Y3
	VMULPD       (DX)(R13*1), Y2, Y4
	VADDPD       Y3, Y0, Y0
	VADDPD       Y4, Y1, Y1
	INCQ         AX
	CMPQ         AX, CX
	JLT          entry

store:
	VMOVUPD Y0, (DI)(BX*1)
	VMOVUPD Y1, (DI)(R13*1)
	ADDQ    $64, BX
	CMPQ    BX, R11
	JLT     lanes
	ADDQ    R11, DI
	ADDQ    $4, SI
	JMP     row

done:
	VZEROUPPER
	RET
