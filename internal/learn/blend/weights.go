package blend

import (
	"slices"

	"github.com/tandem-fs/tandem/internal/numeric"
)

const (
	// The weights that are tried are multiples of one in gridSteps.
	gridSteps = 20
	// trust tempers the likelihood, since the held-out predictions share their training rows and were tuned on them.
	trust = 0.5
	// A member with less than leastWeight is not worth its fit.
	leastWeight = 0.02
)

// weigh returns the members' weights: the mean of all weights on a grid, each counted by the likelihood of the
// held-out rows under it. With few rows the likelihood is flat and the weights are near equal. With many,
// or where one member is far worse, they are near those of the least loss. A nil candidate gets 0.
func weigh(v *validation, candidates [members]*candidate) (weights [members]float64) {
	var outcomes [members][]float64
	for i, c := range candidates {
		outcomes[i] = make([]float64, len(v.rows))
		if c != nil {
			outcomes[i] = v.outcomes(c.heldOut)
		}
	}
	points := grid(candidates[kernelMember] != nil)
	losses, mixed := make([]float64, len(points)), make([]float64, len(v.rows))
	for at, point := range points {
		var terms [members]numeric.Scaled
		for i, weight := range point {
			terms[i] = numeric.Scaled{X: outcomes[i], Weight: weight}
		}
		numeric.Sum(mixed, terms[:])
		losses[at] = v.lossOf(mixed)
		if v.sample.Targets != nil { // the log loss of normal errors, but for a constant
			losses[at] = numeric.Log(max(losses[at], 1e-100)) / 2
		}
	}
	least, rows := slices.Min(losses), v.effectiveRows()
	for at, point := range points {
		likelihood := numeric.Exp(trust * rows * (least - losses[at]))
		for i, weight := range point {
			weights[i] += float64(likelihood * weight)
		}
	}
	return shares(shares(weights, 0), leastWeight)
}

func grid(withKernel bool) (points [][members]float64) {
	for kernel := 0.0; kernel == 0 || withKernel && kernel <= gridSteps; kernel++ {
		for trees := 0.0; kernel+trees <= gridSteps; trees++ {
			points = append(points, [members]float64{
				linearMember: (gridSteps - kernel - trees) / gridSteps,
				kernelMember: kernel / gridSteps,
				treesMember:  trees / gridSteps,
			})
		}
	}
	return points
}

// shares drops the weights below some size, and scales the others to a sum of 1.
func shares(weights [members]float64, least float64) [members]float64 {
	total := 0.0
	for i, weight := range weights {
		if weight < least {
			weights[i] = 0
		}
		total += weights[i]
	}
	for i := range weights {
		weights[i] /= total
	}
	return weights
}

// effectiveRows returns how many rows of equal weight would tell as much as the sample (Kish 1965).
func (v *validation) effectiveRows() float64 {
	var sum, squares float64
	for row := range v.rows {
		weight := v.sample.Weight(row)
		sum += weight
		squares += float64(weight * weight)
	}
	return sum * sum / squares
}
