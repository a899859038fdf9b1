package online

import (
	"math"
	"slices"
)

const (
	// The softmax subtracts the top score only beyond ±maxUnshifted, which saves waiting for it.
	maxUnshifted = 32
	// Below minScore, e^x counts as 0.
	minScore = -100
	// Adding rounder rounds a number to an integer k, and leaves k in the low bits.
	rounder = 0x1.8p52
)

// logisticStep takes a step down the gradient of the row's log loss.
func (t *trainer) logisticStep(row *row) {
	t.moved = true
	steps := t.scores[:t.classes]
	shift := slices.Max(steps)
	if math.Abs(shift) <= maxUnshifted {
		shift = 0
	}
	for class, score := range steps {
		steps[class] = quickExp(score - shift)
	}
	clear(t.scores[t.classes:])
	var sums [4]float64
	for block := 0; block < t.stride; block += blockLanes {
		for lane := range sums {
			sums[lane] += t.scores[block+lane] + t.scores[block+lane+4]
		}
	}
	scale := row.gain / ((sums[0] + sums[2]) + (sums[1] + sums[3]))
	own := math.FMA(-steps[row.label], scale, row.gain)
	for class, power := range steps {
		steps[class] = -power * scale
	}
	steps[row.label] = own
	for at, x := range t.entries(row) {
		weights := t.weights[at:][:len(steps)]
		for class, step := range steps {
			weights[class] = math.FMA(step, x, weights[class])
		}
	}
}

// quickExp returns e^x for x ≤ maxUnshifted, with a relative error below 1e-8. Each row waits for
// the one before it, so this has half the latency of numeric.Exp (Estrin's scheme, degree 7).
func quickExp(x float64) float64 {
	if !(x >= minScore) {
		return 0
	}
	rounded := math.FMA(x, math.Log2E, rounder)
	r := math.FMA(rounded-rounder, -math.Ln2, x)
	r2 := r * r
	low := math.FMA(math.FMA(r, 1.0/6, 1.0/2), r2, r+1)
	high := math.FMA(math.FMA(r, 1.0/5040, 1.0/720), r2, math.FMA(r, 1.0/120, 1.0/24))
	return math.Float64frombits(math.Float64bits(math.FMA(high, r2*r2, low)) + math.Float64bits(rounded)<<52)
}
