package stats

import (
	"cmp"
	"math"
	"slices"
)

// Paired returns the two-sided p-value of Student's paired t-test that two estimates from one Sample differ.
func Paired(a, b Estimate) float64 {
	differences := make(Influence, len(a.Influence))
	for block := range differences {
		differences[block] = a.Influence[block] - b.Influence[block]
	}
	return tTest(a.Value-b.Value, differences)
}

// tTest returns the two-sided p-value of a figure being 0.
func tTest(value float64, influence Influence) float64 {
	if value == 0 {
		return 1
	}
	blocks := len(influence)
	variance := dot(influence, influence) / float64(blocks*(blocks-1))
	// A few blocks with equal differences have no variance, and would give any t. So p is at least
	// that of a sign test in which all blocks agree.
	signTest := math.Ldexp(2, -blocks)
	return max(studentTails(value/math.Sqrt(variance), blocks-1), signTest)
}

// Holm adjusts p-values for their number. Rejecting those at or below a level errs, even once, at most that often.
func Holm(p []float64) []float64 {
	order := make([]int, len(p))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Compare(p[i], p[j]) })
	adjusted := make([]float64, len(p))
	highest := 0.0
	for rank, i := range order {
		highest = max(highest, min(float64(len(p)-rank)*p[i], 1))
		adjusted[i] = highest
	}
	return adjusted
}
