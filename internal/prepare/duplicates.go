package prepare

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/tandem-fs/tandem/internal/data/dataset"
	"github.com/tandem-fs/tandem/internal/data/table"
	"github.com/tandem-fs/tandem/internal/job/search"
)

const (
	// Fewer copies than one row in rowsPerCopy cannot move a figure by much.
	rowsPerCopy = 100
	// Rows of a few coarse columns coincide by themselves. Copies must be overChance times as many.
	overChance = 20
	// Rows that coincide also conflict in their labels, which copies hardly do.
	copiesPerConflict = 20
)

// warnOfDuplicates counts the held-out rows of a partition whose features and label recur in a row that trains for them.
func (c *checker) warnOfDuplicates(data *dataset.Dataset, parts []uint16) {
	type split struct{ copies, conflicts int }
	var validation, test split
	var example [2]int
	for row, twin := range twins(data.Columns, parts) {
		own := &validation
		if parts[row] == search.TestPart {
			own = &test
		}
		if data.Rows.Labels[row] != data.Rows.Labels[twin] {
			own.conflicts++
		} else if own.copies++; example[0] == 0 {
			example = [2]int{row + 1, twin + 1}
		}
	}
	var counts []string
	report := func(s split, rows int, noun string) {
		if s.copies > 0 && s.copies*rowsPerCopy >= rows && rarerThan(data.Columns, float64(s.copies)/overChance/float64(rows)/float64(len(parts))) {
			counts = append(counts, fmt.Sprintf("%d of the %s", s.copies, count(rows, noun)))
		}
	}
	testRows := occurrences(parts, search.TestPart)
	report(validation, len(parts)-testRows-occurrences(parts, search.TrainPart), "validation row")
	report(test, testRows, "test row")
	if counts != nil && (validation.conflicts+test.conflicts)*copiesPerConflict <= validation.copies+test.copies {
		c.warn("some rows have a copy in another split, so the figures may be too good: %s (row %d equals row %d, for one)",
			strings.Join(counts, " and "), example[0], example[1])
	}
}

// twins yields each held-out row whose features recur in another part, test rows aside, and the first row that has them.
func twins(columns []*table.Column, parts []uint16) iter.Seq2[int, int] {
	rows, hashes := recurringRows(columns, len(parts))
	first, firstElsewhere := map[uint64]int{}, map[uint64]int{}
	for _, row := range rows {
		if parts[row] == search.TestPart {
			continue
		}
		if twin, seen := first[hashes[row]]; !seen {
			first[hashes[row]] = row
		} else if _, seen := firstElsewhere[hashes[row]]; !seen && parts[twin] != parts[row] {
			firstElsewhere[hashes[row]] = row
		}
	}
	return func(yield func(row, twin int) bool) {
		for _, row := range rows {
			twin, found := first[hashes[row]]
			if found && parts[twin] == parts[row] {
				twin, found = firstElsewhere[hashes[row]]
			}
			if found && parts[row] != search.TrainPart && !yield(row, twin) {
				return
			}
		}
	}
}

// recurringRows returns the rows that may equal another, and hashes by row that say which do.
// It reads the richest columns first and drops the rows that already stand alone, so that most cells are never read.
func recurringRows(columns []*table.Column, size int) (rows []int, hashes []uint64) {
	columns = slices.Clone(columns)
	slices.SortStableFunc(columns, func(a, b *table.Column) int { return cmp.Compare(len(b.Keys), len(a.Keys)) })
	rows, hashes = upTo(size), make([]uint64, size)
	for i, column := range columns {
		visited := rows
		if column.Sparse != nil && len(column.Sparse.At) < len(rows) {
			visited = make([]int, len(column.Sparse.At))
			for at, row := range column.Sparse.At {
				visited[at] = int(row)
			}
		}
		for _, row := range visited {
			if cell := hashCell(column, row); cell != 0 {
				hashes[row] = mix(hashes[row]+uint64(i), cell)
			}
		}
		if done := i + 1; done&i == 0 || done == len(columns) { // at each power of two
			rows = dropLoners(rows, hashes)
		}
	}
	return rows, hashes
}

// dropLoners drops most rows whose hash no other has. A table of buckets is far quicker than a map.
func dropLoners(rows []int, hashes []uint64) []int {
	shift := bits.LeadingZeros64(uint64(4 * len(rows)))
	buckets := make([]uint8, 1<<(64-shift))
	for _, row := range rows {
		buckets[hashes[row]>>shift] = min(buckets[hashes[row]>>shift]+1, 2)
	}
	return slices.DeleteFunc(rows, func(row int) bool { return buckets[hashes[row]>>shift] == 1 })
}

// rarerThan reports whether two rows would be equal less often than a chance, were the columns independent.
func rarerThan(columns []*table.Column, chance float64) bool {
	const mostRows = 500
	equal, counts := 1.0, map[uint64]int{}
	for _, column := range columns {
		clear(counts)
		rows, pairs := min(column.Rows(), mostRows), 0
		for i := range rows {
			cell := hashCell(column, i*column.Rows()/rows)
			pairs += counts[cell]
			counts[cell]++
		}
		if equal *= float64(pairs+1) / float64(rows*(rows-1)/2+1); equal < chance {
			return true
		}
	}
	return false
}

// hashCell is 0 for a zero, and for a cell without entries.
func hashCell(column *table.Column, row int) (hash uint64) {
	if column.Kind == table.Number {
		if x := valueOf(column, row); x != 0 {
			hash = math.Float64bits(x)
		}
		return hash
	}
	for at := column.Offsets[row]; at < column.Offsets[row+1]; at++ {
		if hash = mix(hash, uint64(column.Codes[at])); column.Values != nil {
			hash = mix(hash, math.Float64bits(column.Values[at]))
		}
	}
	return hash
}

// mix folds a value into a hash with the finaliser of SplitMix64. Unlike hash/maphash it is the same in every process.
func mix(hash, value uint64) uint64 {
	x := hash ^ value + 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
