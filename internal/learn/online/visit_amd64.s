//go:build !noasm

#include "go_asm.h"
#include "textflag.h"

// visit.go and logistic.go say what is computed. Here a block of eight classes lies in two
// registers, and weights are always stored a whole register at a time, because the next
// row's load could not be forwarded from a narrower store.

#define SPLAT(name, value) \
	DATA name<>+0(SB)/8, $(value); \
	DATA name<>+8(SB)/8, $(value); \
	DATA name<>+16(SB)/8, $(value); \
	DATA name<>+24(SB)/8, $(value); \
	GLOBL name<>(SB), RODATA|NOPTR, $32

SPLAT(one, 1.0)
SPLAT(half, 0.5)
SPLAT(four, 4.0)
SPLAT(minusInfinity, 0xfff0000000000000)
SPLAT(magnitude, 0x7fffffffffffffff)
SPLAT(minVariance, 1e-100)
SPLAT(maxUnshifted, 32.0)
SPLAT(minScore, -100.0)
SPLAT(log2e, 1.4426950408889634)
SPLAT(rounder, 6755399441055744.0)
SPLAT(minusLn2, -0.6931471805599453)
SPLAT(taylor3, 0.16666666666666666)
SPLAT(taylor4, 0.041666666666666664)
SPLAT(taylor5, 0.008333333333333333)
SPLAT(taylor6, 0.001388888888888889)
SPLAT(taylor7, 0.0001984126984126984)

// Classes and blocks are counted in bytes. AX, DX and R15 are scratch.
#define T       DI
#define ROW     SI
#define END     R12
#define PLACES  R8  // the end of the row's places
#define VALUES  R9  // the end of the row's values
#define ENTRIES CX  // minus their number
#define BASE    R10 // the block's weights of feature 0
#define WIDTH   R11 // of one feature's weights
#define LABEL   R13
#define RIVAL   R14
#define BLOCK   BX
#define SEEN    X13
#define ONES    Y14
#define ZEROS   Y15

// EACH_ENTRY runs BODY with each of the row's values in Y4, and its place in DX.
#define EACH_ENTRY(BODY, loop, end) \
	MOVQ         ENTRIES, AX; \
	TESTQ        AX, AX; \
	JZ           end; \
	PCALIGN      $32; \
loop: \
	MOVL         (PLACES)(AX*4), DX; \
	VBROADCASTSD (VALUES)(AX*8), Y4; \
	BODY; \
	INCQ         AX; \
	JNZ          loop; \
end:

#define AT_BLOCK(field, pointer) \
	MOVQ field(T), pointer; \
	ADDQ BLOCK, pointer

// MARK sets all bits in the lane of a class, if it is in this block, and none in the others.
#define MARK(class, low, high) \
	AT_BLOCK(trainer_oneHot, DX); \
	ADDQ    WIDTH, DX; \
	SUBQ    class, DX; \
	VMOVUPD (DX), low; \
	VMOVUPD 32(DX), high

// ACROSS combines the lanes of a register, and leaves the result in all of them.
#define ACROSS(OP, lanes) \
	VPERM2F128 $1, lanes, lanes, Y5; \
	OP         Y5, lanes, lanes; \
	VPERMILPD  $5, lanes, Y5; \
	OP         Y5, lanes, lanes

#define SCORE_ENTRY \
	MOVL        (4*const_lookahead)(PLACES)(AX*4), R15; \
	PREFETCHT0  (BASE)(R15*8); \
	VFMADD231PD (BASE)(DX*8), Y4, Y0; \
	VFMADD231PD 32(BASE)(DX*8), Y4, Y1

#define ADD_TO(base, low, high) \
	VMOVAPD     Y4, Y5; \
	VFMADD213PD (base)(DX*8), low, Y5; \
	VFMADD213PD 32(base)(DX*8), high, Y4; \
	VMOVUPD     Y5, (base)(DX*8); \
	VMOVUPD     Y4, 32(base)(DX*8)

// The steps of the block's classes are in Y0 and Y1, and those of their means in Y2 and Y3.
#define STEP_ENTRY ADD_TO(BASE, Y0, Y1)
#define AVERAGE_ENTRY \
	STEP_ENTRY; \
	VBROADCASTSD (VALUES)(AX*8), Y4; \
	ADD_TO(R15, Y2, Y3)

