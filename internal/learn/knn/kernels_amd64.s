//go:build !noasm

#include "go_asm.h"
#include "textflag.h"

#define ADD_SQUARE(offset, gap, sum) \
	VSUBPD offset(R10)(AX*8), Y8, gap; \
	VMULPD gap, gap, gap; \
	VADDPD gap, sum, sum

// func addSquaresAVX2(dst []float64, features [][]float64, query []float64)
// len(dst) is a multiple of 16.
TEXT ·addSquaresAVX2(SB), NOSPLIT, $0-72
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), CX
	MOVQ features_base+24(FP), SI
	MOVQ features_len+32(FP), DX
	MOVQ query_base+48(FP), R8
	XORQ AX, AX
	JMP  test

rows:
	VMOVUPD (DI)(AX*8), Y0
	VMOVUPD 32(DI)(AX*8), Y1
	VMOVUPD 64(DI)(AX*8), Y2
	VMOVUPD 96(DI)(AX*8), Y3
	MOVQ    SI, R9
	XORQ    BX, BX

feature:
	MOVQ         (R9), R10
	VBROADCASTSD (R8)(BX*8), Y8
	ADD_SQUARE(0, Y4, Y0)
	ADD_SQUARE(32, Y5, Y1)
	ADD_SQUARE(64, Y6, Y2)
	ADD_SQUARE(96, Y7, Y3)
	ADDQ         $24, R9
	INCQ         BX
	CMPQ         BX, DX
	JLT          feature

	VMOVUPD Y0, (DI)(AX*8)
	VMOVUPD Y1, 32(DI)(AX*8)
	VMOVUPD Y2, 64(DI)(AX*8)
	VMOVUPD Y3, 96(DI)(AX*8)
	ADDQ    $16, AX

test:
	CMPQ AX, CX
	JLT  rows
	VZEROUPPER
	RET

// func skipAVX2(values []float64, from int, limit float64) int
// It stops at the first value below the limit, or where fewer than 8 are left.
TEXT ·skipAVX2(SB), NOSPLIT, $0-48
	MOVQ         values_base+0(FP), SI
	MOVQ         values_len+8(FP), CX
	MOVQ         from+24(FP), AX
	VBROADCASTSD limit+32(FP), Y0
	SUBQ         $8, CX
	JMP          test

eight:
	VCMPPD    $14, (SI)(AX*8), Y0, Y1   // limit > value
	VCMPPD    $14, 32(SI)(AX*8), Y0, Y2
	VORPD     Y1, Y2, Y3
	VMOVMSKPD Y3, BX
	TESTL     BX, BX
	JNZ       found
	ADDQ      $8, AX

test:
	CMPQ AX, CX
	JLE  eight
	JMP  done

found:
	VMOVMSKPD Y1, BX
	VMOVMSKPD Y2, DX
	SHLL      $4, DX
	ORL       DX, BX
	BSFL      BX, BX
	ADDQ      BX, AX

done:
	MOVQ AX, ret+40(FP)
	VZEROUPPER
	RET

// func addGatheredAVX2(dst, sums []float64, rows []int32, values []float64, queries *[lanes]float64, sign float64)
// Four loads beat the gather instruction on most processors.
TEXT ·addGatheredAVX2(SB), NOSPLIT, $0-112
	MOVQ         dst_base+0(FP), DI
	MOVQ         sums_base+24(FP), SI
	MOVQ         rows_base+48(FP), BX
	MOVQ         rows_len+56(FP), CX
	MOVQ         values_base+72(FP), DX
	MOVQ         queries+96(FP), AX
	VMOVUPD      (AX), Y8
	VBROADCASTSD sign+104(FP), Y9
	XORQ         AX, AX
	JMP          test

place:
	MOVL        (BX)(AX*4), R8
	MOVL        4(BX)(AX*4), R9
	MOVL        8(BX)(AX*4), R10
	MOVL        12(BX)(AX*4), R11
	VMOVSD      (DX)(R8*8), X0
	VMOVHPD     (DX)(R9*8), X0, X0
	VMOVSD      (DX)(R10*8), X1
	VMOVHPD     (DX)(R11*8), X1, X1
	VINSERTF128 $1, X1, Y0, Y0
	VSUBPD      Y8, Y0, Y0
	VMULPD      Y0, Y0, Y0
	VMULPD      Y9, Y0, Y0
	VADDPD      (SI)(AX*8), Y0, Y0
	VMOVUPD     Y0, (DI)(AX*8)
	ADDQ        $4, AX

test:
	CMPQ AX, CX
	JLT  place
	VZEROUPPER
	RET

// Y8 has the tag's bits, Y9 the place and Y10 −1.
#define TAG(offset, tagged) \
	VPANDN offset(SI), Y8, tagged; \
	VPOR   Y9, tagged, tagged; \
	VPSUBQ Y10, Y9, Y9

// The less of kept and passed goes to least, and the greater is passed on.
#define EXCHANGE(kept, passed, least) \
	VMINPD passed, kept, least; \
	VMAXPD passed, kept, passed

// func keepLeastAVX2(best, estimates []float64, place int)
// The estimates are those of a multiple of four places, and pass down the ranks of best four at a time.
TEXT ·keepLeastAVX2(SB), NOSPLIT, $0-56
	MOVQ         best_base+0(FP), DI
	MOVQ         best_len+8(FP), DX
	MOVQ         estimates_base+24(FP), SI
	MOVQ         estimates_len+32(FP), CX
	MOVQ         $(const_tags-1), AX
	VMOVQ        AX, X8
	VPBROADCASTQ X8, Y8
	LEAQ         place+48(FP), AX
	VPBROADCASTQ (AX), Y9
	VPCMPEQQ     Y10, Y10, Y10
	JMP          test

places:
	TAG(0, Y0)
	TAG(32, Y1)
	TAG(64, Y2)
	TAG(96, Y3)
	XORQ AX, AX

rank:
	VMOVUPD (DI)(AX*8), Y4
	EXCHANGE(Y4, Y0, Y5)
	EXCHANGE(Y5, Y1, Y4)
	EXCHANGE(Y4, Y2, Y5)
	EXCHANGE(Y5, Y3, Y4)
	VMOVUPD Y4, (DI)(AX*8)
	ADDQ    $4, AX
	CMPQ    AX, DX
	JLT     rank

	ADDQ $128, SI
	SUBQ $16, CX

test:
	TESTQ CX, CX
	JGT   places
	VZEROUPPER
	RET
