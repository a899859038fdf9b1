package lda

import (
	"testing"

	"github.com/tandem-fs/tandem/internal/learn/fast/fasttest"
	"github.com/tandem-fs/tandem/internal/learn/learnertest"
)

func TestConformsAtEveryShrinkage(t *testing.T) {
	for _, shrinkage := range []float64{0, 0.3, 1} {
		l := Learner{Shrinkage: shrinkage}
		learnertest.Run(t, l)
		if err := fasttest.CheckStandIn(t.Context(), l, false, 1e-9); err != nil {
			t.Error(err)
		}
	}
}