#define VARIANCE_ENTRY \
	VMOVSD      (BASE)(DX*8), X5; \
	VADDSD      (R15)(DX*8), X5, X5; \
	VMULSD      X4, X4, X4; \
	VFMADD231SD X4, X5, X0

#define NARROW(offset, alpha, beta) \
	VMOVUPD      offset(R15)(DX*8), Y5; \
	VMULPD       Y5, Y4, Y6; \
	VMULPD       Y6, Y6, Y7; \
	VFMADD213PD  offset(BASE)(DX*8), alpha, Y6; \
	VFNMADD231PD beta, Y7, Y5; \
	VMAXPD       minVariance<>(SB), Y5, Y5; \
	VMOVUPD      Y6, offset(BASE)(DX*8); \
	VMOVUPD      Y5, offset(R15)(DX*8)

#define NARROW_ENTRY \
	NARROW(0, Y0, Y2); \
	NARROW(32, Y1, Y3)

// DIRECTION puts in Y0 and Y1 the step in Y10 for the label, and its negative for the rival.
// The marks of the label are in Y2 and Y3, and those of the rival in Y7 and Y8.
#define DIRECTION \
	VANDPD Y10, Y2, Y0; \
	VANDPD Y10, Y3, Y1; \
	VANDPD Y10, Y7, Y5; \
	VANDPD Y10, Y8, Y6; \
	VSUBPD Y5, Y0, Y0; \
	VSUBPD Y6, Y1, Y1

// An update visits the block of the rival, and then that of the label if it is another.
#define LABEL_BLOCK(again) \
	MOVB   $1, trainer_moved(T); \
	MOVQ   LABEL, AX; \
	ANDQ   $-64, AX; \
	CMPQ   AX, BLOCK; \
	JEQ    next; \
	MOVQ   AX, BLOCK; \
	MARK(LABEL, Y2, Y3); \
	VXORPD Y7, Y7, Y7; \
	VXORPD Y8, Y8, Y8; \
	JMP    again

// EXP is quickExp, in place.
#define EXP(x) \
	VCMPPD      $13, minScore<>(SB), x, Y3; \
	VMOVUPD     rounder<>(SB), Y4; \
	VFMADD231PD log2e<>(SB), x, Y4; \
	VSUBPD      rounder<>(SB), Y4, Y5; \
	VFMADD231PD minusLn2<>(SB), Y5, x; \
	VMULPD      x, x, Y5; \
	VMOVUPD     half<>(SB), Y6; \
	VFMADD231PD taylor3<>(SB), x, Y6; \
	VMOVUPD     taylor4<>(SB), Y7; \
	VFMADD231PD taylor5<>(SB), x, Y7; \
	VMOVUPD     taylor6<>(SB), Y8; \
	VFMADD231PD taylor7<>(SB), x, Y8; \
	VADDPD      ONES, x, x; \
	VFMADD231PD Y6, Y5, x; \
	VFMADD231PD Y8, Y5, Y7; \
	VMULPD      Y5, Y5, Y5; \
	VFMADD231PD Y7, Y5, x; \
	VPSLLQ      $52, Y4, Y4; \
	VPADDQ      Y4, x, x; \
	VANDPD      Y3, x, x

// func visitAVX2(t *trainer, rows []row)
TEXT ·visitAVX2(SB), NOSPLIT, $0-32
	MOVQ    t+0(FP), T
	MOVQ    rows_base+8(FP), ROW
	MOVQ    rows_len+16(FP), END
	IMULQ   $row__size, END
	ADDQ    ROW, END
	MOVQ    trainer_stride(T), WIDTH
	SHLQ    $3, WIDTH
	VMOVSD  trainer_seen(T), SEEN
	VMOVUPD one<>(SB), ONES
	VXORPD  ZEROS, ZEROS, ZEROS

row:
	MOVL   row_from(ROW), ENTRIES
	MOVL   row_to(ROW), AX
	SUBQ   AX, ENTRIES
	MOVQ   trainer_places(T), PLACES
	LEAQ   (PLACES)(AX*4), PLACES
	MOVQ   trainer_values(T), VALUES
	LEAQ   (VALUES)(AX*8), VALUES
	MOVL   row_label(ROW), LABEL
	SHLQ   $3, LABEL
	VADDSD X14, SEEN, SEEN

	// Blocks are scored from the last, so that the first stays in Y0 and Y1. Y9 is the top score,
	// and Y10 that of the blocks before.
	VMOVUPD minusInfinity<>(SB), Y10
	LEAQ    -64(WIDTH), BLOCK

