//go:build !noasm

#include "go_asm.h"
#include "textflag.h"
#include "kernels_amd64.h"

SPLAT(half, 0.5)
SPLAT(one, 1.0)
SPLAT(minCurvature, 1e-12)
SPLAT(sufficientDecrease, 0.01)
SPLAT(roundingError, 1e-10)

// BEGIN takes the primal in DI. It leaves zeros in Y14 and the sign bit in Y15.
#define BEGIN \
	MOVQ     (primal_columns+Lines_Indices)(DI), R9; \
	MOVQ     (primal_columns+Lines_Values)(DI), R10; \
	VXORPD   Y14, Y14, Y14; \
	VPCMPEQQ Y15, Y15, Y15; \
	VPSLLQ   $63, Y15, Y15; \
	XORQ     CX, CX

// COLUMN finds the entries of feature R13, from SI up to BX, and points R13 and R8 to
// its weights and its previous ones.
#define COLUMN \
	MOVQ (primal_columns+Lines_Offsets)(DI), AX; \
	MOVQ (AX)(R13*8), SI; \
	MOVQ 8(AX)(R13*8), BX; \
	SHLQ $6, R13; \
	MOVQ primal_previous(DI), R8; \
	ADDQ R13, R8; \
	ADDQ (primal_block+block_weights)(DI), R13

// ENTRY loads entry AX of a column: x into Y12, its row's cost into Y13, and the addresses
// of the row's slacks and signs into DX and R14.
#define ENTRY \
	MOVL         (R9)(AX*4), DX; \
	VBROADCASTSD (R10)(AX*8), Y12; \
	VBROADCASTSD (R12)(DX*8), Y13; \
	MOVL         (R11)(DX*4), R14; \
	SHLQ         $6, DX; \
	ADDQ         primal_slacks(DI), DX; \
	SHLQ         $6, R14; \
	ADDQ         (primal_block+block_signs)(DI), R14

// Each macro below serves the four lanes at an offset.

// DERIVE takes cost·x in Y13 and cost·x² in Y12.
#define DERIVE(at, negSlope, curvature) \
	VMAXPD      at(DX), Y14, Y10; \
	VCMPPD      $1, Y10, Y14, Y11; \
	VMULPD      at(R14), Y10, Y10; \
	VFMADD231PD Y10, Y13, negSlope; \
	VANDPD      Y12, Y11, Y11; \
	VADDPD      Y11, curvature, curvature

// VIOLATIONS records the violations, and marks the lanes that must move and those that are shrinkable.
#define VIOLATIONS(at, negSlope, moves, shrinkable) \
	VMOVUPD   at(R13), Y8; \
	VCMPPD    $0, Y14, Y8, Y9; \
	VANDNPD   negSlope, Y15, Y10; \
	VCMPPD    $0, at(R8), Y14, shrinkable; \
	VANDPD    Y9, shrinkable, shrinkable; \
	VANDNPD   one<>(SB), shrinkable, shrinkable; \
	VADDPD    Y10, shrinkable, shrinkable; \
	VCMPPD    $1, (primal_shrinkBelow+at)(DI), shrinkable, shrinkable; \
	VSUBPD    one<>(SB), Y10, Y10; \
	VMAXPD    Y14, Y10, Y10; \
	VANDPD    Y15, Y8, Y8; \
	VORPD     one<>(SB), Y8, Y8; \
	VSUBPD    Y8, negSlope, Y8; \
	VANDNPD   Y8, Y15, Y8; \
	VBLENDVPD Y9, Y10, Y8, Y8; \
	VADDPD    (primal_sumViolations+at)(DI), Y8, Y9; \
	VMOVUPD   Y9, (primal_sumViolations+at)(DI); \
	VMAXPD    (primal_maxViolation+at)(DI), Y8, Y9; \
	VMOVUPD   Y9, (primal_maxViolation+at)(DI); \
	VCMPPD    $14, (primal_negligible+at)(DI), Y8, moves

// PENALTY leaves |w + step| − |w| in Y10.
#define PENALTY(at, step) \
	VADDPD  at(R13), step, Y10; \
	VANDNPD Y10, Y15, Y10; \
	VANDNPD at(R13), Y15, Y11; \
	VSUBPD  Y11, Y10, Y10

