package nystrom

import (
	"errors"
	"math"
	"slices"

	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/internal/numeric/dense"
	"github.com/tandem-fs/tandem/learner"
)

// A link turns scores into predictions.
type link struct {
	// inverseTemperature is 0 in a regression.
	inverseTemperature float64
	// priors are 0 for the classes without rows.
	priors []float64
}

// apply writes, row after row, the predictions for scores that lie in planes. It overwrites the planes.
func (l link) apply(dst, planes []float64) {
	classes := len(l.priors)
	if l.inverseTemperature != 0 {
		mask := make([]float64, classes)
		for class, prior := range l.priors {
			if prior == 0 {
				mask[class] = math.Inf(-1)
			}
		}
		dense.Affine(planes, l.inverseTemperature, planes, 0)
		numeric.Softmax(planes, mask)
	}
	rows := len(planes) / classes
	for i := range dst {
		dst[i] = planes[i%classes*rows+i/classes]
	}
}

type model struct {
	landmarks landmarks
	gamma     float64
	link      link
	// weights has, for each class, the intercept and then each landmark's α.
	weights []float64
}

// Probabilities implements learner.Model.
func (m *model) Probabilities(dst []float64, x *learner.Matrix) error {
	rows, size := x.Rows(), 1+len(m.landmarks.norms)
	if x.Features() != len(m.landmarks.byFeature) || len(dst) != rows*len(m.link.priors) {
		return errors.New("the model was trained on other features or classes")
	}
	planes, kernel := make([]float64, len(dst)), make([]float64, size-1)
	for row := range rows {
		indices, values := x.Row(row)
		m.landmarks.distances(kernel, indices, values)
		gaussian(kernel, kernel, m.gamma)
		for class := range m.link.priors {
			weights := m.weights[class*size:]
			planes[class*rows+row] = weights[0] + dense.Dot(kernel, weights[1:])
		}
	}
	m.link.apply(dst, planes)
	return nil
}

// MarshalBinary implements learner.Model.
func (m *model) MarshalBinary() ([]byte, error) {
	head := []float64{m.gamma, m.link.inverseTemperature}
	return numeric.Pack(head, m.link.priors, m.weights, slices.Concat(m.landmarks.byFeature...)), nil
}

// Load restores a model from the bytes of its MarshalBinary.
func Load(data []byte) (learner.Model, error) {
	var head, priors, weights, points []float64
	if err := numeric.Unpack(data, &head, &priors, &weights, &points); err != nil {
		return nil, err
	}
	if len(head) != 2 || len(priors) == 0 || len(weights)%len(priors) != 0 {
		return nil, numeric.ErrDamagedWeights
	}
	count := len(weights)/len(priors) - 1
	if count < 1 || len(points) == 0 || len(points)%count != 0 {
		return nil, numeric.ErrDamagedWeights
	}
	marks := newLandmarks(slices.Collect(slices.Chunk(points, count)))
	return &model{landmarks: marks, gamma: head[0], link: link{head[1], priors}, weights: weights}, nil
}
