package fasttest

import (
	"context"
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
