package prepare

import (
	"cmp"
	"math"
	"slices"

	"github.com/tandem-fs/tandem/internal/data/table"
)

// A poll finds the commonest class among rows that come class by class.
type poll struct{ class, most, last, run, rows int32 }

func (p *poll) add(class int32) {
	if class != p.last {
		p.last, p.run = class, 0
	}
	if p.run, p.rows = p.run+1, p.rows+1; p.run > p.most {
		p.class, p.most = class, p.run
	}
}

// valueOf returns a number, or the code of a text. A missing one is a value like any other, far from the rest.
func valueOf(column *table.Column, row int) float64 {
	if column.Kind == table.Number {
		if x := column.Number(row); !math.IsNaN(x) {
			return x
		}
	} else if at := column.Offsets[row]; at < column.Offsets[row+1] {
		return float64(column.Codes[at])
	}
	return -math.MaxFloat64
}

// learnValues gives a row the commonest class of the rows with its text, or with the number nearest to its own.
func learnValues(column *table.Column, h half) rule {
	type example struct {
		value float64
		class int32
	}
	examples := make([]example, 0, glanceRows)
	for class, rows := range h {
		for _, row := range rows {
			examples = append(examples, example{valueOf(column, row), int32(class)})
		}
	}
	slices.SortFunc(examples, func(a, b example) int {
		if a.value == b.value {
			return int(a.class - b.class)
		}
		return cmp.Compare(a.value, b.value)
	})
	values, polls := make([]float64, 0, len(examples)), make([]poll, 0, len(examples))
	for i, e := range examples {
		if i == 0 || e.value != examples[i-1].value {
			values, polls = append(values, e.value), append(polls, poll{})
		}
		polls[len(polls)-1].add(e.class)
	}
	return func(row int) int32 {
		x := valueOf(column, row)
		at, found := slices.BinarySearch(values, x)
		if !found && (column.Kind != table.Number || len(values) == 0) {
			return missing
		}
		if at == len(values) || at > 0 && x-values[at-1] < values[at]-x {
			at--
		}
		return polls[at].class
	}
}

// A markerLearner looks for marks that belong to one class: keys of a bag or text, or a number's not being 0.
// Its memory serves one rule at a time.
type markerLearner struct {
	polls []poll
	seen  []int32
	marks []int32
}

// learn gives a row the class of its commonest marker, or else the commonest class of the rows that have none.
func (m *markerLearner) learn(columns []*table.Column, h half) rule {
	const fewestRows, purity = 8, 0.95
	for _, mark := range m.seen {
		m.polls[mark] = poll{}
	}
	width := 0
	for _, column := range columns {
		width += max(len(column.Keys), 1)
	}
	m.seen, m.polls = m.seen[:0], append(m.polls, make([]poll, max(width-len(m.polls), 0))...)
	for class, rows := range h {
		for _, row := range rows {
			for _, mark := range m.marksOf(columns, row) {
				if m.polls[mark].add(int32(class)); m.polls[mark].rows == 1 {
					m.seen = append(m.seen, mark)
				}
			}
		}
	}
	best := func(row int) (found poll) {
		for _, mark := range m.marksOf(columns, row) {
			p := m.polls[mark]
			if p.most > found.most && float64(p.most) >= purity*float64(p.rows) && (p.most >= fewestRows || 2*int(p.most) > len(h[p.class])) {
				found = p
			}
		}
		return found
	}
	var unmarked poll
	for class, rows := range h {
		for _, row := range rows {
			if best(row).rows == 0 {
				unmarked.add(int32(class))
			}
		}
	}
	return func(row int) int32 { return cmp.Or(best(row), unmarked).class }
}

// marksOf numbers a row's marks across the columns. The next call overwrites them.
func (m *markerLearner) marksOf(columns []*table.Column, row int) []int32 {
	var first int32
	m.marks = m.marks[:0]
	for _, column := range columns {
		if column.Kind != table.Number {
			for _, code := range column.Codes[column.Offsets[row]:column.Offsets[row+1]] {
				m.marks = append(m.marks, first+code)
			}
		} else if column.Number(row) != 0 {
			m.marks = append(m.marks, first)
		}
		first += int32(max(len(column.Keys), 1))
	}
	return m.marks
}
