package stats

import (
	"math"

	"github.com/tandem-fs/tandem/internal/numeric"
)

// studentTails returns the chance that Student's t with some degrees of freedom lies beyond ±t.
// That is the incomplete beta function I_x(ν/2, ½) at x = ν/(ν+t²).
func studentTails(t float64, degrees int) float64 {
	nu, square := float64(degrees), float64(t*t)
	if math.IsInf(square, 0) {
		return 0
	}
	a := float64(nu / 2)
	x := nu / (nu + square)
	rest := square / (nu + square)
	prefactor := numeric.Exp(float64(a*numeric.Log(x))) * math.Sqrt(rest) / betaOfHalves(degrees)
	if x < (a+1)/(a+2.5) {
		return prefactor / a / betaFraction(a, 0.5, x)
	}
	return 1 - 2*prefactor/betaFraction(0.5, a, rest)
}

// betaOfHalves returns B(ν/2, ½) by its recurrence, since math.Lgamma differs between processors.
func betaOfHalves(degrees int) float64 {
	beta, nu := math.Pi, 1
	if degrees%2 == 0 {
		beta, nu = 2, 2
	}
	for ; nu < degrees; nu += 2 {
		beta = beta * float64(nu) / float64(nu+1)
	}
	return beta
}

// betaFraction sums the continued fraction 1 + d₁/(1 + d₂/(1 + …)) of DLMF 8.17.22 from its far end.
// It converges quickly for x < (a+1)/(a+b+2).
func betaFraction(a, b, x float64) float64 {
	const depth = 100
	fraction := 1.0
	for step := depth; step >= 0; step-- {
		m := float64(step)
		middle := a + float64(2*step)
		fraction = 1 - (a+m)*(a+b+m)*x/(middle*(middle+1)*fraction)
		if step > 0 {
			fraction = 1 + m*(b-m)*x/((middle-1)*middle*fraction)
		}
	}
	return fraction
}

// studentQuantile returns the t beyond which, on either side, lies a share Level of the distribution.
func studentQuantile(degrees int) float64 {
	low, high := 1.0, 13.0
	for range 40 {
		if middle := float64((low + high) / 2); studentTails(middle, degrees) > Level {
			low = middle
		} else {
			high = middle
		}
	}
	return high
}
