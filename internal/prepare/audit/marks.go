package audit

import (
	"fmt"
	"math"
	"slices"

	"github.com/tandem-fs/tandem/internal/data/dataset"
	"github.com/tandem-fs/tandem/internal/data/table"
	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/internal/prepare/split"
)

const (
	// A mark may stray into another class in one of rowsPerStray of its rows.
	rowsPerStray = 100
	// logLuck bounds the chance that a mark's rows fall into one class by luck. A table may have many columns.
	logLuck = -20
	// The share of its class that a mark must cover. A value may be a sure sign by nature, where
	// a cell's being filled seldom is.
	filledCover, valueCover, valuesCover = 0.25, 0.5, 0.9
	// Being filled, or empty, may stray in one of rowsPerSlip rows if it covers nearlyAll of its class. Records are
	// seldom kept without slips, and no honest column is missing in just one class.
	rowsPerSlip, nearlyAll = 20, 0.8
	// mostNumbers is how many of a column's numbers are followed in each class.
	mostNumbers = 8
)

// A markFinder looks for a mark: a state of a cell, such as being filled, that only one class has.
type markFinder struct {
	classes []string
	labels  []int32
	// rows come class by class, with at most one of a unit in each. Sizes counts them by class.
	rows, sizes []int
	// fewestEntries are needed in a sparse column to cover enough of any class.
	fewestEntries int
	// ends has the place in rows at which each class ends.
	ends []int
	// cells are the values that one column has in rows.
	cells []float64
}

func newMarkFinder(data *dataset.Dataset, cv twoFold) *markFinder {
	f := &markFinder{classes: data.Header.Classes, labels: data.Rows.Labels, sizes: make([]int, len(data.Header.Classes))}
	f.fewestEntries = len(f.labels)
	for i := range cv.halves[0] {
		seen := map[int32]bool{}
		for _, row := range slices.Concat(cv.halves[0][i], cv.halves[1][i]) {
			if units := data.Rows.Units; units != nil && units[row] != split.NoUnit {
				if seen[units[row]] {
					continue
				}
				seen[units[row]] = true
			}
			f.rows = append(f.rows, row)
			f.sizes[f.labels[row]]++
		}
		f.ends = append(f.ends, len(f.rows))
	}
	for _, size := range f.sizes {
		f.fewestEntries = min(f.fewestEntries, max(size/4, 5))
	}
	return f
}

// classCells yields each class that has rows, and its cells.
func (f *markFinder) classCells(yield func(class int32, cells []float64) bool) {
	start := 0
	for _, end := range f.ends {
		if end > start && !yield(f.labels[f.rows[start]], f.cells[start:end]) {
			return
		}
		start = end
	}
}

// find words a column's mark, or returns "".
func (f *markFinder) find(column *table.Column) string {
	if column.Sparse != nil && len(column.Sparse.At) < f.fewestEntries {
		return ""
	}
	f.cells = appendValues(f.cells[:0], column, f.rows)
	var filled, empty, zero, notZero majority
	for class, cells := range f.classCells {
		var empties, zeros int32
		for _, x := range cells {
			switch x {
			case missingValue:
				empties++
			case 0:
				zeros++
			}
		}
		empty.addAll(class, empties)
		filled.addAll(class, int32(len(cells))-empties)
		if column.Kind == table.Number {
			zero.addAll(class, zeros)
			notZero.addAll(class, int32(len(cells))-empties-zeros)
		}
	}
	for _, state := range []struct {
		words string
		rows  majority
		cover float64
	}{
		{"is filled", filled, filledCover}, {"is empty", empty, filledCover},
		{"is other than 0", notZero, valueCover}, {"is 0", zero, valueCover},
	} {
		if f.marks(state.rows, state.cover) {
			return fmt.Sprintf("%q %s only in the class %.60q", column.Name, state.words, f.classes[state.rows.class])
		}
	}
	if f.nearlyMarks(filled) {
		return fmt.Sprintf("%q is filled almost only in the class %.60q", column.Name, f.classes[filled.class])
	}
	if f.nearlyMarks(empty) {
		return fmt.Sprintf("%q is empty almost only in the class %.60q", column.Name, f.classes[empty.class])
	}
	if class, found := f.markedByValues(column); found {
		return fmt.Sprintf("%q has values of its own in the class %.60q", column.Name, f.classes[class])
	}
	return ""
}

// markedByValues finds a class that one value marks, or that is almost covered by several.
func (f *markFinder) markedByValues(column *table.Column) (class int32, found bool) {
	const fewestRows = 8 // of a value that counts among several
	if column.Kind == table.Bag {
		return 0, false
	}
	values := f.valuesToFollow(column)
	byValue := make([]majority, len(values))
	var filter valueFilter
	for _, x := range values {
		filter.add(x)
	}
	for class, cells := range f.classCells {
		for _, x := range cells {
			if !filter.mayHave(x) {
				continue
			}
			if at, followed := slices.BinarySearch(values, x); followed {
				byValue[at].add(class)
			}
		}
	}
	together := map[int32]majority{}
	for _, m := range byValue {
		if f.marks(m, valueCover) {
			return m.class, true
		}
		if m.most < fewestRows || !m.pure() {
			continue
		}
		sum := majority{class: m.class, most: together[m.class].most + m.most, rows: together[m.class].rows + m.rows}
		if f.marks(sum, valuesCover) {
			return m.class, true
		}
		together[m.class] = sum
	}
	return 0, false
}

// valuesToFollow lists, ascending, all of a text's values, or the first few numbers of each class.
// The rows are shuffled, so a number that covers half of a class is among those.
func (f *markFinder) valuesToFollow(column *table.Column) (values []float64) {
	for _, cells := range f.classCells {
		if column.Kind == table.Text {
			values = append(values, cells...)
			continue
		}
		start := len(values)
		for i := 0; i < len(cells) && len(values)-start < mostNumbers; i++ {
			if !slices.Contains(values[start:], cells[i]) {
				values = append(values, cells[i])
			}
		}
	}
	slices.Sort(values)
	return slices.Compact(values)
}

// A valueFilter rules out most of the values that were not added, far quicker than a search.
type valueFilter [1024]bool

func (v *valueFilter) add(x float64)          { v[bucketOf(x)] = true }
func (v *valueFilter) mayHave(x float64) bool { return v[bucketOf(x)] }

// bucketOf hashes a number to ten bits. It drops the sign, since 0 equals −0.
func bucketOf(x float64) uint64 {
	const goldenRatio = 0x9e3779b97f4a7c15
	return math.Float64bits(x) << 1 * goldenRatio >> 54
}

// marks reports whether some rows are of one class, cover a share of it, and are too many to do so by luck.
func (f *markFinder) marks(m majority, cover float64) bool { return m.pure() && f.covers(m, cover) }

// nearlyMarks is marks for rows with a few more strays, which must cover more.
func (f *markFinder) nearlyMarks(m majority) bool {
	return (m.rows-m.most)*rowsPerSlip <= m.rows && f.covers(m, nearlyAll)
}

func (f *markFinder) covers(m majority, cover float64) bool {
	size := float64(f.sizes[m.class])
	if m.rows == 0 || float64(m.most) < math.Ceil(cover*size) {
		return false
	}
	// Where one class has nearly all rows, any rows are nearly all of it.
	strays, others := float64(m.rows-m.most), float64(len(f.rows))-size
	return 10*strays*size <= others*float64(m.most) && float64(m.most)*numeric.Log(size/float64(len(f.rows))) < logLuck
}

func (m *majority) pure() bool { return (m.rows-m.most)*rowsPerStray <= m.rows }
