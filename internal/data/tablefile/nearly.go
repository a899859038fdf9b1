package tablefile

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tandem-fs/tandem/internal/data/table"
)

// A shape is what a value of a text column looks like.
type shape int8

const (
	shapeWord shape = iota
	shapeMissing
	shapeNumber
	shapeBound
	shapeMeasure
	shapeClock
	shapeMonth
	shapeDate
	shapes
)

const (
	dayPattern   = `(0?[1-9]|[12]\d|3[01])`
	monthPattern = `(0?[1-9]|1[0-2])`
	namePattern  = `(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\pL{0,6}`
)

var dateShape = regexp.MustCompile(`^(\d{4}[-/.]` + monthPattern + `[-/.]` + dayPattern +
	`|` + dayPattern + `([-/]` + dayPattern + `[-/]\d\d(\d\d)?|\.` + monthPattern + `\.\d{4})` +
	`|` + dayPattern + `[- ]?` + namePattern + `[- ]?\d\d(\d\d)?` +
	`|` + namePattern + ` ` + dayPattern + `,? \d{4})($|[ T,])`)

// startsAsISODate spares a long column of timestamps the pattern.
func startsAsISODate(text string) bool {
	return len(text) >= len("2006-01-02T15:04") && text[4] == '-' && text[7] == '-' && text[13] == ':' && text[0] != '0'
}

// shapeOf returns a value's shape, and a measure's unit.
func (n notation) shapeOf(value string) (_ shape, unit string) {
	const longest = 40
	_, isPlain := parseShortDecimal([]byte(value), n.mark)
	switch {
	case isPlain:
		return shapeNumber, ""
	case table.MarksMissing(value):
		return shapeMissing, ""
	case len(value) > longest || !strings.ContainsAny(value, numerals):
		return shapeWord, ""
	case startsAsISODate(value) || dateShape.MatchString(value):
		return shapeDate, ""
	case n.reads(value):
		return shapeNumber, ""
	}
	n.declared = true
	if !n.reads(value) && !n.withOtherMark().reads(value) {
		return shapeWord, ""
	}
	_, bounded := cutBound(value)
	switch unit := unitOf(value); {
	case unit == unitShortClock || unit == unitLongClock:
		return shapeClock, ""
	case unit == unitMonth:
		return shapeMonth, ""
	case unit != "":
		return shapeMeasure, unit
	case bounded:
		return shapeBound, ""
	}
	return shapeNumber, ""
}

// A census sorts the distinct values of a text column by their shapes.
type census struct {
	column *table.Column
	shapes []shape
	count  [shapes]int
	units  map[string]bool
	// hasPlainWord says that some word has no digit, and so is no code among codes.
	hasPlainWord bool
}

// takeCensus gives up, and returns nil, once a column has so many words that it is plainly text.
func takeCensus(c *table.Column, n notation) *census {
	mostWords := max(5, len(c.Keys)/10)
	s := &census{column: c, units: map[string]bool{}}
	for _, key := range c.Keys {
		found, unit := n.shapeOf(key)
		s.shapes = append(s.shapes, found)
		s.count[found]++
		if found == shapeWord && !strings.ContainsAny(key, numerals) {
			s.hasPlainWord = true
		}
		if unit != "" {
			s.units[unit] = true
		}
		if s.count[shapeWord] > mostWords {
			return nil
		}
	}
	return s
}

// values lists, in the order of their first rows, the values whose shapes are picked.
func (s *census) values(pick func(shape) bool) (found strays) {
	for entry, code := range s.column.Codes {
		if pick(s.shapes[code]) && len(found.words) < maxStrays {
			found.add(s.column.RowOf(entry), s.column.Keys[code])
		}
	}
	return found
}

// many is the number of distinct values from which measurements and times are no categories.
const many = 10

// isClockColumn reports whether a text column holds many times of day or durations, and nothing else.
func isClockColumn(c *table.Column) bool {
	return len(c.Keys) >= many && !slices.ContainsFunc(c.Keys, func(key string) bool {
		_, _, ok := parseClock(key)
		return !ok && !table.MarksMissing(key)
	})
}

