package family

import (
	"math"
	"slices"
	"strings"

	"github.com/tandem-fs/tandem/internal/data/table"
)

// A Tally holds one family's columns for a run of rows, and writes to the last of them.
// A column begins when it is first named.
type Tally struct {
	row   int
	parts map[string]*columnPart
}

// A columnPart is a Tally's rows of one column.
type columnPart struct {
	keys *table.Gatherer
	// A column of numbers has these instead. A row that is not listed holds 0.
	rows    []int
	numbers []float64
}

func (t *Tally) columnPart(name string, kind table.Kind) *columnPart {
	c := t.parts[name]
	if c == nil {
		c = new(columnPart)
		if kind != table.Number {
			c.keys = table.NewGatherer(kind)
		}
		t.parts[strings.Clone(name)] = c // so that callers' names stay on the stack
	}
	return c
}

// A bag is the current row of a column that counts strings.
type bag struct {
	keys *table.Gatherer
	row  int
}

func (t *Tally) bag(name string) bag { return bag{t.columnPart(name, table.Bag).keys, t.row} }

// add counts the string that some pieces spell.
func (b bag) add(pieces ...string) { b.keys.Add(b.row, pieces...) }

func (b bag) addAll(keys []string) {
	for _, key := range keys {
		b.add(key)
	}
}

// text sets a value, unless it is empty.
func (t *Tally) text(name, value string) {
	if c := t.columnPart(name, table.Text); value != "" {
		c.keys.Add(t.row, value)
	}
}

// count adds to a number that starts at 0.
func (t *Tally) count(name string, n int) {
	c := t.columnPart(name, table.Number)
	if last := len(c.rows) - 1; last >= 0 && c.rows[last] == t.row {
		c.numbers[last] += float64(n)
	} else {
		c.rows = append(c.rows, t.row)
		c.numbers = append(c.numbers, float64(n))
	}
}

// measure sets a number that may be NaN, for missing. A family sets it in every row.
func (t *Tally) measure(name string, value float64) {
	c := t.columnPart(name, table.Number)
	c.rows = append(c.rows, t.row)
	c.numbers = append(c.numbers, value)
}

func join(name string, rows int, parts []*columnPart) *table.Column {
	if parts[0].keys != nil {
		keys := make([]*table.Gatherer, len(parts))
		for i, part := range parts {
			keys[i] = part.keys
		}
		return table.Gathered(name, rows, keys)
	}
	numbers := make([]float64, rows)
	for _, part := range parts {
		for i, row := range part.rows {
			numbers[row] = part.numbers[i]
		}
	}
	return table.NewNumbers(name, numbers)
}

// minMeanMax returns the least, mean and most of some numbers, or NaN if there are none.
func minMeanMax(numbers []int) (least, mean, most float64) {
	if len(numbers) == 0 {
		return math.NaN(), math.NaN(), math.NaN()
	}
	sum := 0
	for _, n := range numbers {
		sum += n
	}
	return float64(slices.Min(numbers)), float64(sum) / float64(len(numbers)), float64(slices.Max(numbers))
}

// mostFrequent returns the most frequent key, or "" if there is none. Of several, it is the one seen first.
func mostFrequent(keys []string) string {
	counts := make(map[string]int, 8)
	for _, key := range keys {
		counts[key]++
	}
	best, most := "", 0
	for _, key := range keys {
		if counts[key] > most {
			best, most = key, counts[key]
		}
	}
	return best
}

// distinct returns keys sorted and without repeats, in the same memory.
func distinct(keys []string) []string {
	slices.Sort(keys)
	return slices.Compact(keys)
}
