package logistic

import (
	"testing"

	"github.com/tandem-fs/tandem/internal/learn/fast"
	"github.com/tandem-fs/tandem/learner"
)

// BenchmarkEvaluation ranks one candidate beside 10 columns, on five folds of 2,000 rows.
// Of 500 such candidates, 8 go on to five runs of BenchmarkFit/11_numbers.
func BenchmarkEvaluation(b *testing.B) {
	const folds, selected, candidates = 5, 10, 100
	l := Learner{C: 1}
	for name, distance := range map[string]float64{"noise": 0, "strong": 2} {
		var scorers [folds]fast.Scorer
		var terms [folds][]fast.Term
		for fold := range folds {
			t := newTable(uint64(fold), 1600, 400, 2)
			t.addNumbers(selected, 1)
			t.addNumbers(candidates, distance)
			scorers[fold], terms[fold] = t.scorer(b, l, upTo(selected)), t.terms(l, t.all()[selected:])
		}
		b.Run(name, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				for fold, scorer := range scorers {
					if _, err := scorer.Score(terms[fold][i%candidates:][:1], nil); err != nil {
						b.Fatal(err)
					}
				}
			}
		})
	}
}

func BenchmarkFit(b *testing.B) {
	for _, c := range []struct {
		name    string
		classes int
		fill    func(*table)
	}{
		{"11 numbers", 2, func(t *table) { t.addNumbers(11, 1) }},
		{"numbers in 10 classes", 10, func(t *table) { t.addNumbers(11, 2) }},
		{"500 numbers", 2, func(t *table) { t.addNumbers(500, 0.2) }},
		{"words", 2, func(t *table) { t.addBag(5000, 10, 0.3) }},
		{"words in 50 classes", 50, func(t *table) { t.addBag(5000, 10, 0.3) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			t := newTable(1, 1600, 0, c.classes)
			c.fill(t)
			p, _ := t.problem(t.all())
			for b.Loop() {
				m, err := Learner{C: 1}.Fit(b.Context(), p)
				if err != nil || !learner.Converged(m) {
					b.Fatal("no optimum:", err)
				}
				learner.Recycle(m)
			}
		})
	}
}
