#define SPLAT(name, value) \
	DATA name<>+0(SB)/8, $(value); \
	DATA name<>+8(SB)/8, $(value); \
	DATA name<>+16(SB)/8, $(value); \
	DATA name<>+24(SB)/8, $(value); \
	GLOBL name<>(SB), RODATA|NOPTR, $32

// The fields of a condensed.Lines.
#define Lines_Offsets 0
#define Lines_Indices 24
#define Lines_Values 48
