package ridge

import (
	"math"

	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/internal/numeric/dense"
)

const (
	// The least inverse temperature keeps the ranking of a model that is no better than chance.
	minInverseTemperature, maxInverseTemperature = 0.01, 1e6
	// A larger guess might make every probability 0 or 1, where Newton's method is lost.
	maxGuess = 30

	calibrationSteps = 60
	// Newton's method squares its error, so a step this small leaves about 1e-8.
	calibrationTolerance = 1e-4
)

// A calibrator finds the temperature at which a softmax of some rows' scores has the least log loss.
// Each label is smoothed as if every class had one more row, so that rows which are all right leave some doubt.
type calibrator struct {
	// weights holds each row's weight, and targets its weight times its smoothed label, in planes.
	weights, targets []float64
	// mask is −∞ for a class without rows, and otherwise 0.
	mask []float64

	probabilities, expected []float64
}

// setRows takes the rows' labels and weights, which may be 0 or nil, and the weight of each class in training.
func (c *calibrator) setRows(labels []int32, weights, classWeights []float64) {
	c.weights = make([]float64, len(labels))
	rows := 0.0
	for row := range c.weights {
		c.weights[row] = 1
		if weights != nil {
			c.weights[row] = weights[row]
		}
		if c.weights[row] > 0 {
			rows++
		}
	}
	c.mask = make([]float64, len(classWeights))
	present := 0.0
	for class, weight := range classWeights {
		if weight == 0 {
			c.mask[class] = math.Inf(-1)
		} else {
			present++
		}
	}
	c.targets = make([]float64, len(labels)*len(classWeights))
	for class, offset := range c.mask {
		if offset == 0 {
			dense.Affine(c.targets[class*len(labels):][:len(labels)], 1/(rows+present), c.weights, 0)
		}
	}
	for row, label := range labels {
		c.targets[int(label)*len(labels)+row] *= rows + 1
	}
}

// inverseTemperature returns what to multiply the scores by. They lie in planes. The search starts from a guess.
//
// The loss is convex. Newton's method finds where the expected score meets the labels' score,
// and bisection takes over from a step that leaves the bracket.
func (c *calibrator) inverseTemperature(scores []float64, guess float64) float64 {
	target := dense.Dot(c.targets, scores)
	low, high := 0.0, float64(maxInverseTemperature)
	current := min(max(guess, minInverseTemperature), maxGuess)
	for range calibrationSteps {
		mean, variance := c.moments(scores, current)
		if mean == target {
			break
		}
		if mean < target {
			low = current
		} else {
			high = current
		}
		next := max(current+(target-mean)/variance, minInverseTemperature)
		if math.Abs(next-current) <= calibrationTolerance*current {
			return next
		}
		if !(next > low && next < high) {
			next = math.Sqrt(max(low, minInverseTemperature) * high)
		}
		current = next
	}
	return current
}

// moments returns the weighted sums of the mean and the variance of each row's score under its probabilities.
func (c *calibrator) moments(scores []float64, inverseTemperature float64) (mean, variance float64) {
	rows := len(c.weights)
	c.probabilities = numeric.Resize(c.probabilities, len(scores))
	c.expected = numeric.Zeros(c.expected, rows)
	dense.Affine(c.probabilities, inverseTemperature, scores, 0)
	numeric.Softmax(c.probabilities, c.mask)
	for class := range c.mask {
		terms, own := c.probabilities[class*rows:][:rows], scores[class*rows:][:rows]
		dense.Multiply(terms, terms, own)
		dense.AddScaled(c.expected, 1, terms)
		dense.Multiply(terms, terms, own)
		variance += dense.Dot(terms, c.weights)
	}
	mean = dense.Dot(c.expected, c.weights)
	dense.Multiply(c.expected, c.expected, c.expected)
	return mean, variance - dense.Dot(c.expected, c.weights)
}
