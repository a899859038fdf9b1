package main

import (
	"context"
	"encoding/json"

	"github.com/tandem-fs/tandem/learner"
)

// nearestCentroid makes a class's probability proportional to 1 / (softness + d²),
// where d is the distance from the row to the mean of the class's rows.
type nearestCentroid struct {
	Softness float64 `json:"softness"`
}

type centroids struct {
	Softness float64
	// Means is nil for a class without rows.
	Means [][]float64
}

func (l nearestCentroid) Fit(_ context.Context, p learner.Problem) (learner.Model, error) {
	m := centroids{l.Softness, make([][]float64, p.Classes)}
	counts := p.ClassCounts()
	for row, class := range p.Labels {
		if m.Means[class] == nil {
			m.Means[class] = make([]float64, p.X.Features())
		}
		features, values := p.X.Row(row)
		for i, feature := range features {
			m.Means[class][feature] += values[i] * p.Weight(row) / counts[class]
		}
	}
	return m, nil
}

func (nearestCentroid) Load(data []byte) (learner.Model, error) {
	var m centroids
	err := json.Unmarshal(data, &m)
	return m, err
}

func (m centroids) MarshalBinary() ([]byte, error) { return json.Marshal(m) }

func (m centroids) Probabilities(dst []float64, x *learner.Matrix) error {
	clear(dst)
	for row := range x.Rows() {
		features, values := x.Row(row)
		shares := dst[row*len(m.Means):][:len(m.Means)]
		total := 0.0
		for class, mean := range m.Means {
			if mean != nil {
				shares[class] = 1 / (m.Softness + squaredDistance(mean, features, values))
				total += shares[class]
			}
		}
		for class := range shares {
			shares[class] /= total
		}
	}
	return nil
}

func squaredDistance(mean []float64, features []int32, values []float64) (sum float64) {
	for feature, difference := range mean {
		if len(features) > 0 && int(features[0]) == feature {
			difference -= values[0]
			features, values = features[1:], values[1:]
		}
		sum += float64(difference * difference) // the conversion keeps arm64 from rounding differently
	}
	return sum
}
