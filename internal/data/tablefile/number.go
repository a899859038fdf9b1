package tablefile

import (
	"bytes"
	"errors"
	"math"
	"strconv"
)

// parseCell reads a number, a boolean or a mark for a missing number, which gives NaN.
func parseCell(cell []byte) (float64, bool) {
	if number, ok := parseShortDecimal(cell, '.'); ok {
		return number, true
	}
	cell = bytes.TrimSpace(cell)
	switch string(cell) {
	case "", "?", ".", "NA", "na", "N/A", "n/a", "N.A.", "n.a.", "#N/A", "#NULL!", "<NA>",
		"NaN", "nan", "-nan", "null", "NULL", "Null", "None", `\N`:
		return math.NaN(), true
	case "true", "True", "TRUE":
		return 1, true
	case "false", "False", "FALSE":
		return 0, true
	}
	number, err := strconv.ParseFloat(string(cell), 64)
	if err != nil && !errors.Is(err, strconv.ErrRange) {
		return 0, false
	}
	// Go's own spellings, 0x1p4 and 1_000, are words in a table.
	return number, bytes.IndexByte(cell, '_') < 0 && (len(cell) < 3 || cell[1]|' ' != 'x' && cell[2]|' ' != 'x')
}

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// parseShortDecimal reads a decimal of at most 15 digits. Its digits and its power of ten are
// then exact in a float64, so one division rounds just as strconv.ParseFloat does.
func parseShortDecimal(cell []byte, mark byte) (float64, bool) {
	if len(cell) == 0 {
		return 0, false
	}
	minus := oneIf(cell[0] == '-')
	sign, cell := float64(1-2*minus), cell[minus:]
	if len(cell) == 0 || len(cell) >= len(powersOfTen) {
		return 0, false
	}
	digits, point := int64(0), -1
	for i, c := range cell {
		if c-'0' <= 9 {
			digits = 10*digits + int64(c-'0')
		} else if c == mark && point < 0 && len(cell) > 1 {
			point = i
		} else {
			return 0, false
		}
	}
	if point < 0 {
		return sign * float64(digits), true
	}
	return sign * float64(digits) / powersOfTen[len(cell)-1-point], true
}
