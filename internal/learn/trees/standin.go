package trees

import (
	"context"
	"math/rand/v2"

	"github.com/tandem-fs/tandem/internal/learn/fast"
)

const (
	// innerFolds is how many models give the base's out-of-fold scores.
	innerFolds = 3
	// An addition is judged by a few small trees on top of those scores.
	additionTrees, additionDepth, additionRate = 6, 3, 0.3
	// A removal is judged by a short fit from nothing.
	removalTrees, removalRate = 20, 0.5
)

// StandIn implements fast.Screened.
func (l Learner) StandIn() fast.Learner { return standIn{l} }

// A standIn ranks candidates by what they add to the base's model, as OpenFE does (Zhang et al. 2023).
// The new trees may split on the base's columns too, so a column counts that helps only together with those.
type standIn struct{ Learner }

type standInBase struct {
	*base
	// planes has the base's scores. A training row's come from a model that did not see it, since the
	// residuals of the rows that a model has fitted hide what it lacks. A scored row's are the models' mean.
	planes []float64
}

// Base implements fast.Learner.
func (s standIn) Base(ctx context.Context, frame fast.Frame, terms []fast.Term) (fast.Base, error) {
	shared := s.newBase(frame, terms)
	b := newBooster(shared.loss, frame.Scored)
	planes := make([]float64, frame.Train.Classes*b.rows)
	training := shared.loss.rows()
	shuffled := rand.New(rand.NewPCG(frame.Train.Seed, 0)).Perm(training)
	for fold := range innerFolds {
		b.training, b.scored = nil, nil
		for row := range b.rows {
			if row < training && shuffled[row]%innerFolds != fold {
				b.training = append(b.training, int32(row))
			} else {
				b.scored = append(b.scored, int32(row))
			}
		}
		b.leafRows = leafRows(len(b.training))
		b.reset(shared.features(nil, nil))
		if err := b.boost(ctx, s.Learner); err != nil {
			return nil, err
		}
		for start := 0; start < len(planes); start += b.rows {
			for _, row := range b.scored {
				score := b.planes[start+int(row)]
				if int(row) >= training {
					score /= innerFolds
				}
				planes[start+int(row)] += score
			}
		}
	}
	return &standInBase{shared, planes}, nil
}

// Bytes implements fast.Base.
func (b *standInBase) Bytes() int64 { return b.base.Bytes() + int64(8*len(b.planes)) }

// NewScorer implements fast.Base.
func (b *standInBase) NewScorer() fast.Scorer { return &standInScorer{b, newBooster(b.loss, b.scored)} }

type standInScorer struct {
	base    *standInBase
	booster *booster
}

// Score implements fast.Scorer.
func (s *standInScorer) Score(add, remove []fast.Term) ([]float64, error) {
	s.booster.reset(s.base.features(add, remove))
	full := s.base.learner
	if len(remove) > 0 { // the base's scores would still carry what the removed columns know
		return s.booster.score(full.shortened(removalTrees, full.Depth, removalRate))
	}
	copy(s.booster.planes, s.base.planes)
	return s.booster.score(full.shortened(additionTrees, additionDepth, additionRate))
}

// shortened returns a learner within some limits, whose rate makes up for the trees that it lacks as far as it may.
func (l Learner) shortened(trees, depth int, rate float64) Learner {
	short := Learner{Trees: min(l.Trees, trees), Depth: min(l.Depth, depth)}
	short.Rate = min(rate, l.Rate*float64(l.Trees)/float64(short.Trees))
	return short
}
