package tablefile

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/tandem-fs/tandem/internal/data/spelling"
	"github.com/tandem-fs/tandem/internal/data/table"
)

// lookAlikes match the values among which a mark may be a value too: NA is Namibia.
var lookAlikes = map[string]*regexp.Regexp{"NA": regexp.MustCompile(`^[A-Z]{2}$`), "?": regexp.MustCompile(`^\pP$`)}

// missingIn returns the user's words for a missing value in a column. A word such as smoker=9 holds for one column.
func (r *reading) missingIn(column string) []string {
	if !slices.ContainsFunc(r.opts.Missing, func(word string) bool { return strings.Contains(word, "=") }) {
		return r.opts.Missing
	}
	words := slices.Clone(r.opts.Missing)
	for _, word := range r.opts.Missing {
		for at, letter := range word { // a name and a value may both hold the sign
			if letter == '=' && r.refersTo(word[:at], column) {
				words = append(words, word[at+1:])
			}
		}
	}
	return words
}

// refersTo reports whether a name is a column's. As when files are matched, case and spacing count only
// if they tell two columns apart.
func (r *reading) refersTo(name, column string) bool {
	return name == column || !r.declared[name] && spelling.Fold(name) == spelling.Fold(column)
}

// dropMarks makes missing values of the table.MissingMarks in a column of a format that has no null.
func (r *reading) dropMarks(c *table.Column) error {
	for _, mark := range table.MissingMarks {
		code, found := slices.BinarySearch(c.Keys, mark)
		if like := lookAlikes[mark]; found && like != nil {
			alike := slices.DeleteFunc(slices.Clone(c.Keys), func(key string) bool {
				return key == mark || !like.MatchString(key)
			})
			if len(alike) > 0 && 2*len(alike) >= len(c.Keys)-1 {
				return r.cellError(c.FirstRow(code), c.Name,
					"%q may be missing, or a value like %q; set %v, or %v to keep it",
					mark, alike[0], asMissing(mark), asKind(c.Name, table.Text))
			}
		}
	}
	dropValues(c, table.MissingMarks)
	return nil
}

// checkCodes refuses a column of numbers in which some, such as -999, seem to stand for a missing value.
func (r *reading) checkCodes(c *table.Column) error {
	codes, low, high := c.MissingCodes()
	if len(codes) == 0 {
		return nil
	}
	spell := func(x float64) string { return string(table.AppendFloat(nil, x, 64)) }
	words := make([]string, len(codes))
	for i, code := range codes {
		words[i] = spell(code)
	}
	return r.cellError(slices.Index(c.Dense(), codes[0]), c.Name,
		"%s looks like a code for a missing value, as the other numbers go from %s to %s; "+
			"set %v, or %v if it is a true value",
		words[0], spell(low), spell(high), asMissingIn(c.Name, words), asKind(c.Name, table.Number))
}

func dropNumbers(values []float64, words []string) {
	for _, number := range numbersAmong(words) {
		for i, x := range values {
			if x == number {
				values[i] = math.NaN()
			}
		}
	}
}

// dropValues makes missing values of those that are among words.
func dropValues(c *table.Column, words []string) {
	dropNumbers(c.Numbers, words)
	for _, word := range words {
		if code, found := slices.BinarySearch(c.Keys, word); found && c.Kind == table.Text {
			dropKey(c, int32(code))
		}
	}
}

func numbersAmong(words []string) (numbers []float64) {
	for _, word := range words {
		if number, ok := parseCell([]byte(strings.Replace(word, ",", ".", 1))); ok && !math.IsNaN(number) {
			numbers = append(numbers, number)
		}
	}
	return numbers
}

// dropKey removes a key of a Text column, and the entries that have it.
func dropKey(c *table.Column, dropped int32) {
	c.Keys = slices.Delete(c.Keys, int(dropped), int(dropped)+1)
	start, kept := int32(0), int32(0)
	for row, end := range c.Offsets {
		if end > start && c.Codes[start] != dropped {
			c.Codes[kept] = c.Codes[start]
			if c.Codes[kept] > dropped {
				c.Codes[kept]--
			}
			kept++
		}
		c.Offsets[row] = kept
		start = end
	}
	c.Codes = c.Codes[:kept]
}
