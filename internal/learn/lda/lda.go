// Package lda is linear discriminant analysis: each class is a normal distribution, and all share one covariance Σ.
//
// Against a reference class 0, class k scores b·(x − (μ_k + μ_0)/2) + ln(π_k/π_0), where b = Σ⁻¹(μ_k − μ_0).
// As in scikit-learn, a singular Σ has its pseudo-inverse taken, after each feature is scaled to variance 1.
package lda

import (
	"context"
	"slices"

	"github.com/tandem-fs/tandem/internal/learn/fast"
	"github.com/tandem-fs/tandem/internal/learn/scatter"
	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/internal/numeric/dense"
	"github.com/tandem-fs/tandem/learner"
)

// Learner implements fast.Learner and fast.Screened.
type Learner struct {
	// Shrinkage, from 0 to 1, moves Σ towards the identity times the features' mean variance.
	Shrinkage float64
}

// Fit implements learner.Learner.
func (l Learner) Fit(ctx context.Context, p learner.Problem) (learner.Model, error) {
	return scatter.Fit(ctx, method(l), p)
}

// Load implements learner.Learner.
func (Learner) Load(data []byte) (learner.Model, error) { return scatter.Load(data) }

// Column implements fast.Learner.
func (l Learner) Column(frame fast.Frame, column fast.Column) fast.Term {
	return scatter.Column(method(l), frame, column)
}

// Base implements fast.Learner.
func (l Learner) Base(_ context.Context, frame fast.Frame, terms []fast.Term) (fast.Base, error) {
	return scatter.ExactBase(method(l), frame, terms), nil
}

// StandIn implements fast.Screened.
func (l Learner) StandIn() fast.Learner { return scatter.StandIn{Method: method(l)} }

// method implements scatter.Method. With W the weight of all rows, Σ is (ZᵀZ + λI)·unshrunk/W.
type method Learner

// unshrunk is 1 less the shrinkage. It stops just short of 0, so that λ is finite.
func (m method) unshrunk() float64 { return max(1-m.Shrinkage, 0x1p-53) }

func (method) Rows(p learner.Problem) *scatter.Rows {
	return scatter.NewRows(len(p.Labels), p.Labels, p.Classes, p.Weights)
}

func (m method) Penalty(features []*scatter.Feature) float64 {
	if m.Shrinkage == 0 || len(features) == 0 {
		return 0
	}
	trace := 0.0
	for _, f := range features {
		trace += f.Squares
	}
	return m.Shrinkage / m.unshrunk() * trace / float64(len(features))
}

func (m method) NewTrainer(_ learner.Problem, rows *scatter.Rows) scatter.Trainer {
	t := &trainer{factor: rows.Total / m.unshrunk(), reference: slices.Index(rows.Totals, slices.Max(rows.Totals))}
	for _, total := range rows.Totals {
		t.logOdds = append(t.logOdds, numeric.Log(total/rows.Totals[t.reference]))
	}
	return t
}

type trainer struct {
	// factor turns the solver's inverse into Σ⁻¹.
	factor    float64
	reference int
	logOdds   []float64

	model    scatter.Model
	midpoint []float64
}

func (t *trainer) Train(ctx context.Context, s *scatter.Set, solver scatter.Solver) (*scatter.Model, error) {
	t.model.Reset(s.Totals, len(s.Features))
	t.midpoint = numeric.Resize(t.midpoint, len(s.Features))
	for class, weights := range t.model.Weights {
		if class == t.reference || s.Totals[class] == 0 {
			continue
		}
		for j, f := range s.Features {
			weights[j] = f.Means[class] - f.Means[t.reference]
			t.midpoint[j] = (f.Means[class] + f.Means[t.reference]) / 2
		}
		if err := solver.Solve(ctx, weights); err != nil {
			return nil, err
		}
		dense.Affine(weights, t.factor, weights, 0)
		t.model.Intercepts[class] = t.logOdds[class] - dense.Dot(weights, t.midpoint)
	}
	return &t.model, nil
}
