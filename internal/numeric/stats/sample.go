package stats

import (
	"math"
	"slices"

	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/internal/numeric/metric"
)

// maxBlocks bounds the cost of resampling, and what a run must store to be compared.
const maxBlocks = 1000

// A Sample sorts test rows into blocks that are independent of each other. A block is one unit or,
// past maxBlocks, several units chosen at random.
type Sample struct {
	// Units counts the distinct units.
	Units           int
	blocks          int
	unitOf, blockOf []int32
	seed            uint64
	overlap         float64
}

// NewSample takes each row's unit, and the Overlap of the trials. It returns nil for fewer than two units.
func NewSample(units []int32, overlap float64, seed uint64) *Sample {
	s := &Sample{seed: seed, overlap: overlap}
	s.unitOf, s.Units = Renumbered(units)
	if s.Units < 2 {
		return nil
	}
	s.blocks = min(s.Units, maxBlocks)
	s.blockOf = slices.Clone(s.unitOf)
	if s.Units > maxBlocks {
		order := numeric.NewStream(seed, blockStream).Permutation(s.Units)
		for row, unit := range s.unitOf {
			s.blockOf[row] = int32(order[unit] % maxBlocks)
		}
	}
	return s
}

// Renumbered returns each row's unit as counted from 0, and how many units there are.
func Renumbered(units []int32) (unitOf []int32, count int) {
	unitOf = make([]int32, len(units))
	numbers := map[int32]int32{}
	for row, unit := range units {
		if _, seen := numbers[unit]; !seen {
			numbers[unit] = int32(len(numbers))
		}
		unitOf[row] = numbers[unit]
	}
	return unitOf, len(numbers)
}

// inflation is the factor by which the overlap widens a standard error.
func (s *Sample) inflation() float64 { return math.Sqrt(1 + s.overlap) }

// The streams of a Sample's random numbers, far from those that cut the splits.
const (
	blockStream = 1<<63 + iota
	resampleStream
)

// Overlap returns the share by which pooling trials adds to the variance of a test figure.
//
// If row i trains the model that scores row j, and in another trial j trains the one that scores i,
// their likeness counts twice, and the rows' own spread shows it once. With w counting the trials in
// which i trains for j, the addition is at most E[wᵢⱼwⱼᵢ] / E[wᵢⱼ²]. That is 1 for test folds, and for
// repeats that each hold out a fraction f it is x/(1+x), where x = (repeats-1)·f·(1-f).
func Overlap(folds, repeats int, fraction float64) float64 {
	if folds > 1 {
		return 1
	}
	x := float64(float64(max(repeats-1, 0)) * fraction * (1 - fraction))
	return x / (1 + x)
}

// An Influence says how far each block of a Sample moves a figure. It holds the jackknife's pseudo-values
// less their mean, so that the figure varies as a mean of them would. For a mean over rows, with one row
// to a block, these are the rows' own deviations.
type Influence []float64

// Influence returns the influence of each block on a metric of some predictions, which list the sample's rows.
func (s *Sample) Influence(m metric.Metric, p *metric.Predictions) Influence {
	without := m.WithoutEach(p, metric.Blocks{Count: s.blocks, Of: s.blockOf})
	if slices.Min(without) == slices.Max(without) {
		return make(Influence, s.blocks)
	}
	influences := centred(without)
	for block := range influences {
		influences[block] *= float64(1-s.blocks) * s.inflation()
	}
	return influences
}
