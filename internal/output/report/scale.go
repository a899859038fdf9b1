package report

import (
	"math"
	"slices"
	"strconv"
)

// A scale maps values to a place along an axis.
type scale struct {
	low, high float64
	// step is the distance between ticks: 1, 2 or 5 times a power of ten.
	step float64
}

// fit returns a scale with round ends that holds the values, in about so many steps.
func fit(values []float64, steps float64) scale {
	low, high := slices.Min(values), slices.Max(values)
	// Differences in the fourth decimal of a share must not fill a chart, nor their like in errors of any size.
	narrowest := 0.02
	if size := max(-low, high); size > 1 || size > 0 && size < narrowest {
		narrowest *= size
	}
	if high-low < narrowest {
		low = max(high-narrowest, min(low, 0))
		high = low + narrowest
	}
	const slack = 1e-9 // for values that lie on a tick but for rounding
	step := roundStep((high - low) / steps)
	return scale{math.Floor(low/step+slack) * step, math.Ceil(high/step-slack) * step, step}
}

func roundStep(least float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(least)))
	for _, factor := range []float64{1, 2, 5} {
		if factor*power >= least*0.999 {
			return factor * power
		}
	}
	return 10 * power
}

// percent says how far along the axis a value lies.
func (s scale) percent(x float64) float64 { return 100 * (x - s.low) / (s.high - s.low) }

func (s scale) ticks() (ticks []float64) {
	for i := math.Ceil(s.low/s.step - 1e-6); i*s.step <= s.high+s.step*1e-6; i++ {
		ticks = append(ticks, i*s.step+0) // the sum turns −0 into 0
	}
	return ticks
}

func (s scale) label(tick float64) string {
	if s.step >= 1e5 || s.step < 1e-5 { // more digits would not fit beside an axis
		return strconv.FormatFloat(tick, 'g', 4, 64)
	}
	return strconv.FormatFloat(tick, 'f', max(0, int(math.Ceil(-math.Log10(s.step)-1e-6))), 64)
}
