package numeric

import "math"

// Ascending returns the rows in order of value, and equal ones in their own order. It is a radix sort.
func Ascending(values []float64) []int32 {
	keys := make([]uint64, len(values))
	for row, x := range values {
		pattern := math.Float64bits(x + 0) // −0 is 0
		keys[row] = pattern ^ (uint64(int64(pattern)>>63) | 1<<63)
	}
	rows, sorted := Sequence(nil, len(values)), make([]int32, len(values))
	for shift := 0; shift < 64; shift += 8 {
		var next [256]int32
		for _, key := range keys {
			next[byte(key>>shift)]++
		}
		first := int32(0)
		for digit, count := range &next {
			next[digit] = first
			first += count
		}
		for _, row := range rows {
			place := &next[byte(keys[row]>>shift)]
			sorted[*place] = row
			*place++
		}
		rows, sorted = sorted, rows
	}
	return rows
}
