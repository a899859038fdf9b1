//go:build !noasm

#include "textflag.h"

// func fromPlanesAVX2(dst []float32, planes []float64, labels []int32, rivals, stride int)
// len(labels) is a positive multiple of 4. Each turn takes four rows.
TEXT ·fromPlanesAVX2(SB), NOSPLIT, $0-88
	MOVQ dst_base+0(FP), DI
	MOVQ planes_base+24(FP), SI
	MOVQ labels_base+48(FP), R8
	MOVQ labels_len+56(FP), CX
	MOVQ rivals+72(FP), DX
	MOVQ stride+80(FP), BX
	SHLQ $3, BX                  // bytes between planes
	SHLQ $2, DX                  // bytes between rows of dst
	LEAQ (DX)(DX*2), R11

	VPCMPEQQ     Y15, Y15, Y15           // -1
	VPSRLQ       $1, Y15, Y14            // all but the sign
	VXORPD       Y13, Y13, Y13
	MOVQ         $((1023-100)<<52), AX
	VMOVQ        AX, X12
	VPBROADCASTQ X12, Y12                // smallestMargin

rows:
	// Y1 = the true class's probability: the last plane that the label is not below.
	VPMOVZXDQ (R8), Y0
	VMOVUPD   (SI), Y1
	VMOVDQU   Y0, Y2
	MOVQ      SI, R9
	MOVQ      DX, AX

truth:
	ADDQ      BX, R9
	VPADDQ    Y15, Y2, Y2
	VMOVUPD   (R9), Y3
	VBLENDVPD Y2, Y1, Y3, Y1
	SUBQ      $4, AX
	JNZ       truth

	VMOVUPD (SI), Y2
	MOVQ    SI, R9
	MOVQ    DX, AX

rival:
	// Rival r is class r below the label, and class r+1 from there on.
	ADDQ      BX, R9
	VPADDQ    Y15, Y0, Y0
	VMOVUPD   (R9), Y3
	VBLENDVPD Y0, Y3, Y2, Y4
	VMOVUPD   Y3, Y2

	VSUBPD     Y1, Y4, Y4
	VCMPPD     $4, Y13, Y4, Y5
	VANDPD     Y14, Y4, Y6
	VANDNPD    Y4, Y14, Y7
	VMAXPD     Y12, Y6, Y6
	VORPD      Y7, Y6, Y6
	VANDPD     Y5, Y6, Y6
	VCVTPD2PSY Y6, X6

	VMOVSS     X6, (DI)
	VEXTRACTPS $1, X6, (DI)(DX*1)
	VEXTRACTPS $2, X6, (DI)(DX*2)
	VEXTRACTPS $3, X6, (DI)(R11*1)
	ADDQ       $4, DI
	SUBQ       $4, AX
	JNZ        rival

	ADDQ R11, DI
	ADDQ $32, SI
	ADDQ $16, R8
	SUBQ $4, CX
	JNZ  rows
	VZEROUPPER
	RET

// func aheadAVX2(ahead []uint64, margins []float32)
// There is at least one word, and 64 margins for each.
TEXT ·aheadAVX2(SB), NOSPLIT, $0-48
	MOVQ ahead_base+0(FP), DI
	MOVQ ahead_len+8(FP), CX
	MOVQ margins_base+24(FP), SI
	SHLQ $2, CX

sixteen:
	VMOVUPS   (SI), Y0
	VMOVUPS   32(SI), Y1
	VMOVMSKPS Y0, AX
	VMOVMSKPS Y1, BX
	SHLL      $8, BX
	ORL       BX, AX
	NOTL      AX
	MOVW      AX, (DI)
	ADDQ      $64, SI
	ADDQ      $2, DI
	DECQ      CX
	JNZ       sixteen
	VZEROUPPER
	RET
