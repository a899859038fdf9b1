package trees

import (
	"context"
	"slices"

	"github.com/tandem-fs/tandem/learner"
)

// Folds boosts one model for each fold of a cross-validation, side by side, so that the caller can stop when
// the held-out rows gain no more. The models share their bins and their priors, which come from all rows.
type Folds struct {
	learner  Learner
	features int
	boosters []*booster
}

// NewFolds starts without trees. Each list holds the rows, ascending, that one model does not train on.
func (l Learner) NewFolds(ctx context.Context, p learner.Problem, heldOut [][]int32) (*Folds, error) {
	features, err := binMatrices(ctx, l.Bins, p.X, nil)
	if err != nil {
		return nil, err
	}
	f := &Folds{learner: l, features: p.X.Features()}
	loss := newObjective(p)
	for _, held := range heldOut {
		b := newBooster(loss, 0)
		b.scored = held
		b.training = slices.DeleteFunc(b.training, func(row int32) bool {
			_, isHeld := slices.BinarySearch(held, row)
			return isHeld
		})
		b.leafRows = leafRows(len(b.training))
		b.reset(features)
		f.boosters = append(f.boosters, b)
	}
	return f, nil
}

// Boost adds the learner's number of rounds to every model.
func (f *Folds) Boost(ctx context.Context) error {
	for _, b := range f.boosters {
		if err := b.boost(ctx, f.learner); err != nil {
			return err
		}
	}
	return nil
}

// HeldOut writes the predictions for every held-out row to its place in dst, which has all rows, one after another.
func (f *Folds) HeldOut(dst []float64) error {
	for _, b := range f.boosters {
		planes, err := b.predict(0, b.rows)
		if err != nil {
			return err
		}
		classes := len(b.loss.priors)
		for _, row := range b.scored {
			for class := range classes {
				dst[int(row)*classes+class] = planes[class*b.rows+int(row)]
			}
		}
	}
	return nil
}

// Mean returns the model whose scores are the mean of the folds' scores after some rounds.
func (f *Folds) Mean(rounds int) learner.Model {
	loss := f.boosters[0].loss
	mean := &model{features: f.features, priors: loss.priors}
	for _, b := range f.boosters {
		nodes := b.nodes
		if roots := (&model{nodes: nodes}).roots(); rounds*len(loss.boosted) < len(roots) {
			nodes = nodes[:roots[rounds*len(loss.boosted)]]
		}
		start := int32(len(mean.nodes))
		for _, n := range nodes {
			if n.right == 0 {
				n.value /= float64(len(f.boosters))
			} else {
				n.right += start
			}
			mean.nodes = append(mean.nodes, n)
		}
	}
	return mean
}
