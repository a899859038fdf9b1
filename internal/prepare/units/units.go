// Package units finds the rows that belong together: those that share an id, such as a patient's, and
// those that are copies. A model that trains on some and is scored on the others looks better than it is.
//
// A list of units has a number for each row, which is equal in the rows of a unit, or is None.
package units

import "slices"

// None is the unit of a row that need not stay with any other.
const None = -1

// Merge joins the units of two lists wherever they share a row. Either may be nil.
// If the second joins nothing that the first leaves apart, the result equals the first.
func Merge(first, second []int32) []int32 {
	if first == nil {
		return second
	} else if second == nil {
		return first
	}
	// The second's units are numbered after the first's, and the least number stands for a set.
	offset := slices.Max(first) + 1
	parent := make([]int32, offset+slices.Max(second)+1)
	for unit := range parent {
		parent[unit] = int32(unit)
	}
	root := func(unit int32) int32 {
		for parent[unit] != unit {
			parent[unit] = parent[parent[unit]]
			unit = parent[unit]
		}
		return unit
	}
	for row := range first {
		if first[row] != None && second[row] != None {
			a, b := root(first[row]), root(offset+second[row])
			parent[max(a, b)] = min(a, b)
		}
	}
	merged := slices.Clone(first)
	for row := range merged {
		if first[row] != None {
			merged[row] = root(first[row])
		} else if second[row] != None {
			merged[row] = root(offset + second[row])
		}
	}
	return merged
}

// Count returns the number of units, of which each row with None is one.
func Count(units []int32) int {
	seen := map[int32]bool{}
	alone := 0
	for _, unit := range units {
		if unit == None {
			alone++
		} else {
			seen[unit] = true
		}
	}
	return alone + len(seen)
}

// CountValues is Count without the rows that have None.
func CountValues(units []int32) int {
	return Count(slices.DeleteFunc(slices.Clone(units), func(unit int32) bool { return unit == None }))
}

// Torn lists, for each unit that has rows in several parts, the first row that is not in the part of its first.
func Torn(units []int32, parts []uint16) (rows []int) {
	firstPart := map[int32]uint16{}
	torn := map[int32]bool{}
	for row, unit := range units {
		switch part, seen := firstPart[unit]; {
		case unit == None || torn[unit]:
		case !seen:
			firstPart[unit] = parts[row]
		case part != parts[row]:
			torn[unit] = true
			rows = append(rows, row)
		}
	}
	return rows
}
