package gaussian

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tandem-fs/tandem/internal/learn/fast"
	"github.com/tandem-fs/tandem/internal/learn/fast/fasttest"
	"github.com/tandem-fs/tandem/internal/learn/learnertest"
	"github.com/tandem-fs/tandem/learner"
)

// The examples' constant column takes the plain way of scoring under the first smoothing, but not under the second.
func TestScorersGiveTheBitsOfFit(t *testing.T) {
	for _, smoothing := range []float64{1e-9, 0.1} {
		if err := fasttest.Check(t.Context(), Learner{Smoothing: smoothing}); err != nil {
			t.Errorf("smoothing %v: %v", smoothing, err)
		}
	}
}

func TestCorrectMatchesItsTwin(t *testing.T) {
	const guard = 77
	random := rand.New(rand.NewPCG(1, 0))
	for rows := range 40 {
		got, values := slices.Repeat([]float64{guard}, rows+2), make([]float64, rows)
		want := slices.Clone(got)
		for row := range values {
			values[row] = random.NormFloat64()
			want[1+row] -= correction(values[row], 0.3, 1.7)
		}
		correct(got[1:1+rows], values, 0.3, 1.7)
		if !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}

// A numbers is a fast.Column of normal noise.
type numbers struct {
	index int
	frame fast.Frame
	size  float64
}

func (c numbers) Index() int    { return c.index }
func (c numbers) IsDense() bool { return true }

func (c numbers) Dense(train, scored []float64) {
	x, y := c.Sparse()
	copy(train, x.Values)
	copy(scored, y.Values)
}

func (c numbers) Sparse() (train, scored *learner.Matrix) {
	random := rand.New(rand.NewPCG(c.frame.Train.Seed, uint64(c.index)))
	rows := make([][]float64, len(c.frame.Train.Labels)+c.frame.Scored)
	for row := range rows {
		rows[row] = []float64{c.size * random.NormFloat64()}
	}
	return learnertest.Matrix(rows[c.frame.Scored:]...), learnertest.Matrix(rows[:c.frame.Scored]...)
}

func twoClasses(seed uint64, train, scored int) fast.Frame {
	labels := slices.Repeat([]int32{0, 1}, train/2)
	return fast.Frame{Train: learner.Problem{Labels: labels, Classes: 2, Seed: seed}, Scored: scored}
}

func TestScorerRefusesVariancesThatOverflow(t *testing.T) {
	l, frame := Learner{Smoothing: 1e-9}, twoClasses(1, 20, 5)
	b, err := l.Base(t.Context(), frame, nil)
	if err == nil {
		_, err = b.NewScorer().Score([]fast.Term{l.Column(frame, numbers{0, frame, 1e200})}, nil)
	}
	if !errors.Is(err, errTooLarge) {
		t.Errorf("got %v", err)
	}
}

// BenchmarkEvaluation scores one candidate beside 10 columns, on five folds of 2,000 rows.
func BenchmarkEvaluation(b *testing.B) {
	const folds, selected, candidates = 5, 10, 100
	l := Learner{Smoothing: 1e-9}
	var scorers [folds]fast.Scorer
	var terms [folds][]fast.Term
	for fold := range folds {
		frame := twoClasses(uint64(fold), 1600, 400)
		for index := range selected + candidates {
			terms[fold] = append(terms[fold], l.Column(frame, numbers{index, frame, 1}))
		}
		base, err := l.Base(b.Context(), frame, terms[fold][:selected])
		if err != nil {
			b.Fatal(err)
		}
		scorers[fold] = base.NewScorer()
	}
	for i := 0; b.Loop(); i++ {
		for fold, scorer := range scorers {
			if _, err := scorer.Score(terms[fold][selected+i%candidates:][:1], nil); err != nil {
				b.Fatal(err)
			}
		}
	}
}
