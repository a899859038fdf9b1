package split

import (
	"cmp"
	"math"
	"slices"

	"github.com/tandem-fs/tandem/internal/job/search"
)

// testCutsByTime yields partitions whose test rows are later than all the rows that train. Test folds
// roll forward: the first period only trains, and the periods after a fold are unused in its partition.
func (d Design) testCutsByTime(yield func(fold int, parts []uint16) bool) {
	periodOf := d.periods(d.allRows(), d.TestFolds, d.Test)
	for fold := range max(d.TestFolds, 1) {
		parts := make([]uint16, len(periodOf))
		for row, period := range periodOf {
			if period == fold+1 {
				parts[row] = search.TestPart
			} else if period > fold+1 {
				parts[row] = search.UnusedPart
			}
		}
		if !yield(fold, parts) {
			return
		}
	}
}

// cutValidationByTime gives the earliest of some rows to training, and the rest to one fold after another.
func (d Design) cutValidationByTime(parts []uint16, rows []int, fraction float64) {
	for i, period := range d.periods(rows, d.ValidationFolds, fraction) {
		parts[rows[i]] = search.TrainPart
		if period > 0 {
			parts[rows[i]] = uint16(search.FirstFoldPart + period - 1)
		}
	}
}

// periods numbers some rows by time, from 0 to folds, with about as many rows in each period. Without folds
// the latest fraction of them get 1. Equal times share a period, and no period is empty if there are times enough.
func (d Design) periods(rows []int, folds int, fraction float64) []int {
	times := gather(d.Times, rows)
	sorted := slices.Sorted(slices.Values(times))
	var changes []int // the places in sorted at which a later time begins
	for i := 1; i < len(sorted); i++ {
		if sorted[i] != sorted[i-1] {
			changes = append(changes, i)
		}
	}
	var wanted []int // the places at which periods would begin if all times differed
	for fold := range folds {
		wanted = append(wanted, len(rows)*(fold+1)/(folds+1))
	}
	if folds == 0 && fraction > 0 {
		wanted = []int{len(rows) - int(math.Round(float64(len(rows))*fraction))}
	}
	var starts []int32 // the first time of each period but the first
	for i, place := range wanted {
		if len(changes) == 0 {
			break
		}
		spare := max(len(changes)-(len(wanted)-1-i), 1) // each later period needs a change of its own
		at := nearest(changes[:spare], place)
		starts = append(starts, sorted[changes[at]])
		changes = changes[at+1:]
	}
	periods := make([]int, len(rows))
	for i, time := range times {
		periods[i], _ = slices.BinarySearch(starts, time+1)
	}
	return periods
}

// nearest returns the index of the value that is nearest to another, among some that ascend.
func nearest(values []int, to int) int {
	at, _ := slices.BinarySearch(values, to)
	if at == len(values) || at > 0 && to-values[at-1] <= values[at]-to {
		return at - 1
	}
	return at
}

// keepEarliestParts makes unused the rows of a unit that lie in a later part than its first.
// To move them to that part would have models train on later rows than they are scored on.
func keepEarliestParts(parts []uint16, units []int32) {
	earliest := map[int32]uint16{}
	for row, unit := range units {
		if first, seen := earliest[unit]; !seen || CompareParts(parts[row], first) < 0 {
			earliest[unit] = parts[row]
		}
	}
	for row, unit := range units {
		if unit != NoUnit && parts[row] != earliest[unit] {
			parts[row] = search.UnusedPart
		}
	}
}

// CompareParts orders parts as they follow each other in time: training, the folds, the test, and the unused.
func CompareParts(a, b uint16) int {
	place := func(part uint16) uint16 {
		if part == search.TestPart {
			return search.UnusedPart - 1
		}
		return part
	}
	return cmp.Compare(place(a), place(b))
}
