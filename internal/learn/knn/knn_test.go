package knn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/tandem-fs/tandem/internal/learn/fast"
	"github.com/tandem-fs/tandem/internal/learn/fast/fasttest"
	"github.com/tandem-fs/tandem/internal/learn/learnertest"
	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/learner"
)

var standard = Learner{Neighbors: 5, Smoothing: 1}

func TestConformance(t *testing.T) {
	learnertest.Run(t, standard)
	if err := fasttest.Check(t.Context(), standard); err != nil {
		t.Error(err)
	}
}

func TestRegressionConformance(t *testing.T) {
	learnertest.RunRegression(t, standard)
	if err := fasttest.CheckRegression(t.Context(), standard); err != nil {
		t.Error(err)
	}
}

func predict(t testing.TB, l Learner, p learner.Problem, x *learner.Matrix) []float64 {
	t.Helper()
	got, err := learnertest.Predict(t.Context(), l, p, x)
	if err != nil {
		t.Fatal(err)
	}
	return got
}

// plainPredict is the twin of every search here: it sums each distance in full, and sorts them all.
func plainPredict(l Learner, t *table, columns []int) []float64 {
	p, _ := t.problem(columns...)
	isDense, rows := denseFeatures(p.X), len(p.Labels)
	predictions := make([]float64, t.frame.Scored*p.Classes)
	for query := range t.frame.Scored {
		distances := make([]float64, rows)
		for row := range distances {
			var dense, sparse float64
			for i, column := range columns {
				for j, x := range t.columns[column][row] {
					if gap := x - t.columns[column][rows+query][j]; isDense[int(p.X.Columns[i])+j] {
						dense += float64(gap * gap)
					} else {
						sparse += float64(gap * gap)
					}
				}
			}
			distances[row] = dense + sparse
		}
		order := numeric.Sequence(nil, rows)
		slices.SortFunc(order, func(a, b int32) int {
			return cmp.Or(cmp.Compare(distances[a], distances[b]), cmp.Compare(a, b))
		})
		l.newVoter(p).vote(predictions[query*p.Classes:], 1, order[:min(l.Neighbors, rows)])
	}
	return predictions
}

var hardTables = map[string][]recipe{
	"normal": slices.Repeat([]recipe{normal(0, 1)}, 8),
	"wide":   slices.Repeat([]recipe{normal(0, 1), levels(3, 0.3), flag(0.05)}, 20),
	"levels": slices.Repeat([]recipe{levels(4, 0.1), levels(30, 0.1)}, 4),
	"flags":  {flag(0.5), flag(0.01), flag(0.2), flag(0), flag(1), flag(0.1), flag(0.5), flag(0.002)},
	"bags":   {bag(40, 3, 1), bag(30, 1, 0.1), flag(0.05), normal(0, 1), bag(3, 1, 1), bag(20, 4, -1.0/3)},
	"sizes": {
		normal(1e9, 1), normal(0, 1e-6), levels(2, 1e8), normal(0, 1), sometimes(0.1, normal(1e9, 1)),
		sometimes(0.1, normal(0, 1e-3)), levels(3, 1e100), normal(0, 1e5),
	},
	"underflow": {normal(0, 1e-161), normal(0, 1e-170), sometimes(0.1, normal(0, 1e-161)), normal(0, 1e-155)},
}

func TestEverySearchFindsThePlainNeighbors(t *testing.T) {
	shapes := []struct{ rows, k int }{{700, 5}, {401, 1}, {500, 30}, {150, 80}, {43, 17}, {3, 5}, {1, 1}}
	for name, recipes := range hardTables {
		for seed, shape := range shapes {
			t.Run(fmt.Sprint(name, shape), func(t *testing.T) {
				l := Learner{Neighbors: shape.k, Smoothing: 0.5}
				data := newTable(uint64(seed), shape.rows, 13, recipes...).regress(seed%2 == 0)
				random := rand.New(rand.NewPCG(uint64(seed), 1))
				for _, size := range []int{0, 1, 2, len(recipes) / 2, len(recipes) - 1} {
					checkMoves(t, l, data, random, size)
				}
			})
		}
	}
}

// checkMoves scores moves of up to three columns from a random base of some size.
func checkMoves(t *testing.T, l Learner, data *table, random *rand.Rand, size int) {
	base := slices.Sorted(slices.Values(random.Perm(len(data.columns))[:size]))
	scorer := data.base(t, l, base...).NewScorer()
	for _, moves := range []int{0, 1, 1, 1, 2, 3} {
		toggled := random.Perm(len(data.columns))[:moves]
		var add, remove, set []int
		for column := range data.columns {
			had, moved := slices.Contains(base, column), slices.Contains(toggled, column)
			if had != moved {
				set = append(set, column)
			}
			if moved && had {
				remove = append(remove, column)
			} else if moved {
				add = append(add, column)
			}
		}
		if len(set) == 0 {
			continue
		}
		want := plainPredict(l, data, set)
		if p, x := data.problem(set...); !slices.Equal(predict(t, l, p, x), want) {
			t.Fatalf("the model of %v differs from the plain one", set)
		}
		got, err := scorer.Score(data.terms(add...), data.terms(remove...))
		if err != nil || !slices.Equal(got, want) {
			t.Fatalf("%v with %v and without %v: got %v, %v, want %v", base, add, remove, got, err, want)
		}
	}
}

