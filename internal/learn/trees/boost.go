package trees

import (
	"context"

	"github.com/tandem-fs/tandem/internal/numeric"
)

// A booster boosts on the rows of one frame, and scores all of them as it goes. It serves one thread.
type booster struct {
	loss *objective
	// rows counts the training rows and the scored rows.
	rows int
	// training lists the rows that the trees learn from, and scored the others.
	training, scored []int32
	// planes has every row's score for class 0, then for class 1, and so on.
	planes []float64
	grower

	predicted []float64
	order     []int32
}

func newBooster(loss *objective, scored int) *booster {
	b := &booster{loss: loss, rows: loss.rows() + scored}
	all := numeric.Sequence(nil, b.rows)
	b.training, b.scored = all[:loss.rows()], all[loss.rows():]
	b.spread = make([]uint8, b.rows)
	b.leafRows = leafRows(loss.rows())
	b.largestLeaf = loss.largestLeaf()
	return b
}

// reset starts again without trees, on other features.
func (b *booster) reset(features []*feature) {
	b.layout.reset(features, b.loss.rows())
	b.planes = numeric.Zeros(b.planes, len(b.loss.priors)*b.rows)
	b.nodes = b.nodes[:0]
}

// boost adds a learner's rounds of trees to the scores.
func (b *booster) boost(ctx context.Context, l Learner) error {
	n := b.loss.rows()
	if len(b.features) == 0 || len(b.loss.wanted) == 0 || len(b.training) == 0 {
		return nil
	}
	b.rate = l.Rate
	for range l.Trees {
		predicted, err := b.predict(0, n)
		if err != nil {
			return err
		}
		for plane, class := range b.loss.boosted {
			if err := ctx.Err(); err != nil {
				return err
			}
			if err := b.gradients.set(b.loss, plane, predicted[class*n:][:n]); err != nil {
				return err
			}
			b.scores = b.planes[class*b.rows:][:b.rows]
			b.growTree(b.root(), l.Depth)
		}
	}
	return nil
}

func (b *booster) root() branch {
	b.order = append(append(b.order[:0], b.training...), b.scored...)
	var total sum
	for _, row := range b.training {
		total += b.gradients.rows[row]
	}
	return branch{b.order[:len(b.training)], b.order[len(b.training):], total}
}

// predict returns the predictions for a range of rows, in planes that are good until the next call.
func (b *booster) predict(from, to int) ([]float64, error) {
	b.predicted = b.predicted[:0]
	for class := range b.loss.priors {
		b.predicted = append(b.predicted, b.planes[class*b.rows:][from:to]...)
	}
	return b.predicted, b.loss.apply(b.predicted)
}

// predictScored returns the predictions for the frame's scored rows.
func (b *booster) predictScored() ([]float64, error) {
	planes, err := b.predict(b.loss.rows(), b.rows)
	if len(b.nodes) == 0 {
		b.loss.fillPriors(planes)
	}
	return planes, err
}
