//go:build !noasm

#include "go_asm.h"
#include "textflag.h"

// func multiplyAVX2(dst []Vector, lines *Lines, table []Vector)
TEXT ·multiplyAVX2(SB), NOSPLIT, $0-56
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), CX
	MOVQ lines+24(FP), AX
	MOVQ Lines_Offsets(AX), R8
	MOVQ Lines_Indices(AX), R9
	MOVQ Lines_Values(AX), R10
	MOVQ table_base+32(FP), SI
	XORQ AX, AX                 // the entry
	JMP  nextLine

line:
	VXORPD Y0, Y0, Y0
	VXORPD Y1, Y1, Y1
	ADDQ   $8, R8
	MOVQ   (R8), BX
	JMP    nextEntry

entry:
	MOVL         (R9)(AX*4), DX
	SHLQ         $6, DX
	VBROADCASTSD (R10)(AX*8), Y2
	VFMADD231PD  (SI)(DX*1), Y2, Y0
	VFMADD231PD  32(SI)(DX*1), Y2, Y1
	INCQ         AX

nextEntry:
	CMPQ    AX, BX
	JLT     entry
	VMOVUPD Y0, (DI)
	VMOVUPD Y1, 32(DI)
	ADDQ    $64, DI

nextLine:
	DECQ CX
	JGE  line
	VZEROUPPER
	RET