// NEWTON turns the curvature into the step, the negated slope into the change that is allowed, and
// the mark of moving lanes into a copy of the step.
#define NEWTON(at, negSlope, step, moves) \
	VMAXPD       minCurvature<>(SB), step, step; \
	VSUBPD       one<>(SB), negSlope, Y8; \
	VADDPD       one<>(SB), negSlope, Y9; \
	VDIVPD       step, Y8, Y8; \
	VDIVPD       step, Y9, Y9; \
	VXORPD       at(R13), Y15, step; \
	VMAXPD       Y8, step, step; \
	VMINPD       Y9, step, step; \
	VANDPD       moves, step, step; \
	VMOVUPD      step, moves; \
	PENALTY(at, step); \
	VFNMADD213PD Y10, step, negSlope; \
	VMULPD       sufficientDecrease<>(SB), negSlope, negSlope

// STORE_SLACKS replaces the slacks in Y8 with those in Y9, and adds twice the change in loss.
#define STORE_SLACKS(at, loss) \
	VMOVUPD     Y9, at(DX); \
	VMAXPD      Y14, Y8, Y8; \
	VMAXPD      Y14, Y9, Y9; \
	VSUBPD      Y8, Y9, Y10; \
	VADDPD      Y8, Y9, Y9; \
	VMULPD      Y9, Y10, Y9; \
	VFMADD231PD Y9, Y13, loss

#define MOVE(at, by, loss) \
	VMOVUPD      at(DX), Y8; \
	VMULPD       at(R14), by, Y9; \
	VFNMADD213PD Y8, Y12, Y9; \
	STORE_SLACKS(at, loss)

// CHECK marks the lanes that lowered the objective too little.
#define CHECK(at, allowed, step, loss, failed) \
	PENALTY(at, step); \
	VFMADD231PD half<>(SB), loss, Y10; \
	VADDPD      roundingError<>(SB), allowed, Y11; \
	VCMPPD      $14, Y11, Y10, failed

// HALVE halves the steps of the marked lanes, and turns the mark into the move back.
#define HALVE(allowed, step, failed) \
	VMULPD    half<>(SB), allowed, Y8; \
	VBLENDVPD failed, Y8, allowed, allowed; \
	VMULPD    half<>(SB), step, Y8; \
	VBLENDVPD failed, Y8, step, step; \
	VXORPD    Y15, Y8, Y8; \
	VANDPD    Y8, failed, failed

#define ACCEPT(at, step, loss) \
	PENALTY(at, step); \
	VFMADD231PD half<>(SB), loss, Y10; \
	VADDPD      (primal_objectiveChange+at)(DI), Y10, Y10; \
	VMOVUPD     Y10, (primal_objectiveChange+at)(DI); \
	VADDPD      at(R13), step, step; \
	VMOVUPD     step, at(R13)

// LAST_MOVE loads a vector into Y8, and leaves in Y9 its distance from the previous one,
// to which R8 points and which it replaces.
#define LAST_MOVE(at, current) \
	VMOVUPD at(current), Y8; \
	VSUBPD  at(R8), Y8, Y9; \
	VMOVUPD Y8, at(R8)

#define EXTRAPOLATE_SLACKS(at, loss) \
	LAST_MOVE(at, DX); \
	VFMADD132PD (primal_momentum+at)(DI), Y8, Y9; \
	STORE_SLACKS(at, loss)

#define RISE(at, loss) \
	VMOVUPD     (primal_objectiveChange+at)(DI), Y8; \
	VFMADD231PD half<>(SB), loss, Y8; \
	VMOVUPD     Y8, (primal_objectiveChange+at)(DI)

// EXTRAPOLATE finds the step of the weights, and how far it falls short of what the slacks assumed.
#define EXTRAPOLATE(at, step, short) \
	LAST_MOVE(at, R13); \
	VMULPD    (primal_momentum+at)(DI), Y9, short; \
	VADDPD    short, Y8, Y9; \
	VMULPD    Y8, Y9, Y9; \
	VCMPPD    $2, Y14, Y9, Y9; \
	VCMPPD    $4, Y14, short, Y10; \
	VANDPD    Y10, Y9, Y9; \
	VXORPD    Y15, Y8, Y8; \
	VBLENDVPD Y9, Y8, short, step; \
	VSUBPD    short, step, short

