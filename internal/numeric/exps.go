package numeric

// Exps replaces each x by Exp(x).
func Exps(x []float64) {
	done := 0
	if AVX2 && len(x) >= 8 {
		done = len(x) &^ 7
		expsAVX2(x[:done])
	}
	for i := done; i < len(x); i++ {
		x[i] = Exp(x[i])
	}
}
