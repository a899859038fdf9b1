package logistic

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tandem-fs/tandem/internal/learn/fast"
	"github.com/tandem-fs/tandem/internal/learn/learnertest"
	"github.com/tandem-fs/tandem/learner"
)

// A table is columns of features. Its first rows train, and the rest are scored.
type table struct {
	random  *rand.Rand
	columns [][][]float64
	labels  []int32
	frame   fast.Frame
}

func newTable(seed uint64, train, scored, classes int) *table {
	t := &table{random: rand.New(rand.NewPCG(seed, 0))}
	for row := range train + scored {
		t.labels = append(t.labels, int32(row%classes))
	}
	t.frame = fast.Frame{Train: learner.Problem{Labels: t.labels[:train], Classes: classes, Seed: seed}, Scored: scored}
	return t
}

// add appends a column of one feature.
func (t *table) add(value func(row int) float64) {
	feature := make([]float64, len(t.labels))
	for row := range feature {
		feature[row] = value(row)
	}
	t.columns = append(t.columns, [][]float64{feature})
}

// addNumbers appends normal columns in which one class lies apart from the rest by up to some distance.
func (t *table) addNumbers(count int, distance float64) {
	for range count {
		class, gap := t.labels[t.random.IntN(len(t.labels))], distance*t.random.Float64()
		t.add(func(row int) float64 {
			if t.labels[row] == class {
				return t.random.NormFloat64() + gap
			}
			return t.random.NormFloat64()
		})
	}
}

// addBag appends a column of words, of which a row draws some. A share of those tell its class.
func (t *table) addBag(words, draws int, telling float64) {
	bag := make([][]float64, words)
	for word := range bag {
		bag[word] = make([]float64, len(t.labels))
	}
	classes := t.frame.Train.Classes
	for row, label := range t.labels {
		for range draws {
			word := int(float64(words) * math.Pow(t.random.Float64(), 3))
			if t.random.Float64() < telling {
				word = (word/classes*classes + int(label)) % words
			}
			bag[word][row] = 1
		}
	}
	t.columns = append(t.columns, bag)
}

// addAwkward appends a copy of the first column, a mixture of the first two, a constant and a column of zeros.
func (t *table) addAwkward() {
	first, second := t.columns[0][0], t.columns[1][0]
	t.add(func(row int) float64 { return first[row] })
	t.add(func(row int) float64 { return first[row] - 2*second[row] })
	t.add(func(int) float64 { return 3 })
	t.add(func(int) float64 { return 0 })
}

func (t *table) all() []int { return upTo(len(t.columns)) }

func upTo(n int) []int {
	numbers := make([]int, n)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}

func (t *table) matrix(columns []int, from, to int) *learner.Matrix {
	x := &learner.Matrix{Offsets: []int32{0}, Columns: []int32{0}}
	var features [][]float64
	for _, c := range columns {
		features = append(features, t.columns[c]...)
		x.Columns = append(x.Columns, int32(len(features)))
	}
	for row := from; row < to; row++ {
		for j, feature := range features {
			if feature[row] != 0 {
				x.Indices = append(x.Indices, int32(j))
				x.Values = append(x.Values, feature[row])
			}
		}
		x.Offsets = append(x.Offsets, int32(len(x.Values)))
	}
	return x
}

func (t *table) problem(columns []int) (train learner.Problem, scored *learner.Matrix) {
	train = t.frame.Train
	train.X = t.matrix(columns, 0, len(train.Labels))
	return train, t.matrix(columns, len(train.Labels), len(t.labels))
}

// fit returns the predictions of Fit's model, in planes.
func (t *table) fit(tb testing.TB, l Learner, columns []int) []float64 {
	tb.Helper()
	train, scored := t.problem(columns)
	byRow, err := learnertest.Predict(tb.Context(), l, train, scored)
	if err != nil {
		tb.Fatal(err)
	}
	planes := make([]float64, len(byRow))
	for i, p := range byRow {
		planes[i%train.Classes*t.frame.Scored+i/train.Classes] = p
	}
	return planes
}

func (t *table) terms(l Learner, columns []int) (terms []fast.Term) {
	for _, c := range columns {
		terms = append(terms, l.StandIn().Column(t.frame, column{t, c}))
	}
	return terms
}

func (t *table) scorer(tb testing.TB, l Learner, columns []int) fast.Scorer {
	tb.Helper()
	b, err := l.StandIn().Base(tb.Context(), t.frame, t.terms(l, columns))
	if err != nil {
		tb.Fatal(err)
	}
	return b.NewScorer()
}

// A column implements fast.Column.
type column struct {
	table *table
	index int
}

func (c column) Index() int { return c.index }

func (c column) IsDense() bool {
	features := c.table.columns[c.index]
	return len(features) == 1 && !slices.Contains(features[0], 0)
}

func (c column) Sparse() (train, scored *learner.Matrix) {
	p, scored := c.table.problem([]int{c.index})
	return p.X, scored
}

func (c column) Dense(train, scored []float64) {
	values := c.table.columns[c.index][0]
	copy(train, values)
	copy(scored, values[len(train):])
}

// An example is a table with its learner.
type example struct {
	name string
	Learner
	*table
}

// examples returns tables that are hard on a solver, with two classes and with more.
func examples() (all []example) {
	for _, classes := range []int{2, 3, 10} {
		add := func(name string, c float64, rows int, fill func(*table)) {
			t := newTable(uint64(len(all)), rows, 41, classes)
			fill(t)
			all = append(all, example{name, Learner{C: c}, t})
		}
		add("plain", 1, 301, func(t *table) { t.addNumbers(8, 1.5) })
		add("strong penalty", 1e-4, 100, func(t *table) { t.addNumbers(4, 1.5) })
		add("separable", 1, 90, func(t *table) { t.addNumbers(12, 20) })
		add("separable, weak penalty", 1e3, 90, func(t *table) { t.addNumbers(12, 10) })
		add("awkward", 100, 150, func(t *table) {
			t.addNumbers(4, 2)
			t.addAwkward()
		})
		add("wide", 1, 30, func(t *table) { t.addNumbers(120, 1) })
		add("unscaled", 1, 200, func(t *table) {
			t.addNumbers(3, 1)
			t.add(func(row int) float64 { return 1000 + 300*(t.columns[0][0][row]+t.random.NormFloat64()) })
			t.add(func(row int) float64 { return 1e-4 * t.columns[1][0][row] })
		})
		add("words", 3, 300, func(t *table) {
			t.addBag(130, 5, 0.4)
			t.addNumbers(2, 1)
			t.addBag(12, 1, 0.2)
		})
		add("weights and absent classes", 0.5, 120, func(t *table) {
			t.addNumbers(5, 2)
			t.frame.Train = learnertest.Weighted(t.frame.Train)
			t.frame.Train.Classes += 2
			for row := range t.labels {
				t.labels[row]++
			}
		})
	}
	return all
}

func largestGap(a, b []float64) (gap float64) {
	for i := range a {
		gap = max(gap, math.Abs(a[i]-b[i]))
	}
	return gap
}
