package taxonomy

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/tandem-fs/tandem/learner"
)

// Learner returns a learner that trains base at each fork, on the rows whose path passes
// through it. A class's probability is the product of the choices along its path.
func (t Tree) Learner(base learner.Learner) learner.Learner { return descent{base, t.forks()} }

type descent struct {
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

type descentModel struct {
	forks   []fork
	choices []choice
}

// Fit implements learner.Learner.
func (d descent) Fit(ctx context.Context, p learner.Problem) (learner.Model, error) {
	m := descentModel{d.forks, make([]choice, len(d.forks))}
	for i, f := range d.forks {
		var err error
		if m.choices[i], err = d.fit(ctx, f.narrow(p)); err != nil {
			return nil, err
		}
	}
	return m, nil
}

func (d descent) fit(ctx context.Context, p learner.Problem) (choice, error) {
	if len(p.Labels) == 0 {
		return choice{Shares: slices.Repeat([]float64{1 / float64(p.Classes)}, p.Classes)}, nil
	}
	if slices.Min(p.Labels) == slices.Max(p.Labels) {
		return choice{Shares: p.Priors()}, nil
	}
	model, err := d.base.Fit(ctx, p)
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
		if rows, narrow.Labels = append(rows, int32(row)), append(narrow.Labels, f.wayOf[label]); p.Weights != nil {
			narrow.Weights = append(narrow.Weights, p.Weights[row])
		}
	}
	if len(rows) < len(p.Labels) {
		narrow.X = p.X.Select(rows)
	}
	return narrow
}

// Load implements learner.Learner.
func (d descent) Load(data []byte) (learner.Model, error) {
	damaged := errors.New("the model is damaged: it does not fit its taxonomy")
	m := descentModel{forks: d.forks}
	if err := json.Unmarshal(data, &m.choices); err != nil || len(m.choices) != len(d.forks) {
		return nil, damaged
	}
	for i, c := range m.choices {
		var err error
		if c.Shares == nil {
			m.choices[i].model, err = d.base.Load(c.Weights)
		} else if len(c.Shares) != d.forks[i].ways {
			err = damaged
		}
		if err != nil {
			return nil, err
		}
	}
	return m, nil
}

// Probabilities implements learner.Model.
func (m descentModel) Probabilities(dst []float64, x *learner.Matrix) error {
	for i := range dst {
		dst[i] = 1
	}
	for i, f := range m.forks {
		chances, err := m.choices[i].probabilities(x, f.ways)
		if err != nil {
			return err
		}
		for class, way := range f.wayOf {
			for row := 0; way >= 0 && row < x.Rows(); row++ {
				dst[row*len(f.wayOf)+class] *= chances[row*f.ways+int(way)]
			}
		}
	}
	return nil
}

func (c choice) probabilities(x *learner.Matrix, ways int) ([]float64, error) {
	if c.model == nil {
		return slices.Repeat(c.Shares, x.Rows()), nil
	}
	chances := make([]float64, x.Rows()*ways)
	return chances, c.model.Probabilities(chances, x)
}

// MarshalBinary implements learner.Model.
func (m descentModel) MarshalBinary() (data []byte, err error) {
	choices := slices.Clone(m.choices)
	for i, c := range choices {
		if c.model == nil {
			continue
		}
		if choices[i].Weights, err = c.model.MarshalBinary(); err != nil {
			return nil, err
		}
	}
	return json.Marshal(choices)
}

// Converged implements learner.Converger.
func (m descentModel) Converged() bool {
	return !slices.ContainsFunc(m.choices, func(c choice) bool { return !learner.Converged(c.model) })
}

// Recycle implements learner.Recycler.
func (m descentModel) Recycle() {
	for _, c := range m.choices {
		learner.Recycle(c.model)
	}
}
