package task

import "slices"

// A Set is units as ascending ranges that neither overlap nor touch. Its methods return new sets.
type Set []Range

// Len returns the number of units in the set.
func (s Set) Len() int {
	units := 0
	for _, r := range s {
		units += r.Len()
	}
	return units
}

// With returns the set and the units of r.
func (s Set) With(r Range) Set {
	if r.Len() <= 0 {
		return s
	}
	var before, after Set
	for _, have := range s {
		switch {
		case have.To < r.From:
			before = append(before, have)
		case have.From > r.To:
			after = append(after, have)
		default:
			r = Range{min(r.From, have.From), max(r.To, have.To)}
		}
	}
	return slices.Concat(before, Set{r}, after)
}

// Without returns the set less the units of r.
func (s Set) Without(r Range) Set {
	if r.Len() <= 0 {
		return s
	}
	var rest Set
	for _, have := range s {
		for _, part := range []Range{{have.From, min(have.To, r.From)}, {max(have.From, r.To), have.To}} {
			if part.Len() > 0 {
				rest = append(rest, part)
			}
		}
	}
	return rest
}

// Covers reports whether every unit of r is in the set.
func (s Set) Covers(r Range) bool {
	return slices.ContainsFunc(s, func(have Range) bool { return have.covers(r) })
}

func (r Range) covers(other Range) bool { return r.From <= other.From && other.To <= r.To }

func (r Range) overlaps(other Range) bool { return r.From < other.To && other.From < r.To }
