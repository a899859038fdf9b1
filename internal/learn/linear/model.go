// Package linear is the model that every linear learner trains: class k scores a row x as
// s_k = b_k + w_k·x, and a link turns the scores into probabilities.
package linear

import (
	"math"
	"sync"

	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/learner"
)

// A Link turns a row's scores into probabilities.
type Link int

const (
	// Softmax is p_k ∝ exp(s_k/τ), where the temperature τ is 1 until Calibrate sets it.
	Softmax Link = iota
	// Sigmoids is p_k ∝ 1/(1 + exp(−s_k)). For two classes, let s_0 = −s_1.
	Sigmoids
)

// Lanes is the number of classes in one vector register.
const Lanes = 4

// A Model implements learner.Model, learner.Recycler and learner.Converger.
type Model struct {
	Features, Classes int
	// Stride is Classes rounded up to a multiple of Lanes.
	Stride int
	// Weights holds feature j's weight for class k at j·Stride + k. The intercepts follow
	// as one more feature. Lanes without a class of the training rows may hold anything.
	Weights []float64
	// Mask has Stride lanes: 0 for a class with training rows, and −∞ for the others.
	Mask []float64
	Link Link
	// OutOfPasses is set by a solver that stopped short of its tolerance.
	OutOfPasses bool

	// inverseTemperature is 1/τ.
	inverseTemperature float64
}

var models = sync.Pool{New: func() any { return new(Model) }}

// New returns a model for the problem with every weight 0, in recycled memory if there is any.
func New(p learner.Problem) *Model { return NewPadded(p, Lanes) }

// NewPadded is New with a Stride that is a multiple of lanes, itself a multiple of Lanes.
func NewPadded(p learner.Problem, lanes int) *Model {
	m := allocate(p.X.Features(), p.Classes, lanes)
	for _, label := range p.Labels {
		m.Mask[label] = 0
	}
	return m
}

func allocate(features, classes, lanes int) *Model {
	m := models.Get().(*Model)
	stride := (classes + lanes - 1) / lanes * lanes
	*m = Model{
		Features: features, Classes: classes, Stride: stride, inverseTemperature: 1,
		Weights: numeric.Zeros(m.Weights, (features+1)*stride), Mask: numeric.Resize(m.Mask, stride),
	}
	for lane := range m.Mask {
		m.Mask[lane] = math.Inf(-1)
	}
	return m
}

// Feature returns the Stride weights of one feature.
func (m *Model) Feature(j int) []float64 { return m.Weights[j*m.Stride : (j+1)*m.Stride] }

// Intercepts returns the Stride intercepts.
func (m *Model) Intercepts() []float64 { return m.Feature(m.Features) }

// present reports whether a class has training rows.
func (m *Model) present(class int) bool { return m.Mask[class] == 0 }

// Converged implements learner.Converger.
func (m *Model) Converged() bool { return !m.OutOfPasses }

// Recycle implements learner.Recycler.
func (m *Model) Recycle() { models.Put(m) }

// MarshalBinary implements learner.Model.
func (m *Model) MarshalBinary() ([]byte, error) {
	weights := make([]float64, (m.Features+1)*m.Classes)
	for j := range m.Features + 1 {
		for class, weight := range m.Feature(j)[:m.Classes] {
			if m.present(class) && weight != 0 { // −0 is stored as 0
				weights[j*m.Classes+class] = weight
			}
		}
	}
	return numeric.Pack([]float64{float64(m.Link), m.inverseTemperature}, m.Mask[:m.Classes], weights), nil
}

// A Loader gives the learner that embeds it its Load method.
type Loader struct{}

// Load implements learner.Learner.
func (Loader) Load(data []byte) (learner.Model, error) {
	var head, mask, weights []float64
	if err := numeric.Unpack(data, &head, &mask, &weights); err != nil {
		return nil, err
	}
	classes := len(mask)
	if len(head) != 2 || classes == 0 || len(weights) == 0 || len(weights)%classes != 0 ||
		head[0] != float64(Softmax) && head[0] != float64(Sigmoids) {
		return nil, numeric.ErrDamagedWeights
	}
	m := allocate(len(weights)/classes-1, classes, Lanes)
	m.Link = Link(head[0])
	m.inverseTemperature = head[1]
	copy(m.Mask, mask)
	for j := range m.Features + 1 {
		copy(m.Feature(j), weights[j*classes:(j+1)*classes])
	}
	return m, nil
}
