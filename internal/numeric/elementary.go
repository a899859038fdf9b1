package numeric

import "math"

const (
	// ln 2 in two parts. The high one has enough trailing zeros to be multiplied exactly.
	ln2High = 0x1.62e42feep-1
	ln2Low  = math.Ln2 - ln2High

	expUnderflow = -746
	// Adding expRounder rounds a number to an integer k and leaves in the low bits the
	// exponent field of 2^(k+64). The 64 keeps that power normal when the result is not.
	expRounder = 0x1.8p52 + 1023 + 64
)

// Exp returns e^x for x ≤ 0, with a relative error below 1e-14, and NaN for NaN.
func Exp(x float64) float64 {
	if x < expUnderflow {
		return 0
	}
	rounded := math.FMA(x, math.Log2E, expRounder)
	k := rounded - expRounder
	r := math.FMA(k, -ln2Low, math.FMA(k, -ln2High, x))

	// The Taylor series of e^r, for |r| ≤ ln(2)/2.
	p := math.FMA(1.0/39916800, r, 1.0/3628800)
	p = math.FMA(p, r, 1.0/362880)
	p = math.FMA(p, r, 1.0/40320)
	p = math.FMA(p, r, 1.0/5040)
	p = math.FMA(p, r, 1.0/720)
	p = math.FMA(p, r, 1.0/120)
	p = math.FMA(p, r, 1.0/24)
	p = math.FMA(p, r, 1.0/6)
	p = math.FMA(p, r, 1.0/2)
	p = math.FMA(p, r, 1)
	p = math.FMA(p, r, 1)
	return float64(float64(p*math.Float64frombits(math.Float64bits(rounded)<<52)) * 0x1p-64)
}

// Log returns ln x with a relative error below 1e-15.
func Log(x float64) float64 {
	if !(x > 0 && x <= math.MaxFloat64) {
		return math.Log(x) // infinite or NaN, and so alike everywhere
	}
	fraction, exponent := math.Frexp(x)
	if fraction < math.Sqrt2/2 {
		fraction = 2 * fraction
		exponent--
	}

	// ln f = 2·atanh s = 2s·(1 + s²/3 + s⁴/5 + …), with |s| < 0.172.
	s := (fraction - 1) / (fraction + 1)
	square := s * s
	series := 0.0
	for _, coefficient := range atanhSeries {
		series = math.FMA(series, square, coefficient)
	}
	k := float64(exponent)
	return math.FMA(k, ln2High, math.FMA(k, ln2Low, float64(s*series)))
}

var atanhSeries = [...]float64{
	2.0 / 21, 2.0 / 19, 2.0 / 17, 2.0 / 15, 2.0 / 13, 2.0 / 11, 2.0 / 9, 2.0 / 7, 2.0 / 5, 2.0 / 3, 2,
}