score:
	AT_BLOCK(trainer_mask, DX)
	VMOVUPD   (DX), Y0
	VMOVUPD   32(DX), Y1
	AT_BLOCK(trainer_weights, BASE)
	EACH_ENTRY(SCORE_ENTRY, scoreEntry, scored)
	MOVQ      trainer_scores(T), R15
	VMOVUPD   Y0, (R15)(BLOCK*1)
	VMOVUPD   Y1, 32(R15)(BLOCK*1)
	CMPQ      trainer_update(T), $const_logistic
	JEQ       top
	MARK(LABEL, Y2, Y3)
	VBLENDVPD Y2, minusInfinity<>(SB), Y0, Y0
	VBLENDVPD Y3, minusInfinity<>(SB), Y1, Y1

top:
	VMAXPD  Y0, Y1, Y9
	CMPQ    WIDTH, $64
	JEQ     across
	VMAXPD  Y10, Y9, Y9
	VMOVUPD Y9, Y10
	TESTQ   BLOCK, BLOCK
	JZ      across
	SUBQ    $64, BLOCK
	JMP     score

across:
	ACROSS(VMAXPD, Y9)
	CMPQ trainer_update(T), $const_logistic
	JEQ  descend

	// Y11 is the label's score and Y10 the loss.
	VBROADCASTSD (R15)(LABEL*1), Y11
	VSUBPD       Y11, ONES, Y10
	VADDPD       Y9, Y10, Y10
	CMPQ         trainer_update(T), $const_confidenceWeighted
	JEQ          rival
	VUCOMISD     X15, X10
	JLS          next

rival:
	VCMPPD    $0, Y9, Y0, Y7
	VCMPPD    $0, Y9, Y1, Y8
	VMOVMSKPD Y7, AX
	VMOVMSKPD Y8, DX
	SHLL      $4, DX
	ORL       DX, AX
	JNZ       found
	ADDQ      $64, BLOCK
	CMPQ      BLOCK, WIDTH
	JEQ       next // only after an overflow
	MARK(LABEL, Y2, Y3)
	VMOVUPD   (R15)(BLOCK*1), Y0
	VMOVUPD   32(R15)(BLOCK*1), Y1
	VBLENDVPD Y2, minusInfinity<>(SB), Y0, Y0
	VBLENDVPD Y3, minusInfinity<>(SB), Y1, Y1
	JMP       rival

	// Unless classes tie, the comparison has marked the rival already.
found:
	TZCNTL AX, DX
	LEAQ   (BLOCK)(DX*8), RIVAL
	LEAL   -1(AX), DX
	TESTL  AX, DX
	JZ     marked
	MARK(RIVAL, Y7, Y8)

marked:
	CMPQ trainer_update(T), $const_averagedHinge
	JEQ  hinge
	JGT  variance

	VBROADCASTSD row_gain(ROW), Y5
	VBROADCASTSD row_limit(ROW), Y6
	VMULPD       Y5, Y10, Y10
	VMINPD       Y6, Y10, Y10

separate:
	DIRECTION
	AT_BLOCK(trainer_weights, BASE)
	EACH_ENTRY(STEP_ENTRY, separateEntry, separated)
	LABEL_BLOCK(separate)

hinge:
	VSQRTSD      SEEN, SEEN, X5
	VMOVSD       row_gain(ROW), X10
	VDIVSD       X5, X10, X10
	VBROADCASTSD X10, Y10
	VDIVSD       trainer_planned(T), SEEN, X11
	VSUBSD       X11, X14, X11
	VBROADCASTSD X11, Y11

average:
	DIRECTION
	VMULPD Y11, Y0, Y2
	VMULPD Y11, Y1, Y3
	AT_BLOCK(trainer_weights, BASE)
	AT_BLOCK(trainer_auxiliary, R15)
	EACH_ENTRY(AVERAGE_ENTRY, averageEntry, averaged)
	LABEL_BLOCK(average)

	// X0 is v and X1 is n. AROW and the confidence rules both leave α in X10 and β in X11.
variance:
	MOVQ   trainer_auxiliary(T), BASE
	LEAQ   (BASE)(RIVAL*1), R15
	ADDQ   LABEL, BASE
	VXORPD X0, X0, X0
	EACH_ENTRY(VARIANCE_ENTRY, varianceEntry, varied)
	VADDSD row_slack(ROW), X0, X1
	CMPQ   trainer_update(T), $const_confidenceWeighted
	JEQ    confidence
	VDIVSD X1, X14, X11
	VMULSD X11, X10, X10
	JMP    spread

