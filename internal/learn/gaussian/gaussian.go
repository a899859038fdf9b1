// Package gaussian is naive Bayes with a normal density for each class and feature (John and
// Langley, "Estimating Continuous Distributions in Bayesian Classifiers", 1995).
//
// With the weighted means μ and variances σ² that maximise the likelihood, p = softmax(s) for
//
//	s_k = ln π_k − ½·Σ_j (ln σ²_kj + (x_j − μ_kj)²/σ²_kj)
//
// Every variance is raised by the smoothing times the largest variance of any feature.
// A row is scored as an empty row plus a correction for each value, so sparse rows stay cheap.
package gaussian

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync"

	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/learner"
)

// leastVariance keeps densities finite when no feature varies.
const leastVariance = 1e-100

var errTooLarge = errors.New("a feature's variance overflowed: give the learner a scale other than none")

// A Learner implements learner.Learner.
type Learner struct {
	Smoothing float64
}

var models = sync.Pool{New: func() any { return new(model) }}

// Fit implements learner.Learner.
func (l Learner) Fit(_ context.Context, p learner.Problem) (learner.Model, error) {
	m := models.Get().(*model)
	total := m.measure(p)
	floor := max(l.Smoothing*m.widestVariance(total), leastVariance)
	if !(floor <= math.MaxFloat64) {
		return nil, errTooLarge
	}
	m.offsets = numeric.Resize(m.offsets, p.Classes)
	m.empty = numeric.Zeros(m.empty, p.Classes)
	for class, size := range m.sizes {
		// Most words never occur in a class, so most variances are the floor.
		logs, floored := 0.0, 0.0
		for i := class; i < len(m.means); i += p.Classes {
			variance := m.spreads[i]
			if variance == 0 {
				floored++
			} else {
				logs += numeric.Log(variance + floor)
			}
			m.spreads[i] = 0.5 / (variance + floor)
			m.empty[class] -= float64(m.spreads[i] * (m.means[i] * m.means[i]))
		}
		m.offsets[class] = numeric.Log(size/total) - float64(0.5*(logs+float64(floored*numeric.Log(floor))))
	}
	return m, nil
}

// measure sets the classes' sizes, their means, and in spreads their variances. It returns the total weight.
func (m *model) measure(p learner.Problem) (total float64) {
	cells := p.X.Features() * p.Classes
	m.sizes = numeric.Zeros(m.sizes, p.Classes)
	m.covered = numeric.Zeros(m.covered, cells)
	m.means = numeric.Zeros(m.means, cells)
	m.spreads = numeric.Zeros(m.spreads, cells)
	for row, label := range p.Labels {
		weight := p.Weight(row)
		m.sizes[label] += weight
		total += weight
		// West's update (1979) of the mean and the squared deviations of the stored values.
		indices, values := p.X.Row(row)
		for entry, feature := range indices {
			i := int(feature)*p.Classes + int(label)
			m.covered[i] += weight
			deviation := values[entry] - m.means[i]
			m.means[i] += float64(deviation * (weight / m.covered[i]))
			m.spreads[i] += float64(weight * deviation * (values[entry] - m.means[i]))
		}
	}
	for i, covered := range m.covered {
		if covered > 0 {
			// The rest of the class is zeros.
			size, mean := m.sizes[i%p.Classes], m.means[i]
			share := covered / size
			m.means[i] = mean * share
			m.spreads[i] = m.spreads[i]/size + float64(mean*mean*share*(1-share))
		}
	}
	return total
}

// widestVariance returns the largest variance of any feature over all rows.
func (m *model) widestVariance(total float64) (widest float64) {
	at := 0
	for means := range slices.Chunk(m.means, len(m.sizes)) {
		var mean, variance float64
		for class, size := range m.sizes {
			mean += float64(size * means[class])
		}
		mean /= total
		for class, size := range m.sizes {
			gap := means[class] - mean
			variance += float64(size * (m.spreads[at+class] + float64(gap*gap)))
		}
		widest = max(widest, variance/total)
		at += len(means)
	}
	return widest
}
