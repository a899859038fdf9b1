package scatter

import (
	"errors"
	"math"
	"slices"

	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/internal/numeric/dense"
	"github.com/tandem-fs/tandem/learner"
)

// A Model scores class k as Intercepts[k] + Weights[k]·x, and its probabilities are the softmax of the scores.
// In regression the one score is the prediction. It implements learner.Model and learner.Converger.
type Model struct {
	Regression bool
	// Intercepts is −∞ for a class that had no training row.
	Intercepts []float64
	Weights    [][]float64

	outOfPasses bool
	memory      dense.Buffer
}

// Reset makes every weight 0, and the intercept of every class that has some weight.
func (m *Model) Reset(classWeights []float64, features int) {
	m.Weights = m.memory.Vectors(len(classWeights), features)
	m.Intercepts = numeric.Zeros(m.Intercepts, len(classWeights))
	for class, weight := range classWeights {
		if weight == 0 {
			m.Intercepts[class] = math.Inf(-1)
		}
	}
}

// Probabilities implements learner.Model.
func (m *Model) Probabilities(dst []float64, x *learner.Matrix) error {
	rows, classes := x.Rows(), len(m.Intercepts)
	if x.Features() != len(m.Weights[0]) || rows*classes != len(dst) {
		return errors.New("the model was trained on other features or classes")
	}
	planes := make([]float64, len(dst))
	for class, weights := range m.Weights {
		for row := range rows {
			indices, values := x.Row(row)
			planes[class*rows+row] = (&vector{rows: indices, values: values}).dot(weights)
		}
	}
	m.finish(planes)
	interleave(dst, planes, classes)
	return nil
}

// finish turns planes of Weights·x into predictions, and reports whether those are finite.
func (m *Model) finish(planes []float64) (finite bool) {
	if !m.Regression {
		return numeric.Softmax(planes, m.Intercepts)
	}
	dense.Affine(planes, 1, planes, m.Intercepts[0])
	return math.Abs(dense.Total(planes)) <= math.MaxFloat64
}

// interleave writes planes row after row.
func interleave(dst, planes []float64, classes int) {
	rows := len(planes) / classes
	for class := range classes {
		for row, value := range planes[class*rows:][:rows] {
			dst[row*classes+class] = value
		}
	}
}

// Converged implements learner.Converger.
func (m *Model) Converged() bool { return !m.outOfPasses }

// The links between scores and predictions, as they are stored.
const softmax, identity = 0, 1

// MarshalBinary implements learner.Model.
func (m *Model) MarshalBinary() ([]byte, error) {
	link := []float64{softmax}
	if m.Regression {
		link[0] = identity
	}
	return numeric.Pack(link, m.Intercepts, slices.Concat(m.Weights...)), nil
}

// Load restores a model from the bytes of its MarshalBinary.
func Load(data []byte) (learner.Model, error) {
	var link, intercepts, weights []float64
	if err := numeric.Unpack(data, &link, &intercepts, &weights); err != nil {
		return nil, err
	}
	classes := len(intercepts)
	if len(link) != 1 || classes == 0 || len(weights) == 0 || len(weights)%classes != 0 {
		return nil, numeric.ErrDamagedWeights
	}
	m := &Model{Regression: link[0] == identity && classes == 1, Intercepts: intercepts}
	if !m.Regression && link[0] != softmax {
		return nil, numeric.ErrDamagedWeights
	}
	m.Weights = slices.Collect(slices.Chunk(weights, len(weights)/classes))
	return m, nil
}
