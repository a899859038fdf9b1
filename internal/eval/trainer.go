package eval

import (
	"slices"

	"github.com/tandem-fs/tandem/internal/job/task"
	"github.com/tandem-fs/tandem/internal/learn/model"
	"github.com/tandem-fs/tandem/internal/learn/svm"
	"github.com/tandem-fs/tandem/internal/numeric/vote"
	"github.com/tandem-fs/tandem/internal/sys/cache"
	"github.com/tandem-fs/tandem/learner"
)

// A trainer fits a learner from scratch for each set of columns. It serves any learner.
type trainer struct {
	*session
	frame   *frame
	learner learner.Learner
	// stored are the Gram matrices of this learner and frame that Part tasks have computed.
	stored task.Grams

	// Neighbouring candidates have the same columns of base on either side of their own.
	// Each of these stretches is joined once.
	base      []int
	stretches [2]stretch

	joined  features
	scratch []float64
}

// A stretch is some columns, joined.
type stretch struct {
	columns []int
	features
}

type encodedKey struct {
	frame  frameKey
	column int
}

func (s *session) newTrainer(f *frame, l learner.Learner, base []int) *trainer {
	return &trainer{session: s, frame: f, learner: l, base: base, scratch: make([]float64, len(f.score)*s.classes())}
}

func (t *trainer) margins(dst []float32, columns []int) error {
	if err := t.probabilities(t.scratch, columns); err != nil {
		return err
	}
	vote.FromRows(dst, t.scratch, t.frame.labels, t.classes())
	return nil
}

func (t *trainer) probabilities(dst []float64, columns []int) error {
	trained, err := t.fit(dst, columns)
	learner.Recycle(trained)
	return err
}

// fit trains a model and writes the probabilities of the frame's scored rows.
func (t *trainer) fit(dst []float64, columns []int) (learner.Model, error) {
	x, err := t.features(columns)
	if err != nil {
		return nil, err
	}
	trained, err := model.Train(svm.With(t.ctx, t.resources(columns, &x.train)), t.learner, t.frame.with(&x.train))
	if err != nil {
		return nil, err
	}
	if !learner.Converged(trained) {
		t.unconverged = true
	}
	if len(dst) == 0 {
		return trained, nil
	}
	return trained, model.Apply(dst, trained, &x.score)
}

// features returns some columns side by side. They are good until the next call.
func (t *trainer) features(columns []int) (*features, error) {
	head, tail := sharedEnds(columns, t.base)
	if head+tail >= len(columns) {
		head, tail = 0, 0
	}
	var parts []*features
	for i, span := range [][]int{columns[:head], columns[head : len(columns)-tail], columns[len(columns)-tail:]} {
		found, err := t.parts(span, i != 1, &t.stretches[i/2])
		if err != nil {
			return nil, err
		}
		parts = append(parts, found...)
	}
	if len(parts) == 1 {
		return parts[0], nil
	}
	return &t.joined, t.join(&t.joined, parts)
}

// sharedEnds counts the values that two lists have in common at their start, and at their end.
func sharedEnds(a, b []int) (head, tail int) {
	shorter := min(len(a), len(b))
	for head < shorter && a[head] == b[head] {
		head++
	}
	for head+tail < shorter && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	return head, tail
}

// parts returns some columns one by one or, if they are worth keeping, joined in a stretch.
func (t *trainer) parts(columns []int, keep bool, kept *stretch) ([]*features, error) {
	if keep = keep && len(columns) > 1; keep && slices.Equal(columns, kept.columns) {
		return []*features{&kept.features}, nil
	}
	parts := make([]*features, len(columns))
	for i, column := range columns {
		var err error
		if parts[i], err = t.encoded(column); err != nil {
			return nil, err
		}
	}
	if !keep {
		return parts, nil
	}
	kept.columns = append(kept.columns[:0], columns...)
	return []*features{&kept.features}, t.join(&kept.features, parts)
}

func (t *trainer) encoded(column int) (*features, error) {
	return cache.Get(t.memory, encodedKey{t.frame.encoding, column}, func() (*features, int64, error) {
		encoded := new(features)
		err := t.encode(encoded, t.frame, column)
		return encoded, matrixBytes(&encoded.train) + matrixBytes(&encoded.score), err
	})
}

func (t *trainer) join(dst *features, parts []*features) error {
	train, score := make([]*learner.Matrix, len(parts)), make([]*learner.Matrix, len(parts))
	for i, part := range parts {
		train[i], score[i] = &part.train, &part.score
	}
	if err := model.Join(&dst.train, len(t.frame.train), train); err != nil {
		return err
	}
	return model.Join(&dst.score, len(t.frame.score), score)
}

func matrixBytes(m *learner.Matrix) int64 {
	const sliceHeader = 24
	return int64((4+sliceHeader*len(m.Layers))*cap(m.Offsets) + 4*cap(m.Indices) + 8*cap(m.Values))
}
