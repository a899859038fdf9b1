package knn

import (
	"errors"
	"math"
	"slices"

	"github.com/tandem-fs/tandem/internal/learn/fast"
	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/learner"
)

// A model is its training rows.
type model struct {
	settings Learner
	voter    *voter
	isDense  []bool
	block    block
	train    points
	index    index
	stopped  func() error
}

func never() error { return nil }

func (l Learner) newModel(outcomes learner.Problem, isDense []bool, b block, stopped func() error) *model {
	m := &model{settings: l, voter: l.newVoter(outcomes), isDense: isDense, block: b, stopped: stopped}
	m.train = join(len(outcomes.Labels), b)
	m.index = newIndex(&m.train)
	return m
}

// Probabilities implements learner.Model.
func (m *model) Probabilities(dst []float64, x *learner.Matrix) error {
	classes := m.voter.Classes
	if x.Features() != len(m.isDense) || x.Rows()*classes != len(dst) {
		return errors.New("the model was trained on other features or classes")
	}
	scored := newBlock(x, m.isDense)
	if scored.overflows() {
		return fast.ErrNotFinite
	}
	in := &space{m.train, join(x.Rows(), scored)}
	return new(scanner).scan(in, m.index, m.voter.k, requestAll(x.Rows()), m.stopped, func(query int, n *nearest) {
		m.voter.vote(dst[query*classes:], 1, n.rows)
	})
}

// saved is a model as vectors of numbers.
type saved struct {
	// header is k, the smoothing and the number of classes.
	header                   []float64
	labels, targets, weights []float64
	// isDense has 1 or 0 for each feature. dense has the values of the former, one feature after another,
	// and entries a row, a feature and a value for each non-zero of the latter.
	isDense, dense, entries []float64
}

// MarshalBinary implements learner.Model.
func (m *model) MarshalBinary() ([]byte, error) {
	s := saved{
		header:  []float64{float64(m.voter.k), m.settings.Smoothing, float64(m.voter.Classes)},
		targets: m.voter.Targets, weights: m.voter.Weights,
		isDense: make([]float64, len(m.isDense)), dense: slices.Concat(m.block.dense...),
	}
	for _, label := range m.voter.Labels {
		s.labels = append(s.labels, float64(label))
	}
	for feature, dense := range m.isDense {
		if dense {
			s.isDense[feature] = 1
		}
	}
	for _, e := range m.block.entries {
		s.entries = append(s.entries, float64(e.row), float64(e.feature), e.value)
	}
	return numeric.Pack(s.header, s.labels, s.targets, s.weights, s.isDense, s.dense, s.entries), nil
}

// Load implements learner.Learner.
func (Learner) Load(data []byte) (learner.Model, error) {
	var s saved
	err := numeric.Unpack(data, &s.header, &s.labels, &s.targets, &s.weights, &s.isDense, &s.dense, &s.entries)
	if err != nil {
		return nil, err
	}
	if !s.validOutcomes() || !s.validFeatures() {
		return nil, numeric.ErrDamagedWeights
	}
	outcomes := learner.Problem{Classes: int(s.header[2])}
	for _, label := range s.labels {
		outcomes.Labels = append(outcomes.Labels, int32(label))
	}
	if len(s.targets) > 0 {
		outcomes.Targets = s.targets
	}
	if len(s.weights) > 0 {
		outcomes.Weights = s.weights
	}
	isDense := make([]bool, len(s.isDense))
	for feature, flag := range s.isDense {
		isDense[feature] = flag == 1
	}
	b := block{features: len(isDense), dense: slices.Collect(slices.Chunk(s.dense, len(s.labels)))}
	for e := range slices.Chunk(s.entries, 3) {
		b.entries = append(b.entries, entry{int32(e[0]), int32(e[1]), e[2]})
	}
	if b.overflows() {
		return nil, numeric.ErrDamagedWeights
	}
	return Learner{Neighbors: int(s.header[0]), Smoothing: s.header[1]}.newModel(outcomes, isDense, b, never), nil
}

// mostClasses keeps a damaged count from taking all the memory.
const mostClasses = 1 << 24

func (s *saved) validOutcomes() bool {
	if len(s.header) != 3 {
		return false
	}
	k, smoothing, classes, rows := s.header[0], s.header[1], s.header[2], len(s.labels)
	return isIndex(k-1, rows) && smoothing >= 0 && isFinite(smoothing) && isIndex(classes-1, mostClasses) &&
		all(s.labels, func(label float64) bool { return isIndex(label, int(classes)) }) &&
		(len(s.targets) == 0 || len(s.targets) == rows && classes == 1 && all(s.targets, isFinite)) &&
		(len(s.weights) == 0 || len(s.weights) == rows) &&
		all(s.weights, func(weight float64) bool { return weight > 0 && isFinite(weight) })
}

func (s *saved) validFeatures() bool {
	dense := 0
	for _, flag := range s.isDense {
		if flag == 1 {
			dense++
		}
	}
	if len(s.dense) != dense*len(s.labels) || len(s.entries)%3 != 0 {
		return false
	}
	previous := []float64{-1, -1}
	for e := range slices.Chunk(s.entries, 3) {
		if !isIndex(e[0], len(s.labels)) || !isIndex(e[1], len(s.isDense)) || slices.Compare(previous, e[:2]) >= 0 {
			return false
		}
		previous = e[:2]
	}
	return true
}

func isIndex(x float64, length int) bool { return x >= 0 && x < float64(length) && x == math.Trunc(x) }

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

func all(values []float64, holds func(float64) bool) bool {
	return !slices.ContainsFunc(values, func(x float64) bool { return !holds(x) })
}
