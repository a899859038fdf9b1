package gaussian

import (
	"errors"
	"math"

	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/learner"
)

type model struct {
	// means holds μ and halfPrecisions 1/(2σ²), feature by feature, and within a feature class by class.
	means, halfPrecisions []float64
	// offsets is the part of a score that no row changes, and emptyScores the rest for an empty row.
	offsets, emptyScores []float64

	// classWeights is each class's weight, and nonzeroWeights the part of it that has a feature.
	// Only the fit uses them.
	classWeights, nonzeroWeights []float64
}

// An empty row's score beyond ±safeScore would cancel against the corrections and leave noise.
const safeScore = 1e7

// Probabilities implements learner.Model.
func (m *model) Probabilities(dst []float64, x *learner.Matrix) error {
	classes := len(m.offsets)
	if x.Features()*classes != len(m.means) || x.Rows()*classes != len(dst) {
		return errors.New("the model was trained on other features or classes")
	}
	for row := range x.Rows() {
		indices, values := x.Row(row)
		scores := dst[row*classes : (row+1)*classes]
		for class, emptyScore := range m.emptyScores {
			if math.Abs(emptyScore) < safeScore {
				scores[class] = m.sparseScore(class, indices, values)
			} else {
				scores[class] = m.denseScore(class, indices, values)
			}
		}
		numeric.Softmax(scores, m.offsets)
	}
	return nil
}

func (m *model) sparseScore(class int, indices []int32, values []float64) float64 {
	score := m.emptyScores[class]
	for entry, feature := range indices {
		i := int(feature)*len(m.offsets) + class
		score -= correction(values[entry], m.means[i], m.halfPrecisions[i])
	}
	return score
}

// denseScore is the plain twin of sparseScore.
func (m *model) denseScore(class int, indices []int32, values []float64) (score float64) {
	classes := len(m.offsets)
	for feature := range len(m.means) / classes {
		i := feature*classes + class
		gap := m.means[i]
		if len(indices) > 0 && int(indices[0]) == feature {
			gap -= values[0]
			indices, values = indices[1:], values[1:]
		}
		score -= float64(m.halfPrecisions[i] * gap * gap)
	}
	return score
}

// Recycle implements learner.Recycler.
func (m *model) Recycle() { models.Put(m) }

// MarshalBinary implements learner.Model.
func (m *model) MarshalBinary() ([]byte, error) {
	return numeric.Pack(m.means, m.halfPrecisions, m.offsets, m.emptyScores), nil
}

// Load implements learner.Learner.
func (Learner) Load(data []byte) (learner.Model, error) {
	m := new(model)
	if err := numeric.Unpack(data, &m.means, &m.halfPrecisions, &m.offsets, &m.emptyScores); err != nil {
		return nil, err
	}
	if len(m.offsets) == 0 || len(m.means) != len(m.halfPrecisions) || len(m.offsets) != len(m.emptyScores) {
		return nil, numeric.ErrDamagedWeights
	}
	return m, nil
}
