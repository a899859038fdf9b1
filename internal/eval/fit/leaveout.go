package fit

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/tandem-fs/tandem/internal/learn/fast"
	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/learner"
)

// leaveOneOut predicts each training row by all the others.
func (t *trainer) leaveOneOut(ctx context.Context, columns []int) ([]float64, error) {
	x, err := t.matrix.features(ctx, columns)
	if err != nil {
		return nil, err
	}
	problem := t.frame.Problem
	problem.X = &x.train
	if problem.X.Features() == 0 {
		return priorsOfOthers(problem), nil
	}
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

// priorsOfOthers returns for each row the priors of all the other rows.
func priorsOfOthers(p learner.Problem) []float64 {
	priors, total := p.Priors(), 0.0
	for row := range p.Labels {
		total += p.Weight(row)
	}
	values := slices.Repeat(priors, len(p.Labels))
	for row, label := range p.Labels {
		others := total - p.Weight(row)
		if others <= 0 {
			continue
		}
		for class, prior := range priors {
			var own float64
			if p.Targets != nil {
				own = p.Targets[row]
			} else if class == int(label) {
				own = 1
			}
			values[row*p.Classes+class] += (prior - own) * p.Weight(row) / others
		}
	}
	return values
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
