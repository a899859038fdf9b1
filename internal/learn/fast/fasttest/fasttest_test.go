package fasttest

import (
	"context"
	"math"
	"testing"

	"github.com/tandem-fs/tandem/internal/learn/bayes"
	"github.com/tandem-fs/tandem/internal/learn/fast"
	"github.com/tandem-fs/tandem/internal/learn/svm"
	"github.com/tandem-fs/tandem/learner"
)

type forgetsBase struct{ bayes.Learner }

func (l forgetsBase) Base(ctx context.Context, frame fast.Frame, _ []fast.Term) (fast.Base, error) {
	return l.Learner.Base(ctx, frame, nil)
}

type dropsTerms struct{ bayes.Learner }

func (dropsTerms) Merge(terms []fast.Term) fast.Term { return terms[0] }

type changesWithMemory struct{ svm.Learner }

func (l changesWithMemory) WithMemory(int64) learner.Learner {
	l.C /= 1000
	return l.Learner
}

type ignoresGram struct{ svm.Learner }

func (l ignoresGram) WithGram(*learner.Matrix, func(int) ([]float32, error)) learner.Learner {
	return l
}

// A screened learner has any stand-in.
type screened struct {
	learner.Learner
	standIn fast.Learner
}

func (l screened) StandIn() fast.Learner { return l.standIn }

// A drifting stand-in adds a number to a prediction, once more with every candidate.
type drifting struct {
	bayes.Learner
	by float64
}

func (l drifting) Base(ctx context.Context, frame fast.Frame, terms []fast.Term) (fast.Base, error) {
	base, err := l.Learner.Base(ctx, frame, terms)
	return driftingBase{base, l.by}, err
}

type driftingBase struct {
	fast.Base
	by float64
}

func (b driftingBase) NewScorer() fast.Scorer {
	return &driftingScorer{Scorer: b.Base.NewScorer(), by: b.by}
}

type driftingScorer struct {
	fast.Scorer
	by, sum float64
}

func (s *driftingScorer) Score(add, remove []fast.Term) ([]float64, error) {
	planes, err := s.Scorer.Score(add, remove)
	s.sum += s.by
	planes[0] += s.sum
	return planes, err
}

func TestStandInsAreChecked(t *testing.T) {
	counts := bayes.Multinomial(1)
	rough := screened{counts, bayes.Multinomial(2)}
	if err := Check(t.Context(), rough); err != nil {
		t.Errorf("a rough stand-in fails: %v", err)
	}
	if CheckStandIn(t.Context(), rough, false, 1e-6) == nil {
		t.Error("a rough stand-in passes for a close one")
	}
	if err := CheckStandIn(t.Context(), screened{counts, counts}, false, 0); err != nil {
		t.Errorf("an exact stand-in fails: %v", err)
	}
	for _, by := range []float64{1e-9, math.Inf(1)} {
		if Check(t.Context(), screened{counts, drifting{counts, by}}) == nil {
			t.Errorf("a stand-in that drifts by %v passes", by)
		}
	}
}

func TestFlawsAreCaught(t *testing.T) {
	counts := bayes.Multinomial(1)
	machine := svm.Learner{Kernel: svm.Polynomial{Degree: 2}, C: 1, Tolerance: 1e-3, MaxPasses: 100}
	flawed := []learner.Learner{forgetsBase{counts}, dropsTerms{counts}, changesWithMemory{machine}, ignoresGram{machine}}
	for _, l := range flawed {
		if Check(t.Context(), l) == nil {
			t.Errorf("%T passes", l)
		}
	}
}
