// Package trees is gradient boosting of decision trees on histograms (Friedman 2001; Ke et al. 2017).
//
// Each round fits one tree for each class, or one in all for two classes or for numbers, to the gradients g and
// Hessians h of the log loss or the squared error. A node takes the split with the largest sum of G²/H over its two
// sides, where G and H are a side's sums of g and h, and a leaf adds −rate·G/H to the scores of its rows.
//
// The sums are integers, so they do not depend on the order of the rows or on how a feature is stored.
// A value that is NaN is missing, and each split sends it down the better side.
package trees

import (
	"context"
	"slices"

	"github.com/tandem-fs/tandem/learner"
)

// Learner trains boosted trees.
type Learner struct {
	// Trees counts the rounds, Depth the splits from a root to a leaf, and Bins, at most 255, the ranges
	// into which a feature's values are cut.
	Trees, Depth, Bins int
	// Rate shrinks each tree.
	Rate float64
}

// Fit implements learner.Learner.
func (l Learner) Fit(ctx context.Context, p learner.Problem) (learner.Model, error) {
	features, err := binMatrices(ctx, l.Bins, p.X, nil)
	if err != nil {
		return nil, err
	}
	b := newBooster(newObjective(p), 0)
	b.reset(features)
	if err := b.boost(ctx, l); err != nil {
		return nil, err
	}
	return &model{features: p.X.Features(), priors: b.loss.priors, nodes: slices.Clone(b.nodes)}, nil
}

// leafRows returns the fewest rows of a leaf: 20, or less if that would leave a small table without splits.
func leafRows(trainingRows int) int { return min(max(trainingRows/4, 1), 20) }