func TestVotes(t *testing.T) {
	// The query is 2, so row 2 is nearest, and row 0 wins its tie with row 3.
	x, query := learnertest.Matrix([]float64{3}, []float64{9}, []float64{2}, []float64{1}), []float64{2}
	classes := learner.Problem{X: x, Labels: []int32{0, 1, 1, 1}, Classes: 3}
	weighted := classes
	weighted.Weights = []float64{4, 1, 2, 1}
	numbers := learner.Problem{X: x, Labels: make([]int32, 4), Classes: 1, Targets: []float64{1, 10, 3, 6}}
	for _, c := range []struct {
		l    Learner
		p    learner.Problem
		want []float64
	}{
		{Learner{Neighbors: 2}, classes, []float64{0.5, 0.5, 0}},
		{Learner{Neighbors: 9}, classes, []float64{0.25, 0.75, 0}},
		{Learner{Neighbors: 2, Smoothing: 2}, classes, []float64{1.5 / 4, 2.5 / 4, 0}},
		{Learner{Neighbors: 2, Smoothing: 1}, weighted, []float64{5.0 / 8, 3.0 / 8, 0}},
		{Learner{Neighbors: 2}, numbers, []float64{2}},
		{Learner{Neighbors: 2, Smoothing: 1}, numbers, []float64{2}},
	} {
		if got := predict(t, c.l, c.p, learnertest.Matrix(query)); !slices.Equal(got, c.want) {
			t.Errorf("%+v on %+v: got %v, want %v", c.l, c.p, got, c.want)
		}
	}
}

func TestListsSpareMostFullScans(t *testing.T) {
	numbers := slices.Repeat([]recipe{normal(0, 1)}, 200)
	flags := slices.Repeat([]recipe{flag(0.5), flag(0.02)}, 2)
	for name, c := range map[string]struct {
		recipes           []recipe
		base, add, remove []int
	}{
		"a number added":      {numbers[:7], upTo(6), []int{6}, nil},
		"a number removed":    {numbers, upTo(200), nil, []int{6}},
		"a common flag added": {flags, []int{0, 1}, []int{2}, nil},
		"a rare flag added":   {flags, []int{0, 1}, []int{3}, nil},
	} {
		data := newTable(1, 1600, 100, c.recipes...)
		s := data.base(t, standard, c.base...).NewScorer().(*scorer)
		if _, err := s.Score(data.terms(c.add...), data.terms(c.remove...)); err != nil || len(s.unsettled) > 15 {
			t.Errorf("%s: %d of 100 rows took a full scan, error %v", name, len(s.unsettled), err)
		}
	}
}

func TestMemoryIsLinearInRows(t *testing.T) {
	allocated := func(rows int) float64 {
		data := newTable(1, rows, rows, normal(0, 1), flag(0.05), bag(20, 2, 1))
		p, x := data.problem(0, 1, 2)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		predict(t, standard, p, x)
		if _, err := data.base(t, standard, 0, 1).NewScorer().Score(data.terms(2), data.terms(0)); err != nil {
			t.Fatal(err)
		}
		runtime.ReadMemStats(&after)
		return float64(after.TotalAlloc - before.TotalAlloc)
	}
	if growth := allocated(2000) / allocated(500); growth > 5 {
		t.Errorf("four times the rows take %.1f times the memory", growth)
	}
}

func TestWorkStopsWithItsContext(t *testing.T) {
	data := newTable(1, 50, 10, normal(0, 1), normal(0, 1))
	p, x := data.problem(0, 1)
	ctx, cancel := context.WithCancel(t.Context())
	m, err := standard.Fit(ctx, p)
	cancel()
	if err != nil {
		t.Fatal(err)
	}
	if err := m.Probabilities(make([]float64, 30), x); !errors.Is(err, context.Canceled) {
		t.Errorf("predicting gave %v", err)
	}
	if _, err := standard.Base(ctx, data.frame, data.terms(0, 1)); !errors.Is(err, context.Canceled) {
		t.Errorf("the base gave %v", err)
	}
}

func TestOverflowFailsOnlyTheSetsThatHaveIt(t *testing.T) {
	data := newTable(1, 50, 10, normal(0, 1), normal(0, 1e200), normal(0, 1)).regress(false)
	p, _ := data.problem(0, 1)
	if _, err := standard.Fit(t.Context(), p); !errors.Is(err, fast.ErrNotFinite) {
		t.Errorf("the fit gave %v", err)
	}
	scorer := data.base(t, standard, 0, 1).NewScorer()
	if _, err := scorer.Score(data.terms(2), nil); !errors.Is(err, fast.ErrNotFinite) {
		t.Errorf("keeping the column gave %v", err)
	}
	got, err := scorer.Score(data.terms(2), data.terms(1))
	if want := plainPredict(standard, data, []int{0, 2}); err != nil || !slices.Equal(got, want) {
		t.Errorf("removing the column gave %v, %v, want %v", got, err, want)
	}
}

func TestADamagedModelIsRefusedOrPredictsNumbers(t *testing.T) {
	p, x := newTable(1, 20, 4, normal(0, 1), bag(12, 2, 1)).regress(true).problem(0, 1)
	m, err := standard.Fit(t.Context(), p)
	if err != nil {
		t.Fatal(err)
	}
	data, _ := m.MarshalBinary()
	got := make([]float64, 4)
	loaded, err := Learner{}.Load(data)
	if err != nil || loaded.Probabilities(got, x) != nil || !slices.Equal(got, predict(t, standard, p, x)) {
		t.Fatalf("the whole model gave %v, %v", got, err)
	}
	for at := 0; at < len(data); at += 8 {
		for _, value := range []float64{-1, 0, 0.5, 1, 1e12, math.NaN(), math.Inf(1)} {
			damaged := slices.Clone(data)
			copy(damaged[at:], numeric.Pack([]float64{value})[8:])
			loaded, err := Learner{}.Load(damaged)
			if err == nil && loaded.Probabilities(got, x) == nil && !all(got, isFinite) {
				t.Errorf("%v at byte %d gives %v", value, at, got)
			}
		}
	}
}
