package gaussian

import (
	"errors"
	"math"

	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/learner"
)

type model struct {
	// means and spreads run feature by feature, and within a feature class by class.
	// A spread is 1/(2σ²) once the fit is done.
	means, spreads []float64
	// offsets is the part of a score that no row changes, and empty the rest for an empty row.
	offsets, empty []float64

	// sizes is each class's weight, and covered the part of it that has a feature. Only the fit uses them.
	sizes, covered []float64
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
		for class, empty := range m.empty {
			if math.Abs(empty) < safeScore {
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
	score := m.empty[class]
	for entry, feature := range indices {
		i, x := int(feature)*len(m.offsets)+class, values[entry]
		score -= float64(m.spreads[i] * x * (x - m.means[i] - m.means[i]))
	}
	return score
}

// denseScore is the plain twin of sparseScore.
func (m *model) denseScore(class int, indices []int32, values []float64) (score float64) {
	for feature, i := int32(0), class; i < len(m.means); feature, i = feature+1, i+len(m.offsets) {
		gap := m.means[i]
		if len(indices) > 0 && indices[0] == feature {
			gap -= values[0]
			indices, values = indices[1:], values[1:]
		}
		score -= float64(m.spreads[i] * gap * gap)
	}
	return score
}

// Recycle implements learner.Recycler.
func (m *model) Recycle() { models.Put(m) }

// MarshalBinary implements learner.Model.
func (m *model) MarshalBinary() ([]byte, error) {
	return numeric.Pack(m.means, m.spreads, m.offsets, m.empty), nil
}

// Load implements learner.Learner.
func (Learner) Load(data []byte) (learner.Model, error) {
	m := new(model)
	if err := numeric.Unpack(data, &m.means, &m.spreads, &m.offsets, &m.empty); err != nil {
		return nil, err
	}
	if len(m.offsets) == 0 || len(m.means) != len(m.spreads) || len(m.offsets) != len(m.empty) {
		return nil, numeric.ErrDamagedWeights
	}
	return m, nil
}
