package scatter_test

import (
	"fmt"
	"runtime"
	"slices"
	"testing"

	"github.com/tandem-fs/tandem/internal/learn/fast"
	"github.com/tandem-fs/tandem/internal/learn/lda"
	"github.com/tandem-fs/tandem/internal/learn/learnertest"
	"github.com/tandem-fs/tandem/internal/learn/ridge"
	"github.com/tandem-fs/tandem/learner"
)

// A column is some features of a table. It implements fast.Column.
type column struct {
	table
	index int
}

func (c column) Index() int { return c.index }
func (c column) IsDense() bool {
	return len(c.Train[0]) == 1
}

func (c column) Sparse() (train, scored *learner.Matrix) {
	return learnertest.Matrix(c.Train...), learnertest.Matrix(c.Scored...)
}

func (c column) Dense(train, scored []float64) {
	copy(train, slices.Concat(c.Train...))
	copy(scored, slices.Concat(c.Scored...))
}

// narrowed returns the table with some of its features.
func (t table) narrowed(features []int) table {
	pick := func(rows [][]float64) (picked [][]float64) {
		for _, row := range rows {
			var own []float64
			for _, feature := range features {
				own = append(own, row[feature])
			}
			picked = append(picked, own)
		}
		return picked
	}
	t.Train, t.Scored = pick(t.Train), pick(t.Scored)
	return t
}

// columnsOf groups features: six alone, the one-hot ones, two alone, and all the rest.
func columnsOf(features int) [][]int {
	columns := [][]int{{0}, {1}, {2}, {3}, {4}, {5}, {6, 7, 8, 9}, {10}, {11}}
	var rest []int
	for feature := 12; feature < features; feature++ {
		rest = append(rest, feature)
	}
	if rest != nil {
		columns = append(columns, rest)
	}
	return columns
}

func frameOf(t table) fast.Frame {
	frame := fast.Frame{Train: t.problem(), Scored: len(t.Scored)}
	frame.Train.X = nil
	return frame
}

// checkMoves holds every single move from a few bases, and a swap, to what exact gives for the same features.
// The learner must give its very bits, and the stand-in must be close.
func checkMoves(t *testing.T, l fast.Screened, data table, frame fast.Frame, exact func(table) []float64) {
	t.Helper()
	checkMovesWithin(t, 0, l.(fast.Learner), data, frame, exact)
	checkMovesWithin(t, 1e-8, l.StandIn(), data, frame, exact)
}

func checkMovesWithin(
	t *testing.T, tolerance float64, l fast.Learner, data table, frame fast.Frame, exact func(table) []float64,
) {
	t.Helper()
	columns := columnsOf(len(data.Train[0]))
	var terms []fast.Term
	for i, features := range columns {
		terms = append(terms, l.Column(frame, column{data.narrowed(features), i}))
	}
	for _, inBase := range []int{0, 0b1011001, 0b10111111, 1<<len(columns) - 1} {
		base, err := l.Base(t.Context(), frame, pick(terms, inBase))
		if err != nil {
			t.Fatal(err)
		}
		scorer := base.NewScorer()
		for moved := range len(columns) + 1 {
			wanted := inBase ^ 1<<moved
			if moved == len(columns) {
				wanted = inBase ^ 0b110001000
			}
			planes, err := scorer.Score(pick(terms, wanted&^inBase), pick(terms, inBase&^wanted))
			if err != nil {
				t.Fatal(err)
			}
			want := exact(data.narrowed(slices.Concat(pick(columns, wanted)...)))
			if wanted == 0 && !frame.LeaveOneOut {
				want = slices.Repeat(frame.Train.Priors(), frame.Scored)
			}
			what := fmt.Sprintf("columns %b from %b", wanted, inBase)
			expectClose(t, what, byRow(planes, data.classes), want, tolerance)
		}
	}
}

func pick[T any](all []T, mask int) (picked []T) {
	for i, one := range all {
		if mask>>i&1 == 1 {
			picked = append(picked, one)
		}
	}
	return picked
}

func byRow(planes []float64, classes int) (values []float64) {
	for i := range planes {
		values = append(values, planes[i%classes*len(planes)/classes+i/classes])
	}
	return values
}

func TestScorersAgreeWithFit(t *testing.T) {
	for _, c := range []struct {
		learner fast.Screened
		classes int
	}{
		{ridge.Learner{Penalty: 0.5}, 1}, {ridge.Learner{Penalty: 0.5}, 2}, {ridge.Learner{Penalty: 30}, 3},
		{lda.Learner{}, 2}, {lda.Learner{}, 3}, {lda.Learner{Shrinkage: 0.2}, 3},
	} {
		for _, s := range shapes(c.classes) {
			t.Run(fmt.Sprintf("%#v, %d classes, %s", c.learner, c.classes, s.name), func(t *testing.T) {
				data := s.table()
				checkMoves(t, c.learner, data, frameOf(data), func(own table) []float64 {
					return own.predict(t, c.learner)
				})
			})
		}
	}
}

