package finish

import (
	"math"
	"slices"

	"github.com/tandem-fs/tandem/internal/eval/fit"
	"github.com/tandem-fs/tandem/internal/job/search"
)

// unitsOf numbers the votes' rows so that those of one unit, and no others, are equal.
func unitsOf(data *fit.Data, all []votes) []int32 {
	units := rowsOf(all)
	if data.Rows.Units == nil && data.Rows.Times != nil {
		return periodsOf(data.Rows.Times, units)
	}
	if data.Rows.Units == nil {
		return units
	}
	for i, row := range units {
		units[i] = data.Rows.Units[row]
		if units[i] < 0 { // a row without a unit is one by itself
			units[i] = ^row
		}
	}
	return units
}

// periodsOf cuts the times of some rows into consecutive periods, and returns each row's. A model errs alike on
// neighbouring days, so those are no independent draws. Of n times it makes √n periods, as batch means do.
func periodsOf(times, rows []int32) []int32 {
	const fewest = 10 // fewer could show next to nothing
	own := make([]int32, len(rows))
	for i, row := range rows {
		own[i] = times[row]
	}
	distinct := slices.Compact(slices.Sorted(slices.Values(own)))
	periods := max(int(math.Sqrt(float64(len(distinct)))), fewest)
	for i, time := range own {
		place, _ := slices.BinarySearch(distinct, time)
		own[i] = int32(place * periods / len(distinct))
	}
	return own
}

// unseen lists, by their place among the pooled test rows, those whose unit lies wholly in its trial's test part.
// Only a split that the plan gives can put a row on one side and its copy on the other.
func unseen(data *fit.Data, e evaluation) (places []int32) {
	units := data.Rows.Units
	place := int32(0)
	for _, t := range e.trials {
		seen := map[int32]bool{}
		for row, unit := range units {
			part := data.Rows.Partitions[t.trial][row]
			if unit >= 0 && part != search.TestPart && part != search.UnusedPart {
				seen[unit] = true
			}
		}
		for _, row := range t.test.rows {
			if units == nil || !seen[units[row]] {
				places = append(places, place)
			}
			place++
		}
	}
	return places
}
