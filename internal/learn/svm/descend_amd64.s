//go:build !noasm

#include "textflag.h"

// func descendAVX2(residual, noRise []float64, rowI, rowJ []float32, step float64, best *lanes)
TEXT ·descendAVX2(SB), NOSPLIT, $0-112
	MOVQ         residual_base+0(FP), DI
	MOVQ         residual_len+8(FP), CX
	MOVQ         noRise_base+24(FP), SI
	MOVQ         rowI_base+48(FP), R8
	MOVQ         rowJ_base+72(FP), R9
	MOVQ         best+104(FP), DX
	VBROADCASTSD step+96(FP), Y0
	VMOVUPD      (DX), Y1              // each lane's top
	VPXOR        Y2, Y2, Y2            // the start of the four rows where it is
	VPXOR        Y3, Y3, Y3            // AX, in every lane
	MOVQ         $4, AX
	VMOVQ        AX, X4
	VPBROADCASTQ X4, Y4
	XORQ         AX, AX
	JMP          test

loop:
	VCVTPS2PD (R8)(AX*4), Y5
	VCVTPS2PD (R9)(AX*4), Y6
	VSUBPD    Y6, Y5, Y5
	VMULPD    Y0, Y5, Y5
	VMOVUPD   (DI)(AX*8), Y6
	VSUBPD    Y5, Y6, Y6
	VMOVUPD   Y6, (DI)(AX*8)
	VSUBPD    (SI)(AX*8), Y6, Y6
	VCMPPD    $0x1e, Y1, Y6, Y7 // above the top
	VMAXPD    Y1, Y6, Y1
	VBLENDVPD Y7, Y3, Y2, Y2
	VPADDQ    Y4, Y3, Y3
	ADDQ      $4, AX

test:
	CMPQ AX, CX
	JLT  loop

	VMOVUPD Y1, (DX)
	VMOVDQU Y2, 32(DX)
	VZEROUPPER
	RET
