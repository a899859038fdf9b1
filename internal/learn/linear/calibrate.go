package linear

import (
	"math"

	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/learner"
)

const (
	// labelSmoothing is the share of each label that is spread over all classes. Without it a model
	// that separates its training rows, as most do on text, would be certain of everything.
	labelSmoothing = 0.1
	// minInverseTemperature, in units of 1 over the largest gap between two scores of a row, keeps
	// the ranking of a model that is no better than chance.
	minInverseTemperature = 0.01
	calibrationSteps      = 20
	calibrationTolerance  = 0.02
)

// Calibrate sets the temperature to the one with the least log loss on a sample of the
// training rows, against smoothed labels (Platt 1999; Guo, Pleiss, Sun and Weinberger 2017).
// Probabilities then do not depend on the size of the weights, and weak models give flat ones.
func (m *Model) Calibrate(p learner.Problem) {
	b := batches.Get().(*batch)
	defer batches.Put(b)
	target, maxGap := b.sample(m, p)
	if !(maxGap > 0x1p-500 && maxGap < 0x1p500) {
		return
	}

	// The loss is convex. Newton's method finds where the expected score meets the target,
	// and bisection takes over from a step that leaves the bracket.
	low, high := minInverseTemperature/maxGap, math.Inf(1)
	m.inverseTemperature = low
	for range calibrationSteps {
		mean, variance := b.moments(m)
		if mean < target {
			low = m.inverseTemperature
		} else {
			high = m.inverseTemperature
		}
		next := m.inverseTemperature + (target-mean)/variance
		if !(next >= low && next < high) {
			next = min(float64((low+high)/2), 2*low)
		}
		converged := math.Abs(next-m.inverseTemperature) <= calibrationTolerance*next
		m.inverseTemperature = next
		if converged {
			return
		}
	}
}

// sample scores one row from each of up to batchRows equal ranges, and leaves in the
// planes each score less the row's best. It returns the weighted sum of the scores that the
// smoothed labels expect, and the widest gap.
func (b *batch) sample(m *Model, p learner.Problem) (target, maxGap float64) {
	all := int64(len(p.Labels))
	rows := int(min(batchRows, all))
	b.scores = numeric.Resize(b.scores, m.Stride)
	b.weights = numeric.Resize(b.weights, rows)
	b.planes = numeric.Zeros(b.planes, rows*m.Classes)
	random := numeric.Random(p.Seed)
	for i := range rows {
		from, to := int(int64(i)*all/int64(rows)), int(int64(i+1)*all/int64(rows))
		row := from + random.Below(to-from)
		m.Scores(b.scores, p.X, row)
		best := math.Inf(-1)
		for class, score := range b.scores[:m.Classes] {
			if m.present(class) {
				best = max(best, score)
			}
		}
		sum, present := 0.0, 0.0
		for class, score := range b.scores[:m.Classes] {
			if m.present(class) {
				b.planes[class*rows+i] = score - best
				sum += score - best
				present++
				maxGap = max(maxGap, best-score)
			}
		}
		b.weights[i] = p.Weight(row)
		expected := float64((1-labelSmoothing)*(b.scores[p.Labels[row]]-best)) + float64(labelSmoothing*sum/present)
		target += float64(b.weights[i] * expected)
	}
	return target, maxGap
}

// moments returns the weighted sums of the mean and the variance of each sampled row's
// score under the model's probabilities.
func (b *batch) moments(m *Model) (mean, variance float64) {
	b.probabilities = numeric.Resize(b.probabilities, len(b.planes))
	numeric.Sum(b.probabilities, []numeric.Scaled{{X: b.planes, Weight: m.inverseTemperature}})
	numeric.Softmax(b.probabilities, m.Mask[:m.Classes])
	for row, weight := range b.weights {
		var first, second float64
		for i := row; i < len(b.planes); i += len(b.weights) {
			term := float64(b.probabilities[i] * b.planes[i])
			first += term
			second += float64(term * b.planes[i])
		}
		mean += float64(weight * first)
		variance += float64(weight * (second - float64(first*first)))
	}
	return mean, variance
}
