package stats

import (
	"math"
	"math/bits"
	"slices"

	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/internal/numeric/metric"
)

const (
	// Of 1,024 sorted resamples, the 26th from either end leaves about Level/2 beyond it.
	resamples, tailRank = 1024, 26
	// normalQuantile is studentQuantile with infinite degrees of freedom.
	normalQuantile = 1.959963984540054
)

// An Interval is a 95% confidence interval.
type Interval struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// An Estimate is a metric's value, and the influence on it of each block of a Sample.
type Estimate struct {
	Metric    string    `json:"metric"`
	Value     float64   `json:"value"`
	Influence Influence `json:"influence"`
}

// Intervals returns a percentile bootstrap interval for each estimate. All see the same resamples of the blocks.
// Percentiles alone are too narrow for few blocks, so they are widened as Student's interval is against the normal one.
func (s *Sample) Intervals(estimates []Estimate) []Interval {
	shifts := s.resample(estimates)
	n := float64(s.blocks)
	scale := studentQuantile(s.blocks-1) / normalQuantile / math.Sqrt(n*(n-1))
	intervals := make([]Interval, len(estimates))
	for i, e := range estimates {
		slices.Sort(shifts[i][:])
		low := e.Value + float64(scale*shifts[i][tailRank-1])
		high := e.Value + float64(scale*shifts[i][resamples-tailRank])
		intervals[i] = s.clamp(e, low, high)
	}
	return intervals
}

// resample returns, for each estimate and resample, the sum of the influences of the blocks drawn.
func (s *Sample) resample(estimates []Estimate) [][resamples]float64 {
	const batch = 32
	drawn := make([][batch]float64, s.blocks)
	terms := make([]numeric.Scaled, s.blocks)
	source := numeric.NewStream(s.seed, resampleStream)
	sums := make([][resamples]float64, len(estimates))
	for first := 0; first < resamples; first += batch {
		clear(drawn)
		for range s.blocks {
			for i := 0; i < batch; i += 4 {
				// A draw takes ten bits at most, so one word serves four.
				a, word := bits.Mul64(source.Uint64(), uint64(s.blocks))
				b, word := bits.Mul64(word, uint64(s.blocks))
				c, word := bits.Mul64(word, uint64(s.blocks))
				d, _ := bits.Mul64(word, uint64(s.blocks))
				drawn[a][i]++
				drawn[b][i+1]++
				drawn[c][i+2]++
				drawn[d][i+3]++
			}
		}
		for i, e := range estimates {
			for block, influence := range e.Influence {
				terms[block] = numeric.Scaled{X: drawn[block][:], Weight: influence}
			}
			numeric.Sum(sums[i][first:first+batch], terms)
		}
	}
	return sums
}

// clamp keeps an interval within its metric's range. A figure at an end of that range is the same in every
// resample, so it takes the bound of Clopper and Pearson on the share of units that could differ without
// one being drawn.
func (s *Sample) clamp(e Estimate, low, high float64) Interval {
	minShare := numeric.Exp(numeric.Log(Level/2) / float64(s.Units))
	m := metric.Named(e.Metric)
	bounded := m.Target == metric.Classes && !math.IsInf(m.High, 0)
	width := m.High - m.Low
	switch {
	case bounded && e.Value == m.High:
		return Interval{m.Low + float64(width*minShare), m.High}
	case bounded && e.Value == m.Low:
		return Interval{m.Low, m.High - float64(width*minShare)}
	}
	return Interval{max(low, m.Least()), min(high, m.High)}
}
