package logistic

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/tandem-fs/tandem/internal/learn/fast"
)

func (t *table) score(tb testing.TB, l Learner, s fast.Scorer, add, remove []int) []float64 {
	tb.Helper()
	planes, err := s.Score(t.terms(l, add), t.terms(l, remove))
	if err != nil {
		tb.Fatal(err)
	}
	return slices.Clone(planes)
}

func moved(base, add, remove []int) []int {
	set := slices.DeleteFunc(slices.Concat(base, add), func(c int) bool { return slices.Contains(remove, c) })
	slices.Sort(set)
	return set
}

// meanGap returns the share of the probability that differs, in the mean row.
func (t *table) meanGap(a, b []float64) (gap float64) {
	for i := range a {
		gap += math.Abs(a[i]-b[i]) / 2 / float64(t.frame.Scored)
	}
	return gap
}

func TestStandInIsCloseToFit(t *testing.T) {
	for _, e := range examples() {
		all := e.all()
		last, limit := all[len(all)-1:], 0.004
		if e.C >= 1000 && e.frame.Train.Classes == 10 {
			limit = 0.025 // nine rows a class and hardly a penalty leave the optimum nearly flat
		}
		for _, move := range []struct{ base, add, remove []int }{
			{nil, all[:1], nil}, {nil, all, nil}, {all, nil, nil},
			{all[1:], all[:1], nil}, {all[:len(all)-1], last, nil},
			{all, nil, all[:1]}, {all, nil, last}, {all, nil, all[1:]},
			{all[:2], last, all[:1]},
		} {
			got := e.score(t, e.Learner, e.scorer(t, e.Learner, move.base), move.add, move.remove)
			gap := e.meanGap(got, e.fit(t, e.Learner, moved(move.base, move.add, move.remove)))
			if !(gap < limit) {
				t.Errorf("%s, %d classes, %d columns + %d − %d: off by %.4f",
					e.name, e.frame.Train.Classes, len(move.base), len(move.add), len(move.remove), gap)
			}
		}
	}
}

func TestStandInForgetsEarlierCandidates(t *testing.T) {
	for _, e := range examples() {
		base := []int{0, 1}
		used := e.scorer(t, e.Learner, base)
		for _, move := range [][2][]int{{e.all()[2:], nil}, {nil, {0}}, {{2}, nil}, {{2}, {1}}, {nil, nil}} {
			want := e.score(t, e.Learner, e.scorer(t, e.Learner, base), move[0], move[1])
			if !slices.Equal(e.score(t, e.Learner, used, move[0], move[1]), want) {
				t.Errorf("%s, %d classes: the move %v depends on those before it", e.name, e.frame.Train.Classes, move)
			}
		}
	}
}

// merits returns the log likelihood, the rows that are right, and the sum of the reciprocal ranks.
func (t *table) merits(planes []float64) (merits [3]float64) {
	rows := t.frame.Scored
	for row, label := range t.labels[len(t.labels)-rows:] {
		own, rank := planes[int(label)*rows+row], 1.0
		for class := range t.frame.Train.Classes {
			if planes[class*rows+row] > own {
				rank++
			}
		}
		merits[0] += math.Log(own)
		merits[1] += math.Floor(1 / rank)
		merits[2] += 1 / rank
	}
	return merits
}

func TestShortlistHoldsTheBest(t *testing.T) {
	l := Learner{C: 1}
	for _, classes := range []int{2, 4} {
		table := newTable(1, 400, 400, classes)
		table.addNumbers(12, 5)
		table.addNumbers(12, 0.5)
		table.addNumbers(20, 0)
		for range 4 {
			table.addBag(10, 1, 0.1)
		}
		all := table.all()
		for _, base := range [][]int{nil, all[:1], all[:5], all[12:24], all[8:]} {
			scorer := table.scorer(t, l, base)
			var rough, exact [][3]float64
			for _, c := range all {
				add, remove := []int{c}, []int(nil)
				if slices.Contains(base, c) {
					add, remove = nil, add
				}
				if set := moved(base, add, remove); len(set) > 0 {
					rough = append(rough, table.merits(table.score(t, l, scorer, add, remove)))
					exact = append(exact, table.merits(table.fit(t, l, set)))
				}
			}
			for metric, name := range []string{"log loss", "accuracy", "MRR"} {
				order := upTo(len(rough))
				compare := func(a, b [3]float64) int { return cmp.Compare(a[metric], b[metric]) }
				slices.SortStableFunc(order, func(a, b int) int { return compare(rough[b], rough[a]) })
				best := slices.MaxFunc(exact, compare)
				if !slices.ContainsFunc(order[:8], func(i int) bool { return exact[i][metric] == best[metric] }) {
					t.Errorf("%d classes, from %v: the best by %s is not among the first 8", classes, base, name)
				}
			}
		}
	}
}

func TestStandInRefusesValuesThatOverflow(t *testing.T) {
	l, table := Learner{C: 1}, newTable(1, 20, 5, 2)
	table.add(func(row int) float64 { return 1e200 * float64(1+row) })
	terms := table.terms(l, table.all())
	_, ofBase := l.StandIn().Base(t.Context(), table.frame, terms)
	_, ofMove := table.scorer(t, l, nil).Score(terms, nil)
	if !errors.Is(ofBase, fast.ErrNotFinite) || !errors.Is(ofMove, fast.ErrNotFinite) {
		t.Errorf("got %v and %v", ofBase, ofMove)
	}
}

func TestScoringAllocatesNothing(t *testing.T) {
	l, table := Learner{C: 1}, newTable(1, 200, 50, 3)
	table.addNumbers(5, 3)
	scorer, add, remove := table.scorer(t, l, upTo(4)), table.terms(l, []int{4}), table.terms(l, []int{0})
	if allocations := testing.AllocsPerRun(3, func() { _, _ = scorer.Score(add, remove) }); allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}
