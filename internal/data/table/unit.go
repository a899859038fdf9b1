package table

import (
	"strings"
	"unicode"
)

// NamedUnit returns the column's Unit if that is a word such as kg. It is "" for a sign such as % or $,
// and for times, which are the same numbers however they were written.
func (c *Column) NamedUnit() string {
	if !strings.ContainsFunc(c.Unit, unicode.IsLetter) || strings.Contains(c.Unit, ":") {
		return ""
	}
	return c.Unit
}

// IsDurationUnit reports whether a unit is one in which Parquet and Arrow count a length of time.
func IsDurationUnit(unit string) bool { return strings.HasSuffix(unit, "seconds") }
