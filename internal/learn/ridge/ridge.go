// Package ridge is least squares with a penalty on the weights, and none on the intercept:
//
//	minimise Σ w_i·(y_i − a − b·x_i)² + λ·|b|²
//
// For classes, y is each class's indicator. The probabilities are a softmax of the predictions, at the
// temperature that best fits rows which the model has not seen. So the likeliest class has the highest prediction.
package ridge

import (
	"context"

	"github.com/tandem-fs/tandem/internal/learn/fast"
	"github.com/tandem-fs/tandem/internal/learn/scatter"
	"github.com/tandem-fs/tandem/learner"
)

// Learner implements fast.Learner, fast.Screened and fast.LeavesOneOut.
type Learner struct {
	// Penalty is λ, above 0.
	Penalty float64
}

// Fit implements learner.Learner.
func (l Learner) Fit(ctx context.Context, p learner.Problem) (learner.Model, error) {
	return scatter.Fit(ctx, method{l.Penalty}, p)
}

// Load implements learner.Learner.
func (Learner) Load(data []byte) (learner.Model, error) { return scatter.Load(data) }

// LeaveOneOut implements fast.LeavesOneOut. The one temperature is fitted on all the rows' predictions.
func (l Learner) LeaveOneOut(ctx context.Context, p learner.Problem) ([]float64, error) {
	return scatter.LeaveOneOut(ctx, method{l.Penalty}, p)
}

// Column implements fast.Learner.
func (l Learner) Column(frame fast.Frame, column fast.Column) fast.Term {
	return scatter.Column(method{l.Penalty}, frame, column)
}

// Base implements fast.Learner.
func (l Learner) Base(_ context.Context, frame fast.Frame, terms []fast.Term) (fast.Base, error) {
	return scatter.ExactBase(method{l.Penalty}, frame, terms), nil
}

// StandIn implements fast.Screened.
func (l Learner) StandIn() fast.Learner {
	return standIn{scatter.StandIn{Method: method{l.Penalty}}, l.Penalty}
}

// method implements scatter.Method.
type method struct{ penalty float64 }

func (method) Rows(p learner.Problem) *scatter.Rows {
	return scatter.NewRows(len(p.Labels), nil, 1, p.Weights)
}

func (m method) Penalty([]*scatter.Feature) float64 { return m.penalty }

func (m method) NewTrainer(p learner.Problem, rows *scatter.Rows) scatter.Trainer {
	return newTrainer(p, rows, m.penalty)
}
