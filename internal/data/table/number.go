package table

import (
	"math"
	"strconv"
)

// AppendFloat writes a number as a label or id would be typed: 7, not 7.0 or 7e+00. NaN is empty.
func AppendFloat(dst []byte, x float64, bits int) []byte {
	switch size := math.Abs(x); {
	case math.IsNaN(x):
		return dst
	case x == 0:
		return append(dst, '0')
	case size < 1e-6 || size >= 1e21:
		return strconv.AppendFloat(dst, x, 'g', -1, bits)
	}
	return strconv.AppendFloat(dst, x, 'f', -1, bits)
}
