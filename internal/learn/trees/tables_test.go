package trees

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/tandem-fs/tandem/internal/learn/fast"
	"github.com/tandem-fs/tandem/internal/learn/learnertest"
	"github.com/tandem-fs/tandem/learner"
)

// A table's rows are the training rows, which Problem describes, and then the scored rows.
type table struct {
	learner.Problem
	rows [][]float64
	// truth has every row's class or target.
	truth []float64
}

// A design says how to draw a table. One class makes it a regression.
type design struct {
	training, scored, columns, classes int
	// value draws a cell, and signal is what a row's class or target follows, with some noise.
	value  func(random *rand.Rand, column int) float64
	signal func(row []float64) float64
}

func normal(random *rand.Rand, _ int) float64 { return random.NormFloat64() }

// mixed draws columns that are normal, partly missing, mostly zero, and of a few values, in turn.
func mixed(random *rand.Rand, column int) float64 {
	x, chance := random.NormFloat64(), random.Float64()
	switch {
	case column%4 == 1 && chance < 0.2, column%8 == 6 && chance < 0.03:
		return math.NaN()
	case column%4 == 2 && chance > 0.15:
		return 0
	case column%4 == 3:
		return math.Round(x)
	}
	return x
}

// curved depends on the first four columns, and on whether the second is missing.
func curved(row []float64) float64 {
	second := row[1]
	if math.IsNaN(second) {
		second = 1
	}
	return math.Sin(2*row[0]) + second*row[3]/2 + 2*row[2] + second/2
}

func (d design) draw(seed uint64) table {
	random := rand.New(rand.NewPCG(seed, 0))
	t := table{Problem: learner.Problem{Classes: d.classes, Seed: seed, Labels: make([]int32, d.training)}}
	for range d.training + d.scored {
		row := make([]float64, d.columns)
		for column := range row {
			row[column] = d.value(random, column)
		}
		y := d.signal(row) + random.NormFloat64()/2
		if d.classes > 1 {
			y = math.Floor(float64(d.classes) / (1 + math.Exp(-y)))
		}
		t.rows = append(t.rows, row)
		t.truth = append(t.truth, y)
	}
	t.X = learnertest.Matrix(t.rows[:d.training]...)
	if d.classes == 1 {
		t.Targets = t.truth[:d.training]
		return t
	}
	for row := range t.Labels {
		t.Labels[row] = int32(t.truth[row])
	}
	return t
}

func (t table) scored() *learner.Matrix { return learnertest.Matrix(t.rows[len(t.Labels):]...) }

func (t table) predict(tb testing.TB, l Learner) []float64 {
	tb.Helper()
	got, err := learnertest.Predict(tb.Context(), l, t.Problem, t.scored())
	if err != nil {
		tb.Fatal(err)
	}
	return got
}

// loss returns the mean squared error or log loss of predictions that lie row after row.
func (t table) loss(predicted []float64) (mean float64) {
	truth := t.truth[len(t.Labels):]
	for row, y := range truth {
		if t.Classes == 1 {
			mean += (predicted[row] - y) * (predicted[row] - y)
		} else {
			mean -= math.Log(predicted[row*t.Classes+int(y)])
		}
	}
	return mean / float64(len(truth))
}

func (t table) frame() fast.Frame {
	frame := fast.Frame{Train: t.Problem, Scored: len(t.rows) - len(t.Labels)}
	frame.Train.X = nil
	return frame
}

func (t table) terms(l fast.Learner, columns ...int) (terms []fast.Term) {
	for _, index := range columns {
		terms = append(terms, l.Column(t.frame(), column{table: t, index: index}))
	}
	return terms
}

func (t table) scorer(tb testing.TB, l fast.Learner, columns ...int) fast.Scorer {
	tb.Helper()
	base, err := l.Base(tb.Context(), t.frame(), t.terms(l, columns...))
	if err != nil {
		tb.Fatal(err)
	}
	return base.NewScorer()
}

// score returns a scorer's predictions row after row.
func (t table) score(tb testing.TB, s fast.Scorer, add, remove []fast.Term) []float64 {
	tb.Helper()
	planes, err := s.Score(add, remove)
	if err != nil {
		tb.Fatal(err)
	}
	byRow, rows := make([]float64, len(planes)), len(planes)/t.Classes
	for i, p := range planes {
		byRow[i%rows*t.Classes+i/rows] = p
	}
	return byRow
}

// A column is a dense fast.Column.
type column struct {
	fast.Column
	table table
	index int
}

func (c column) Index() int    { return c.index }
func (c column) IsDense() bool { return true }

func (c column) Dense(train, scored []float64) {
	for row := range train {
		train[row] = c.table.rows[row][c.index]
	}
	for row := range scored {
		scored[row] = c.table.rows[len(train)+row][c.index]
	}
}

func upTo(n int) (columns []int) {
	for column := range n {
		columns = append(columns, column)
	}
	return columns
}
