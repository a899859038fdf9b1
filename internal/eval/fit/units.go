package fit

import (
	"math"
	"slices"
)

// UnitsOf numbers some rows so that those of one unit, and no others, are equal.
func (d *Data) UnitsOf(rows []int32) []int32 {
	units := slices.Clone(rows)
	if d.Rows.Units == nil && d.Rows.Times != nil {
		return periodsOf(d.Rows.Times, units)
	}
	if d.Rows.Units == nil {
		return units
	}
	for i, row := range units {
		units[i] = d.Rows.Units[row]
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