func leaveOneOut(t *testing.T, l ridge.Learner, data table) []float64 {
	t.Helper()
	got, err := l.LeaveOneOut(t.Context(), data.problem())
	if err != nil {
		t.Fatal(err)
	}
	return got
}

func TestScorersLeaveOneOut(t *testing.T) {
	l := ridge.Learner{Penalty: 2}
	for _, s := range slices.Concat(shapes(1), shapes(3)) {
		data := s.table()
		data.Scored = data.Train
		frame := frameOf(data)
		frame.LeaveOneOut = true
		checkMoves(t, l, data, frame, func(own table) []float64 { return leaveOneOut(t, l, own) })
	}
}

func without[T any](values []T, i int) []T {
	if values == nil {
		return nil
	}
	return slices.Concat(values[:i], values[i+1:])
}

func TestLeaveOneOutEqualsAFitWithoutEachRow(t *testing.T) {
	l := ridge.Learner{Penalty: 2}
	for _, s := range slices.Concat(shapes(1), shapes(3)) {
		data := s.table()
		for row, got := range slices.Collect(slices.Chunk(leaveOneOut(t, l, data), s.classes)) {
			want := table{
				Train: without(data.Train, row), Labels: without(data.Labels, row), Scored: data.Train[row : row+1],
				Targets: without(data.Targets, row), Weights: without(data.Weights, row), classes: s.classes,
			}.predict(t, l)
			if s.classes == 1 {
				expectClose(t, s.name, got, want, 1e-9)
			} else if slices.Index(got, slices.Max(got)) != slices.Index(want, slices.Max(want)) {
				t.Errorf("%s: row %d gets %v, and %v from a fit without it", s.name, row, got, want)
			}
		}
	}
}

func TestMemoryGrowsWithTheValues(t *testing.T) {
	allocated := func(l learner.Learner, s shape) float64 {
		p := s.table().problem()
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		if _, err := l.Fit(t.Context(), p); err != nil {
			t.Fatal(err)
		}
		runtime.ReadMemStats(&after)
		return float64(after.TotalAlloc - before.TotalAlloc)
	}
	for _, l := range []learner.Learner{ridge.Learner{Penalty: 1}, lda.Learner{}, lda.Learner{Shrinkage: 0.1}} {
		for _, s := range []shape{
			{name: "dense", rows: 30, features: 600, classes: 2, filled: 1},
			{name: "a bag", rows: 520, features: 800, classes: 2, filled: 0.01},
		} {
			narrow := allocated(l, s)
			s.features *= 4
			if wide := allocated(l, s); wide > 5*narrow {
				t.Errorf("%#v on %s takes %v bytes, and %v for four times the features", l, s.name, narrow, wide)
			}
		}
	}
}

// BenchmarkEvaluation times a candidate in twelve forward steps, in five folds of 2,000 rows.
func BenchmarkEvaluation(b *testing.B) {
	const folds, steps, columns = 5, 12, 100
	for name, c := range map[string]struct {
		learner fast.Screened
		classes int
	}{
		"ridge on numbers": {ridge.Learner{Penalty: 1}, 1}, "ridge on classes": {ridge.Learner{Penalty: 1}, 2},
		"lda": {lda.Learner{}, 2}, "lda with shrinkage": {lda.Learner{Shrinkage: 0.1}, 2},
	} {
		b.Run(name, func(b *testing.B) {
			data := shape{rows: 1600, features: steps + columns, classes: c.classes, filled: 1}.table()
			data.Scored = data.Train[:400]
			l, frame := c.learner.StandIn(), frameOf(data)
			var terms [folds][]fast.Term
			for i := range steps + columns {
				own := column{data.narrowed([]int{i}), i}
				for fold := range terms {
					terms[fold] = append(terms[fold], l.Column(frame, own))
				}
			}
			var scorers [folds]fast.Scorer
			for i := 0; b.Loop(); i++ {
				for fold, own := range terms {
					if i%columns == 0 {
						base, err := l.Base(b.Context(), frame, own[:i/columns%steps])
						if err != nil {
							b.Fatal(err)
						}
						scorers[fold] = base.NewScorer()
					}
					if _, err := scorers[fold].Score(own[steps+i%columns:][:1], nil); err != nil {
						b.Fatal(err)
					}
				}
			}
		})
	}
}
