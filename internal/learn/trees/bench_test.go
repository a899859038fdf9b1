package trees

import (
	"testing"

	"github.com/tandem-fs/tandem/internal/learn/fast"
)

// benchmarkScore times one fold of one candidate beside ten selected columns.
func benchmarkScore(b *testing.B, l fast.Learner) {
	t := design{1600, 400, 11, 2, normal, curved}.draw(1)
	scorer, candidate := t.scorer(b, l, upTo(10)...), t.terms(l, 10)
	for b.Loop() {
		if _, err := scorer.Score(candidate, nil); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkScore(b *testing.B)   { benchmarkScore(b, defaults) }
func BenchmarkStandIn(b *testing.B) { benchmarkScore(b, defaults.StandIn()) }

func BenchmarkColumn(b *testing.B) {
	t := design{1600, 400, 4, 2, normal, curved}.draw(1)
	for b.Loop() {
		t.terms(defaults, 0)
	}
}

func BenchmarkFitWide(b *testing.B) {
	t := design{200, 0, 2000, 2, mixed, curved}.draw(1)
	for b.Loop() {
		if _, err := defaults.Fit(b.Context(), t.Problem); err != nil {
			b.Fatal(err)
		}
	}
}