// isListColumn reports whether a text column holds many values such as [a, b] or {a=1, b=2}, and nothing else.
// The records that tandem collect writes, which start with their version, are text on purpose.
func isListColumn(c *table.Column) bool {
	isPlain := func(key string) bool {
		return strings.HasPrefix(key, `{"version":`) ||
			!strings.HasPrefix(key, "[") && !strings.HasPrefix(key, "{") ||
			!strings.HasSuffix(key, "]") && !strings.HasSuffix(key, "}")
	}
	return len(c.Keys) >= many && !slices.ContainsFunc(c.Keys, isPlain) &&
		slices.ContainsFunc(c.Keys, func(key string) bool { return strings.Contains(key, ",") })
}

// checkNearlyNumbers refuses a text column that holds measurements, times or dates, which as categories would
// lose their order. A few distinct values, such as three doses, are categories. Codes says that whole numbers
// were written as strings on purpose.
func (r *reading) checkNearlyNumbers(c *table.Column, n notation, codes bool) error {
	const fewWords, fewUnits = 3, 3
	if isListColumn(c) {
		row := c.RowOf(0)
		value, _ := c.Text(row)
		return r.cellError(row, c.Name, "%s is a list or map written as text; save it as one in JSON Lines or Parquet, "+
			"or set %v to make each value a category", quote(value), asKind(c.Name, table.Text))
	}
	s := takeCensus(c, n)
	if s == nil {
		return nil
	}
	// outnumbers reports whether a shape has at least so many values, and more than all the others have.
	outnumbers := func(main shape, least int) bool {
		return s.count[main] >= least && 2*s.count[main] > len(c.Keys)-s.count[shapeMissing]
	}
	offer := func(example shape, what, reading string) error {
		found := s.values(func(x shape) bool { return x == example })
		return r.cellError(found.row, c.Name, "%s is %s; set %v to read %s, or %v to make each value a category",
			quote(found.words[0]), what, asKind(c.Name, table.Number), reading, asKind(c.Name, table.Text))
	}
	refuseStrays := func(main shape, what string) error {
		found := s.values(func(x shape) bool { return x != main && (x != shapeMissing || main == shapeDate) })
		return r.withRowHint(found.row, r.cellError(found.row, c.Name,
			"%s is not %s, as the column's other values are; correct it, or set %v or %v",
			quote(found.words[0]), what, asMissing(found.words...), asKind(c.Name, table.Text)))
	}
	switch {
	case outnumbers(shapeDate, 3) && s.count[shapeDate] < len(c.Keys):
		return refuseStrays(shapeDate, "a date")
	case outnumbers(shapeMonth, 2):
		return offer(shapeMonth, "a month", "it in years, with July 2023 as 2023.5")
	case outnumbers(shapeClock, many) && s.count[shapeClock]+s.count[shapeMissing] < len(c.Keys):
		return refuseStrays(shapeClock, "a time")
	case outnumbers(shapeMeasure, many) && len(s.units) <= fewUnits:
		return offer(shapeMeasure, "a number with a unit", "72 kg as 72 and 5% as 0.05")
	case outnumbers(shapeNumber, 3) && s.count[shapeBound] > 0:
		return offer(shapeBound, "a limit among numbers", "it as the limit itself")
	case outnumbers(shapeNumber, many) && !codes && s.count[shapeWord] <= fewWords && s.hasPlainWord:
		return refuseStrays(shapeNumber, "a number")
	}
	return nil
}

// maxStrays is how many of a column's words a message lists.
const maxStrays = 8

// strays are the first distinct values of a column that do not belong there, and the row of the first.
type strays struct {
	row   int
	words []string
}

func (s *strays) add(row int, word string) {
	if len(s.words) == 0 {
		s.row = row
	}
	if len(s.words) < maxStrays && !slices.Contains(s.words, word) {
		s.words = append(s.words, word)
	}
}
