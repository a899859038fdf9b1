package audit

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
	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/internal/prepare/split"
)

const (
	// Fewer copies than one row in rowsPerCopy cannot move a figure by much.
	rowsPerCopy = 100
	// Rows of a few coarse columns coincide by themselves. Copies must be overChance times as many.
	overChance = 20
	// Rows that coincide also conflict in their labels, which copies hardly do.
	copiesPerConflict = 20
)

// A repetition counts the held-out rows whose features recur, with the same label or with another.
type repetition struct{ copies, conflicts int }

// copies finds the held-out rows of a trial whose features and label recur in a row that their model has seen.
func copies(data *dataset.Dataset, trial split.Trial) []string {
	var validation, test repetition
	var example string
	for row, original := range repeatedRows(data.Columns, trial) {
		found := &validation
		if trial.Parts[row] == search.TestPart {
			found = &test
		}
		if data.Rows.Labels[row] != data.Rows.Labels[original] {
			found.conflicts++
			continue
		}
		found.copies++
		if example == "" {
			example = fmt.Sprintf("row %d equals row %d, for one", row+1, original+1)
		}
	}
	if (validation.conflicts+test.conflicts)*copiesPerConflict > validation.copies+test.copies {
		return nil
	}
	var counts []string
	report := func(found repetition, rows int, noun string) {
		if found.copies == 0 || found.copies*rowsPerCopy < rows {
			return
		}
		// Each of these rows could equal any row of the table, so this is the chance for one pair.
		chance := float64(found.copies) / overChance / float64(rows) / float64(len(trial.Parts))
		if rarerThan(data.Columns, chance) {
			counts = append(counts, fmt.Sprintf("%d of the %s", found.copies, count(rows, noun)))
		}
	}
	report(validation, trial.ValidationRows, "validation row")
	report(test, trial.TestRows, "test row")
	if counts == nil {
		return nil
	}
	return []string{fmt.Sprintf("some rows have a copy in another split, so the figures may be too good: %s (%s)",
		strings.Join(counts, " and "), example)}
}

// repeatedRows yields each held-out row whose features recur in a part that informs its model,
// and the first row of such a part that has them.
func repeatedRows(columns []*table.Column, trial split.Trial) iter.Seq2[int, int] {
	type occurrence struct {
		hash uint64
		part uint16
	}
	rows, hashes := recurringRows(columns, len(trial.Parts))
	// One row stands for all of its hash in its part, which keeps the search below short.
	seen := map[occurrence]bool{}
	firstRows := map[uint64][]int{}
	for _, row := range rows {
		if o := (occurrence{hashes[row], trial.Parts[row]}); !seen[o] {
			seen[o] = true
			firstRows[o.hash] = append(firstRows[o.hash], row)
		}
	}
	return func(yield func(row, original int) bool) {
		for _, row := range rows {
			equal := firstRows[hashes[row]]
			i := slices.IndexFunc(equal, func(other int) bool {
				return trial.Frames.Informs(trial.Parts[other], trial.Parts[row])
			})
			if i >= 0 && !yield(row, equal[i]) {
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
	hashes = make([]uint64, size)
	rows = make([]int, size)
	for row := range rows {
		rows[row] = row
	}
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
				hashes[row] = numeric.Mix((hashes[row] + uint64(i)) ^ cell)
			}
		}
		if done := i + 1; done&i == 0 || done == len(columns) { // at each power of two
			rows = dropUnique(rows, hashes)
		}
	}
	return rows, hashes
}

// dropUnique drops most rows whose hash no other has. A table of buckets is far quicker than a map.
func dropUnique(rows []int, hashes []uint64) []int {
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
	equal := 1.0
	counts := map[uint64]int{}
	for _, column := range columns {
		clear(counts)
		rows := min(column.Rows(), mostRows)
		pairs := 0
		for i := range rows {
			cell := hashCell(column, i*column.Rows()/rows)
			pairs += counts[cell]
			counts[cell]++
		}
		equal *= float64(pairs+1) / float64(rows*(rows-1)/2+1)
		if equal < chance {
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
		hash = numeric.Mix(hash ^ uint64(column.Codes[at]))
		if column.Values != nil {
			hash = numeric.Mix(hash ^ math.Float64bits(column.Values[at]))
		}
	}
	return hash
}
