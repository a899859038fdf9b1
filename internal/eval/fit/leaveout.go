package fit

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/tandem-fs/tandem/internal/learn/fast"
	"github.com/tandem-fs/tandem/internal/numeric"
)

// leaveOneOut predicts each training row by all the others.
func (t *trainer) leaveOneOut(ctx context.Context, columns []int) ([]float64, error) {
	x, err := t.matrix.features(ctx, columns)
	if err != nil {
		return nil, err
	}
	problem := t.frame.Problem
	problem.X = &x.train
	l, ok := t.learner.flat.(fast.LeavesOneOut)
	if !ok || t.learner.Tree != nil {
		return nil, errors.New("the learner cannot leave one row out: use validation folds")
	}
	values, err := l.LeaveOneOut(ctx, problem)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(values, func(x float64) bool { return !(math.Abs(x) <= math.MaxFloat64) }) {
		return nil, fast.ErrNotFinite
	}
	return values, nil
}

// partlyLeftOut is the method of a leave-one-out frame in which some rows do not train, since they weigh nothing or
// are of other categories. A model of all the training rows predicts those.
type partlyLeftOut struct {
	frame *Frame
	// all predicts every row by that model, and leftOut each training row by the others.
	all, leftOut method
	values       []float64
}

// twoFrames returns the frames of partlyLeftOut's two methods.
func (f *Frame) twoFrames() (all, leftOut *Frame) {
	all, leftOut = new(*f), new(*f)
	all.LeaveOneOut = false
	leftOut.Scored = f.trainRows
	leftOut.Labels = f.Problem.Labels
	leftOut.key += " left out"
	leftOut.encodingKey += " left out"
	return all, leftOut
}

func (m *partlyLeftOut) predict(ctx context.Context, s selection) (predictions, error) {
	scored, train, classes := m.frame.Scored, m.frame.trainRows, m.frame.Problem.Classes
	m.values = numeric.Resize(m.values, (len(scored)+len(train))*classes)
	values, own := m.values[:len(scored)*classes], m.values[len(scored)*classes:]
	got, err := m.all.predict(ctx, s)
	if err != nil {
		return predictions{}, err
	}
	got.copyTo(values, classes)
	got, err = m.leftOut.predict(ctx, s)
	if err != nil {
		return predictions{}, err
	}
	got.copyTo(own, classes)
	for i, row := range train {
		place, _ := slices.BinarySearch(scored, row)
		copy(values[place*classes:], own[i*classes:][:classes])
	}
	return predictions{values: values}, nil
}
