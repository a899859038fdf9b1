package tablefile

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/tandem-fs/tandem/internal/data/table"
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
func (r *reading) checkText(c *table.Column, n notation) error {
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
	row, value := c.RowOf(stray), c.Keys[c.Codes[stray]]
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
func (r *reading) checkQuoted(c *table.Column) error {
	n := r.stringNotation("")
	fraction := slices.IndexFunc(c.Keys, func(key string) bool { return strings.ContainsAny(key, ".,") && couldBeNumber.MatchString(key) })
	if fraction < 0 {
		return nil
	} else if slices.ContainsFunc(c.Keys, func(key string) bool { return !n.reads(key) }) {
		return r.checkText(c, n)
	}
	return r.cellError(c.FirstRow(fraction), c.Name,
		"%s is a number in quotes, as is the rest of the column; set data.types: {%q: number}, or text if these are codes",
		quote(c.Keys[fraction]), c.Name)
}
