package numeric

import "math"

// Logs replaces each x by Log(max(x, least)). All are finite, and least is positive and not subnormal.
func Logs(x []float64, least float64) {
	done := 0
	if AVX2 && len(x) >= 4 {
		done = len(x) &^ 3
		logsAVX2(x[:done], least, &logConstants)
	}
	for i := done; i < len(x); i++ {
		x[i] = Log(max(x[i], least))
	}
}

// logConstants are those of Log, in the order in which the kernel reads them.
var logConstants = [...]float64{math.Float64frombits(1<<52 - 1), 0.5, 0x1p52, 1022, math.Sqrt2 / 2, 1, ln2Low, ln2High}
