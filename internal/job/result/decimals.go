package result

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// ColumnFormat is FormatScore for the scores of one column of a table, which all get the decimals of the middle one.
// A tiny score is rounded to those too, since with an exponent it would look like the largest.
func ColumnFormat(scores []float64) func(float64) string {
	var sizes []float64
	for _, x := range scores {
		if x != 0 {
			sizes = append(sizes, math.Abs(x))
		}
	}
	slices.Sort(sizes)
	if sizes == nil || hasExponent(sizes[len(sizes)/2]) {
		return FormatScore
	}
	_, decimals, _ := strings.Cut(FormatScore(sizes[len(sizes)/2]), ".")
	return func(x float64) string {
		if math.Abs(x) > 1 && hasExponent(x) {
			return FormatScore(x)
		}
		text := strconv.FormatFloat(x, 'f', len(decimals), 64)
		if strings.Trim(text, "-0.") == "" {
			return strings.TrimPrefix(text, "-")
		}
		return text
	}
}

func hasExponent(x float64) bool { return strings.Contains(FormatScore(x), "e") }
