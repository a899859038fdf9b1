//go:build !noasm

#include "go_asm.h"
#include "textflag.h"
#include "kernels_amd64.h"

SPLAT(half, 0.5)
SPLAT(one, 1.0)
SPLAT(lowest, -700.0)
SPLAT(log2e, 1.4426950408889634)
SPLAT(rounder, 6755399441056767.0)
SPLAT(minusLn2, -0.6931471805599453)
SPLAT(even2, 180.0)
SPLAT(even0, 1680.0)
SPLAT(odd3, 20.0)
SPLAT(odd1, 840.0)

// STEP moves u in the four lanes at an offset. It takes their scores in s and leaves u there.
#define STEP(at, s, a, b) \
	VMOVUPD      at(R14), a; \
	VFMADD213PD  (dualVariables_u+at)(R13), a, s; \
	VMOVUPD      (dualVariables_share+at)(R13), a; \
	VFNMADD231PD a, a, a; \
	VFMADD213PD  one<>(SB), Y12, a; \
	VANDNPD      s, Y15, b; \
	VMAXPD       b, Y14, Y14; \
	VFMADD231PD  half<>(SB), b, a; \
	VDIVPD       a, s, s; \
	VMOVUPD      (dualVariables_u+at)(R13), a; \
	VSUBPD       s, a, s; \
	VMOVUPD      s, (dualVariables_u+at)(R13)

// REDUCE leaves in r what remains of −|u| after k·ln 2, and 2^k in power.
#define REDUCE(u, r, power, k) \
	VORPD       u, Y15, r; \
	VMAXPD      lowest<>(SB), r, r; \
	VMOVUPD     rounder<>(SB), power; \
	VFMADD231PD log2e<>(SB), r, power; \
	VSUBPD      rounder<>(SB), power, k; \
	VFMADD231PD minusLn2<>(SB), k, r; \
	VPSLLQ      $52, power, power

// SIGMOID turns u into its sigmoid, after REDUCE.
#define SIGMOID(u, r, power, a, b) \
	VMULPD      r, r, a; \
	VADDPD      even2<>(SB), a, b; \
	VFMADD213PD even0<>(SB), a, b; \
	VFMADD213PD odd1<>(SB), Y11, a; \
	VMULPD      a, r, r; \
	VADDPD      r, b, a; \
	VSUBPD      r, b, b; \
	VMULPD      power, a, a; \
	VBLENDVPD   u, a, b, u; \
	VADDPD      a, b, a; \
	VDIVPD      a, u, u

// CHANGE stores the new share s, and leaves there the change in α·y.
#define CHANGE(at, s, a, b) \
	VMULPD  at(R14), Y13, a; \
	VSUBPD  (dualVariables_share+at)(R13), s, b; \
	VMOVUPD s, (dualVariables_share+at)(R13); \
	VMULPD  a, b, s

// func dualPassAVX2(d *dual, rows *condensed.Lines, labels []int32) (maxSlope float64)
// Every visited row has an entry.
TEXT ·dualPassAVX2(SB), NOSPLIT, $0-48
	MOVQ     d+0(FP), DI
	MOVQ     rows+8(FP), AX
	MOVQ     Lines_Indices(AX), R9
	MOVQ     Lines_Values(AX), R10
	MOVQ     (dual_block+block_weights)(DI), SI
	MOVQ     dual_order(DI), R8
	MOVQ     (dual_order+8)(DI), CX             // the visits left
	MOVQ     dual_rows(DI), R11
	VPCMPEQQ Y15, Y15, Y15
	VPSLLQ   $63, Y15, Y15                      // the sign bit
	VXORPD   Y14, Y14, Y14                      // the maxSlope slopes
	VMOVUPD  odd3<>(SB), Y11
	TESTQ    CX, CX
	JZ       done

visit:
	// Rows come in random order, so fetch a later one's description and a nearer one's data.
	CMPQ       CX, $4
	JLE        load
	MOVL       16(R8), AX
	SHLQ       $5, AX
	PREFETCHT0 (R11)(AX*1)
	MOVL       8(R8), AX
	SHLQ       $5, AX
	MOVQ       dual_variables(DI), DX
	PREFETCHT0 (DX)(AX*4)
	PREFETCHT0 64(DX)(AX*4)
	MOVQ       dualRow_from(R11)(AX*1), AX
	PREFETCHT0 (R9)(AX*4)
	PREFETCHT0 (R10)(AX*8)
	PREFETCHT0 64(R10)(AX*8)

load:
	MOVL         (R8), AX
	MOVQ         labels_base+16(FP), R14
	MOVL         (R14)(AX*4), R14
	SHLQ         $6, R14
	ADDQ         (dual_block+block_signs)(DI), R14   // y
	SHLQ         $5, AX
	MOVQ         dual_variables(DI), R13
	LEAQ         (R13)(AX*4), R13
	VBROADCASTSD dualRow_cost(R11)(AX*1), Y13
	VBROADCASTSD dualRow_scaledNorm(R11)(AX*1), Y12
	MOVQ         dualRow_to(R11)(AX*1), BX
	MOVQ         dualRow_from(R11)(AX*1), R12
	MOVQ         R12, AX
	VXORPD       Y0, Y0, Y0
	VXORPD       Y1, Y1, Y1

score:
	MOVL         (R9)(AX*4), DX
	SHLQ         $6, DX
	VBROADCASTSD (R10)(AX*8), Y2
	VFMADD231PD  (SI)(DX*1), Y2, Y0
	VFMADD231PD  32(SI)(DX*1), Y2, Y1
	INCQ         AX
	CMPQ         AX, BX
	JLT          score

	STEP(0, Y0, Y2, Y4)
	STEP(32, Y1, Y3, Y5)
	REDUCE(Y0, Y2, Y4, Y6)
	REDUCE(Y1, Y3, Y5, Y7)
	SIGMOID(Y0, Y2, Y4, Y6, Y8)
	SIGMOID(Y1, Y3, Y5, Y7, Y9)
	CHANGE(0, Y0, Y2, Y4)
	CHANGE(32, Y1, Y3, Y5)

update:
	MOVL         (R9)(R12*4), DX
	SHLQ         $6, DX
	VBROADCASTSD (R10)(R12*8), Y2
	VMOVUPD      Y2, Y3
	VFMADD213PD  (SI)(DX*1), Y0, Y2
	VFMADD213PD  32(SI)(DX*1), Y1, Y3
	VMOVUPD      Y2, (SI)(DX*1)
	VMOVUPD      Y3, 32(SI)(DX*1)
	INCQ         R12
	CMPQ         R12, BX
	JLT          update

	ADDQ $4, R8
	DECQ CX
	JNZ  visit

done:
	VEXTRACTF128 $1, Y14, X0
	VMAXPD       X0, X14, X0
	VPERMILPD    $1, X0, X1
	VMAXSD       X0, X1, X0
	VMOVSD       X0, maxSlope+40(FP)
	VZEROUPPER
	RET