// func primalPassAVX2(p *primal, labels []int32, costs []float64) (kept int)
// Every column has an entry.
TEXT ·primalPassAVX2(SB), NOSPLIT, $0-64
	MOVQ p+0(FP), DI
	MOVQ labels_base+8(FP), R11
	MOVQ costs_base+32(FP), R12
	BEGIN
	MOVQ $0, kept+56(FP)

feature:
	CMPQ   CX, (primal_active+8)(DI)
	JGE    done
	MOVQ   primal_active(DI), AX
	MOVL   (AX)(CX*4), R13
	INCQ   CX
	MOVQ   kept+56(FP), DX
	MOVL   R13, (AX)(DX*4)
	COLUMN
	VXORPD Y0, Y0, Y0
	VXORPD Y1, Y1, Y1
	VXORPD Y2, Y2, Y2
	VXORPD Y3, Y3, Y3
	MOVQ   SI, AX

derive:
	ENTRY
	VMULPD Y12, Y13, Y13
	VMULPD Y12, Y13, Y12
	DERIVE(0, Y0, Y2)
	DERIVE(32, Y1, Y3)
	INCQ   AX
	CMPQ   AX, BX
	JLT    derive

	VIOLATIONS(0, Y0, Y4, Y6)
	VIOLATIONS(32, Y1, Y5, Y7)
	VANDPD    Y6, Y7, Y6
	VMOVMSKPD Y6, AX
	CMPL      AX, $15
	ADCQ      $0, kept+56(FP) // unless every lane is shrinkable
	VORPD     Y4, Y5, Y6
	VTESTPD   Y6, Y6
	JZ        feature

	NEWTON(0, Y0, Y2, Y4)
	NEWTON(32, Y1, Y3, Y5)
	VXORPD Y6, Y6, Y6
	VXORPD Y7, Y7, Y7
	MOVQ   $const_maxHalvings, R8

try:
	MOVQ SI, AX

move:
	ENTRY
	MOVE(0, Y4, Y6)
	MOVE(32, Y5, Y7)
	INCQ AX
	CMPQ AX, BX
	JLT  move

	CHECK(0, Y0, Y2, Y6, Y4)
	CHECK(32, Y1, Y3, Y7, Y5)
	VORPD   Y4, Y5, Y8
	VTESTPD Y8, Y8
	JZ      accept
	DECQ    R8
	JLT     accept
	HALVE(Y0, Y2, Y4)
	HALVE(Y1, Y3, Y5)
	JMP     try

accept:
	ACCEPT(0, Y2, Y6)
	ACCEPT(32, Y3, Y7)
	JMP feature

done:
	VZEROUPPER
	RET

// func primalExtrapolateAVX2(p *primal, labels []int32, costs []float64)
TEXT ·primalExtrapolateAVX2(SB), NOSPLIT, $0-56
	MOVQ   p+0(FP), DI
	MOVQ   labels_base+8(FP), R11
	MOVQ   costs_base+32(FP), R12
	BEGIN
	MOVQ   primal_slacks(DI), DX
	MOVQ   primal_previousSlacks(DI), R8
	VXORPD Y6, Y6, Y6
	VXORPD Y7, Y7, Y7
	XORQ   AX, AX

row:
	VBROADCASTSD (R12)(AX*8), Y13
	EXTRAPOLATE_SLACKS(0, Y6)
	EXTRAPOLATE_SLACKS(32, Y7)
	ADDQ         $64, DX
	ADDQ         $64, R8
	INCQ         AX
	CMPQ         AX, costs_len+40(FP)
	JLT          row

	RISE(0, Y6)
	RISE(32, Y7)

feature:
	CMPQ   CX, (primal_active+8)(DI)
	JGE    done
	MOVQ   primal_active(DI), AX
	MOVL   (AX)(CX*4), R13
	INCQ   CX
	COLUMN
	EXTRAPOLATE(0, Y2, Y4)
	EXTRAPOLATE(32, Y3, Y5)
	VXORPD Y6, Y6, Y6
	VXORPD Y7, Y7, Y7
	VORPD  Y4, Y5, Y8
	VPTEST Y8, Y15                               // carries if only sign bits are set
	JCS    accept
	MOVQ   SI, AX

correct:
	ENTRY
	MOVE(0, Y4, Y6)
	MOVE(32, Y5, Y7)
	INCQ AX
	CMPQ AX, BX
	JLT  correct

accept:
	ACCEPT(0, Y2, Y6)
	ACCEPT(32, Y3, Y7)
	JMP feature

done:
	VZEROUPPER
	RET
