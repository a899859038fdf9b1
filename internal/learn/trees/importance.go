package trees

import (
	"context"

	"github.com/tandem-fs/tandem/learner"
)

// One fit ranks all features, so it can afford deeper trees and more of them than a search's many fits can.
// Features that matter only together are found by chance at first, which takes both.
const importanceTrees, importanceDepth, importanceRate = 60, 6, 0.15

// Importances implements fast.Explained. A feature's importance is the gain of all the splits on it.
func (l Learner) Importances(ctx context.Context, p learner.Problem) ([]float64, error) {
	features, err := binMatrices(ctx, l.Bins, p.X, nil)
	if err != nil {
		return nil, err
	}
	b := newBooster(newObjective(p), 0)
	b.reset(features)
	b.gains = make([]float64, p.X.Features())
	return b.gains, b.boost(ctx, Learner{Trees: importanceTrees, Depth: importanceDepth, Rate: importanceRate})
}

// gain returns by how much a split lowers the loss, to second order and times two.
func (g *grower) gain(total, left sum) float64 {
	explained := func(s sum) float64 {
		gradient := float64(s.gradient()) * g.gradients.gradientUnit
		return float64(gradient*gradient) / max(float64(s.hessian())*g.gradients.hessianUnit, leafHessian)
	}
	return explained(left) + explained(total-left) - explained(total)
}
