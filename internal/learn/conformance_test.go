package learn

import (
	"testing"

	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/learn/fast/fasttest"
	"github.com/tandem-fs/tandem/internal/learn/learnertest"
	"github.com/tandem-fs/tandem/learner"
)

func mustBuild(t testing.TB, typ string, params map[string]any) learner.Learner {
	t.Helper()
	l, err := New(job.Learner{Name: typ, Type: typ, Params: params})
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func TestConformance(t *testing.T) {
	for _, typ := range Types() {
		t.Run(typ, func(t *testing.T) { learnertest.Run(t, mustBuild(t, typ, nil)) })
		if kinds[typ].regresses {
			t.Run(typ+" of numbers", func(t *testing.T) { learnertest.RunRegression(t, mustBuild(t, typ, nil)) })
		}
	}
}

func TestFastPathsGiveTheBitsOfFit(t *testing.T) {
	for _, typ := range Types() {
		if err := fasttest.Check(t.Context(), mustBuild(t, typ, nil)); err != nil {
			t.Errorf("%s: %v", typ, err)
		}
		if !kinds[typ].regresses {
			continue
		}
		if err := fasttest.CheckRegression(t.Context(), mustBuild(t, typ, nil)); err != nil {
			t.Errorf("%s of numbers: %v", typ, err)
		}
	}
}
