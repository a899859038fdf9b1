package taxonomy

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/tandem-fs/tandem/learner"
)

// Learner returns a learner that trains base at each fork, on the rows whose path passes
// through it. A class's probability is the product of the choices along its path. Without a tree it is base.
func (t Tree) Learner(base learner.Learner) learner.Learner {
	if t == nil {
		return base
	}
	return treeLearner{base, t.forks()}
}

type treeLearner struct {
	base  learner.Learner
	forks []fork
}

// A choice is the model of one fork.
type choice struct {
	// Shares stands in for a model if the training rows took fewer than two of the ways.
	Shares  []float64 `json:"shares,omitempty"`
	Weights []byte    `json:"weights,omitempty"`
	model   learner.Model
}

type treeModel struct {
	forks   []fork
	choices []choice
}

// Fit implements learner.Learner.
func (l treeLearner) Fit(ctx context.Context, p learner.Problem) (learner.Model, error) {
	m := treeModel{l.forks, make([]choice, len(l.forks))}
	for i, f := range l.forks {
		var err error
		m.choices[i], err = l.fit(ctx, f.narrow(p))
		if err != nil {
			return nil, err
		}
	}
	return m, nil
}

func (l treeLearner) fit(ctx context.Context, p learner.Problem) (choice, error) {
	if len(p.Labels) == 0 {
		return choice{Shares: slices.Repeat([]float64{1 / float64(p.Classes)}, p.Classes)}, nil
	}
	if slices.Min(p.Labels) == slices.Max(p.Labels) {
		return choice{Shares: p.Priors()}, nil
	}
	model, err := l.base.Fit(ctx, p)
	return choice{model: model}, err
}

// narrow returns the problem of choosing a way, on the rows that pass the fork.
func (f fork) narrow(p learner.Problem) learner.Problem {
	narrow := learner.Problem{X: p.X, Classes: f.ways, Seed: p.Seed}
	var rows []int32
	for row, label := range p.Labels {
		if f.wayOf[label] < 0 {
			continue
		}
		rows = append(rows, int32(row))
		narrow.Labels = append(narrow.Labels, f.wayOf[label])
		if p.Weights != nil {
			narrow.Weights = append(narrow.Weights, p.Weights[row])
		}
		if p.Units != nil {
			narrow.Units = append(narrow.Units, p.Units[row])
		}
	}
	if len(rows) < len(p.Labels) {
		narrow.X = p.X.Select(rows)
	}
	return narrow
}

// Load implements learner.Learner.
func (l treeLearner) Load(data []byte) (learner.Model, error) {
	damaged := errors.New("the model is damaged: it does not fit its taxonomy")
	m := treeModel{forks: l.forks}
	if err := json.Unmarshal(data, &m.choices); err != nil || len(m.choices) != len(l.forks) {
		return nil, damaged
	}
	for i, c := range m.choices {
		var err error
		if c.Shares == nil {
			m.choices[i].model, err = l.base.Load(c.Weights)
		} else if len(c.Shares) != l.forks[i].ways {
			err = damaged
		}
		if err != nil {
			return nil, err
		}
	}
	return m, nil
}

// Probabilities implements learner.Model.
func (m treeModel) Probabilities(dst []float64, x *learner.Matrix) error {
	for i := range dst {
		dst[i] = 1
	}
	for i, f := range m.forks {
		probabilities, err := m.choices[i].probabilities(x, f.ways)
		if err != nil {
			return err
		}
		for class, way := range f.wayOf {
			for row := 0; way >= 0 && row < x.Rows(); row++ {
				dst[row*len(f.wayOf)+class] *= probabilities[row*f.ways+int(way)]
			}
		}
	}
	return nil
}

func (c choice) probabilities(x *learner.Matrix, ways int) ([]float64, error) {
	if c.model == nil {
		return slices.Repeat(c.Shares, x.Rows()), nil
	}
	probabilities := make([]float64, x.Rows()*ways)
	return probabilities, c.model.Probabilities(probabilities, x)
}

// MarshalBinary implements learner.Model.
func (m treeModel) MarshalBinary() (data []byte, err error) {
	choices := slices.Clone(m.choices)
	for i, c := range choices {
		if c.model == nil {
			continue
		}
		choices[i].Weights, err = c.model.MarshalBinary()
		if err != nil {
			return nil, err
		}
	}
	return json.Marshal(choices)
}

// Converged implements learner.Converger.
func (m treeModel) Converged() bool {
	return !slices.ContainsFunc(m.choices, func(c choice) bool { return !learner.Converged(c.model) })
}

// Recycle implements learner.Recycler.
func (m treeModel) Recycle() {
	for _, c := range m.choices {
		learner.Recycle(c.model)
	}
}