confidence:
	VSUBSD   X9, X11, X11 // the margin
	VMOVSD   trainer_phi(T), X9
	VMULSD   X9, X9, X6
	VMULSD   X0, X6, X12  // needed
	VANDPD   magnitude<>(SB), X11, X4
	VMULSD   X11, X4, X4
	VUCOMISD X4, X12
	JLS      next
	CMPQ     row_slack(ROW), $0
	JEQ      alpha        // v/n is 1
	VDIVSD   X1, X0, X4
	VMULSD   X4, X6, X6   // h

alpha:
	VMULSD  half<>(SB), X11, X4
	VMULSD  X6, X4, X4    // half
	VADDSD  X14, X6, X6
	VMULSD  X6, X12, X12
	VMULSD  X4, X4, X5
	VADDSD  X5, X12, X12
	VSQRTSD X12, X12, X12 // root
	VMULSD  X6, X1, X1
	VMOVSD  row_gain(ROW), X5
	VDIVSD  X1, X5, X5
	VADDSD  X11, X4, X4
	VSUBSD  X4, X12, X10
	VMULSD  X5, X10, X10
	VMAXSD  X15, X10, X10
	VMINSD  row_limit(ROW), X10, X10

	VMULSD  X9, X0, X1
	VMULSD  X10, X1, X1 // a
	VMULSD  X1, X1, X6
	VMULSD  four<>(SB), X0, X0
	VADDSD  X0, X6, X6
	VSQRTSD X6, X6, X6
	VADDSD  X1, X6, X6
	VADDSD  X9, X9, X9
	VMULSD  X10, X9, X11
	VDIVSD  X6, X11, X11

spread:
	VBROADCASTSD X10, Y10
	VBROADCASTSD X11, Y11

narrow:
	DIRECTION
	VORPD  Y7, Y2, Y2
	VORPD  Y8, Y3, Y3
	VANDPD Y11, Y2, Y2
	VANDPD Y11, Y3, Y3
	AT_BLOCK(trainer_weights, BASE)
	AT_BLOCK(trainer_auxiliary, R15)
	EACH_ENTRY(NARROW_ENTRY, narrowEntry, narrowed)
	LABEL_BLOCK(narrow)

	// Y12 sums the powers, block by block from the first. The steps then go from the last.
descend:
	MOVB   $1, trainer_moved(T)
	VXORPD Y12, Y12, Y12
	VANDPD magnitude<>(SB), X9, X10

power:
	VUCOMISD maxUnshifted<>(SB), X10
	JLS      near
	VSUBPD   Y9, Y0, Y0
	VSUBPD   Y9, Y1, Y1

near:
	EXP(Y0)
	EXP(Y1)
	VADDPD  Y0, Y1, Y2
	VADDPD  Y2, Y12, Y12
	LEAQ    64(BLOCK), AX
	CMPQ    AX, WIDTH
	JEQ     summed
	VMOVUPD Y0, (R15)(BLOCK*1)
	VMOVUPD Y1, 32(R15)(BLOCK*1)
	MOVQ    AX, BLOCK
	VMOVUPD (R15)(BLOCK*1), Y0
	VMOVUPD 32(R15)(BLOCK*1), Y1
	JMP     power

summed:
	ACROSS(VADDPD, Y12)
	VBROADCASTSD row_gain(ROW), Y10
	VDIVPD       Y12, Y10, Y12

gradient:
	MARK(LABEL, Y2, Y3)
	VANDPD       Y10, Y2, Y2
	VANDPD       Y10, Y3, Y3
	VFNMADD213PD Y2, Y12, Y0
	VFNMADD213PD Y3, Y12, Y1
	AT_BLOCK(trainer_weights, BASE)
	EACH_ENTRY(STEP_ENTRY, gradientEntry, descended)
	SUBQ         $64, BLOCK
	JLT          next
	VMOVUPD      (R15)(BLOCK*1), Y0
	VMOVUPD      32(R15)(BLOCK*1), Y1
	JMP          gradient

next:
	ADDQ   $row__size, ROW
	CMPQ   ROW, END
	JNE    row
	VMOVSD SEEN, trainer_seen(T)
	VZEROUPPER
	RET
