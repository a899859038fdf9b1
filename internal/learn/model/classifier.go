package model

import (
	"context"
	"math"
	"slices"

	"github.com/tandem-fs/tandem/internal/learn"
	"github.com/tandem-fs/tandem/internal/learn/fast"
	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/learner"
)

// priors is the model of a selection without features: the training class frequencies, or the mean target.
type priors []float64

// Probabilities implements learner.Model.
func (p priors) Probabilities(dst []float64, _ *learner.Matrix) error {
	for row := range slices.Chunk(dst, len(p)) {
		copy(row, p)
	}
	return nil
}

// MarshalBinary implements learner.Model.
func (p priors) MarshalBinary() ([]byte, error) { return numeric.Pack(p), nil }

// Train fits a model, which is the priors if the problem has no features or no rows.
func Train(ctx context.Context, l learner.Learner, p learner.Problem) (learner.Model, error) {
	if len(p.Labels) == 0 && p.Classes == 1 {
		return priors{0}, nil
	}
	if len(p.Labels) == 0 {
		return priors(slices.Repeat([]float64{1 / float64(p.Classes)}, p.Classes)), nil
	}
	if p.X.Features() == 0 {
		return priors(p.Priors()), nil
	}
	return l.Fit(ctx, p)
}

// SetModel stores in the view what Train returned.
func (v *View) SetModel(m learner.Model) (err error) {
	_, v.Priors = m.(priors)
	v.Weights, err = m.MarshalBinary()
	return err
}

func (v View) restore(plugins learn.Plugins, classes int) (learner.Model, error) {
	if !v.Priors {
		l, err := learn.Build(v.Learner, plugins)
		if err != nil {
			return nil, err
		}
		return l.Load(v.Weights)
	}
	var shares []float64
	if err := numeric.Unpack(v.Weights, &shares); err != nil || len(shares) != classes {
		return nil, numeric.ErrDamagedWeights
	}
	return priors(shares), nil
}

// Apply writes a model's probabilities to dst and checks that they are finite.
func Apply(dst []float64, m learner.Model, x *learner.Matrix) error {
	if err := m.Probabilities(dst, x); err != nil {
		return err
	}
	if slices.ContainsFunc(dst, func(p float64) bool { return !(math.Abs(p) <= math.MaxFloat64) }) {
		return fast.ErrNotFinite
	}
	return nil
}
