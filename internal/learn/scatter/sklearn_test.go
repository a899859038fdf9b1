//go:build full

package scatter_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/tandem-fs/tandem/internal/learn/lda"
	"github.com/tandem-fs/tandem/internal/learn/ridge"
	"github.com/tandem-fs/tandem/internal/testkit/python"
)

type question struct {
	table
	Name, Learner string
	Setting       float64
}

func questions() (all []question) {
	for _, classes := range []int{1, 2, 4} {
		own := shapes(classes)
		if classes <= 2 { // too large to factorise
			own = append(own,
				shape{name: "long bag", rows: 1000, features: 520, classes: classes, filled: 0.02, awkward: true},
				shape{name: "wide bag", rows: 520, features: 1000, classes: classes, filled: 0.02, weighted: true})
		}
		for _, s := range own {
			name, t := fmt.Sprintf("%s, %d classes", s.name, classes), s.table()
			all = append(all, question{t, name, "ridge", 0.7})
			if classes > 1 {
				all = append(all, question{t, name, "lda", 0}, question{t, name, "lda", 0.3})
			}
			if classes > 1 && s.rows < 100 {
				all = append(all, question{t, name, "lda", 1})
			}
		}
	}
	return all
}

func TestPredictionsAreThoseOfScikitLearn(t *testing.T) {
	all := questions()
	for i, want := range python.Ask[[][]float64](t, all, "testdata/oracle.py") {
		q := all[i]
		what := fmt.Sprintf("%s at %v on %s", q.Learner, q.Setting, q.Name)
		switch {
		case q.Learner == "lda":
			expectClose(t, what, q.predict(t, lda.Learner{Shrinkage: q.Setting}), want, 1e-7)
		case q.classes == 1:
			expectClose(t, what, q.predict(t, ridge.Learner{Penalty: q.Setting}), want, 1e-7)
		default:
			logs := q.predict(t, ridge.Learner{Penalty: q.Setting})
			for j, p := range logs {
				logs[j] = math.Log(p)
			}
			expectClose(t, what, gaps(logs, q.classes), gaps(want, q.classes), 1e-7)
		}
	}
}

// gaps returns each score less its row's first, as a share of the widest such gap. A temperature does not move them.
func gaps(scores []float64, classes int) (gaps []float64) {
	for i, score := range scores {
		gaps = append(gaps, score-scores[i-i%classes])
	}
	widest := max(slices.Max(gaps), -slices.Min(gaps))
	for i := range gaps {
		gaps[i] /= widest
	}
	return gaps
}
