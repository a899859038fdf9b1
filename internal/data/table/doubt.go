package table

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
)

// otherNumber returns the setting that would make a number of a value that is none in n.
func (n notation) otherNumber(value, column string) (setting string) {
	other := n
	other.mark = n.thousandsMark()
	for _, other.accounts = range []bool{false, true} {
		if n.accounts = other.accounts; n.accounts && n.reads(value) {
			return fmt.Sprintf("data.types: {%q: number}", column)
		} else if other.reads(value) {
			return fmt.Sprintf("data.decimal: %q", string(other.mark))
		}
	}
	return ""
}

func (n notation) reads(value string) bool {
	_, ok := n.parse([]byte(value))
	return ok
}

// couldBeNumber spares most words the work of trying every notation.
var couldBeNumber = regexp.MustCompile(`^\PL*\pN\PL*([eE]\PL+)?$`)

// checkText refuses a column that was found to be text if most of its values look like numbers.
func (r *reading) checkText(c *Column, n notation) error {
	const (
		missing = iota
		number
		otherNumber
		word
	)
	sorts := make([]int8, len(c.Keys))
	for code, key := range c.Keys {
		value, ok := parseCell([]byte(key))
		switch {
		case ok && math.IsNaN(value):
		case !couldBeNumber.MatchString(key) && !ok:
			sorts[code] = word
		case n.reads(key):
			sorts[code] = number
		case n.otherNumber(key, "") != "":
			sorts[code] = otherNumber
		default:
			sorts[code] = word
		}
	}
	var count, first [word + 1]int
	for entry, code := range slices.Backward(c.Codes) {
		count[sorts[code]]++
		first[sorts[code]] = entry
	}
	stray := first[word]
	if count[number]+count[otherNumber] <= count[word] || count[word]+count[otherNumber] == 0 {
		return nil
	} else if count[word] == 0 {
		stray = first[otherNumber]
	}
	row, value := c.rowOf(stray), c.Keys[c.Codes[stray]]
	if count[word] == 0 {
		return r.cellError(row, c.Name, "%s may be a number or text; set %s, or data.types: {%q: text}", quote(value), n.otherNumber(value, c.Name), c.Name)
	}
	return r.cellError(row, c.Name, "%s is not a number, though most of the column is numbers; correct it, or set data.missing: [%s] or data.types: {%q: text}%s",
		quote(value), quote(value), c.Name, r.rowHint(row))
}

// rowHint names the setting that leaves out a row of a text file, if it is the first or the last.
func (r *reading) rowHint(row int) string {
	switch {
	case !r.delimited:
	case row == 0:
		return "; if the row holds units, set data.subheader: 1, and if it is the header, data.header: " + fmt.Sprint(r.lines[0])
	case row == r.Rows-1:
		return "; if the row is not data, set data.footer: 1"
	}
	return ""
}

func isFraction(x float64) bool { return math.Abs(x-math.Trunc(x)) > 0 }

// checkQuoted refuses a column of JSON strings that are mostly numbers, unless they are whole and
// so may well be codes.
func (r *reading) checkQuoted(c *Column) error {
	n := r.stringNotation("")
	fraction := slices.IndexFunc(c.Keys, func(key string) bool { return strings.ContainsAny(key, ".,") && couldBeNumber.MatchString(key) })
	if fraction < 0 {
		return nil
	} else if slices.ContainsFunc(c.Keys, func(key string) bool { return !n.reads(key) }) {
		return r.checkText(c, n)
	}
	return r.cellError(c.firstRow(fraction), c.Name,
		"%s is a number in quotes, as is the rest of the column; set data.types: {%q: number}, or text if these are codes",
		quote(c.Keys[fraction]), c.Name)
}

// textMarks are what R, pandas, Weka and databases write for missing text. None and na are words.
var textMarks = []string{"NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NaT", "null", "NULL", `\N`, "?"}

// lookAlikes match the values among which a mark may be a value too: NA is Namibia.
var lookAlikes = map[string]*regexp.Regexp{"NA": regexp.MustCompile(`^[A-Z]{2}$`), "?": regexp.MustCompile(`^\pP$`)}

// dropMarks makes missing values of the textMarks in a column of a format that has no null.
func (r *reading) dropMarks(c *Column) error {
	for _, mark := range textMarks {
		code, found := slices.BinarySearch(c.Keys, mark)
		if like := lookAlikes[mark]; found && like != nil {
			alike := slices.DeleteFunc(slices.Clone(c.Keys), func(key string) bool { return key == mark || !like.MatchString(key) })
			if len(alike) > 0 && 2*len(alike) >= len(c.Keys)-1 {
				return r.cellError(c.firstRow(code), c.Name, "%q may be missing, or a value like %q; set data.missing: [%q], or data.types: {%q: text} to keep it",
					mark, alike[0], mark, c.Name)
			}
		}
	}
	c.drop(textMarks)
	return nil
}

// drop makes missing values of those that are among words.
func (c *Column) drop(words []string) {
	for _, number := range numbersAmong(words) {
		for row, x := range c.Numbers {
			if x == number {
				c.Numbers[row] = math.NaN()
			}
		}
	}
	for _, word := range words {
		if code, found := slices.BinarySearch(c.Keys, word); found && c.Kind == Text {
			c.dropKey(int32(code))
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

func (c *Column) dropKey(dropped int32) {
	c.Keys = slices.Delete(c.Keys, int(dropped), int(dropped)+1)
	start, kept := int32(0), int32(0)
	for row, end := range c.Offsets {
		if end > start && c.Codes[start] != dropped {
			if c.Codes[kept] = c.Codes[start]; c.Codes[kept] > dropped {
				c.Codes[kept]--
			}
			kept++
		}
		start, c.Offsets[row] = end, kept
	}
	c.Codes = c.Codes[:kept]
}

// firstRow returns the first row that has a key.
func (c *Column) firstRow(code int) int { return c.rowOf(slices.Index(c.Codes, int32(code))) }
