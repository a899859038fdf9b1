package tablefile

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tandem-fs/tandem/internal/data/advice"
	"github.com/tandem-fs/tandem/internal/data/table"
)

// settingToRead finds the setting that would make a number of a value that is none in n.
func (n notation) settingToRead(value, column string) (setting advice.Setting, found bool) {
	declared := n
	declared.declared = true
	switch {
	case n.withOtherMark().reads(value):
	case !n.declared && declared.reads(value):
		return asKind(column, table.Number), true
	case !declared.withOtherMark().reads(value):
		return advice.Setting{}, false
	}
	return advice.Set("decimal", strconv.Quote(string(n.thousandsMark()))), true
}

func (n notation) readsWithASetting(value string) bool {
	_, found := n.settingToRead(value, "")
	return found
}

func (n notation) reads(value string) bool {
	_, ok := n.parse([]byte(value))
	return ok
}

// couldBeNumber spares most words the work of trying every notation.
var couldBeNumber = regexp.MustCompile(`^\PL*\pN\PL*([eE]\PL+)?$`)

// isJoined reports whether a value has digits on both sides of a dash, slash or colon, as dates and times do.
func isJoined(value string) bool {
	at := strings.IndexAny(value, "-/:")
	return at > 0 && at+1 < len(value) && value[at-1]-'0' <= 9 && value[at+1]-'0' <= 9
}

// checkText refuses a column that was found to be text if most of its values look like numbers.
func (r *reading) checkText(c *table.Column, n notation) error {
	const (
		missing = iota
		number
		otherNumber
		word
	)
	classes := make([]int8, len(c.Keys))
	for code, key := range c.Keys {
		if _, bounded := cutBound(key); bounded && !n.reads(key) || isJoined(key) {
			classes[code] = word
			continue
		}
		value, ok := parseCell([]byte(key))
		switch {
		case ok && math.IsNaN(value):
		case !couldBeNumber.MatchString(key) && !ok:
			classes[code] = word
		case n.reads(key):
			classes[code] = number
		case n.readsWithASetting(key):
			classes[code] = otherNumber
		default:
			classes[code] = word
		}
	}
	var count, first [word + 1]int
	for entry, code := range slices.Backward(c.Codes) {
		count[classes[code]]++
		first[classes[code]] = entry
	}
	if count[number]+count[otherNumber] <= count[word] || count[word]+count[otherNumber] == 0 {
		return nil
	}
	if count[word] == 0 {
		row, value := c.RowOf(first[otherNumber]), c.Keys[c.Codes[first[otherNumber]]]
		asNumber, _ := n.settingToRead(value, c.Name)
		return r.cellError(row, c.Name, "%s may be a number or text; set %v, or %v",
			quote(value), asNumber, asKind(c.Name, table.Text))
	}
	var found strays
	for entry, code := range c.Codes {
		if classes[code] == word && len(found.words) < maxStrays {
			found.add(c.RowOf(entry), c.Keys[code])
		}
	}
	if len(found.words) == maxStrays { // so many are data, which calling them missing would erase
		return r.withRowHint(found.row, r.cellError(found.row, c.Name,
			"%s is not a number, nor are %d more cells of many kinds, though most of the column is numbers; set %v or %v",
			quote(found.words[0]), count[word]-1, asKind(c.Name, table.Text),
			advice.Set("exclude", advice.List{strconv.Quote(c.Name)})))
	}
	return r.withRowHint(found.row, r.cellError(found.row, c.Name,
		"%s is not a number, though most of the column is numbers; correct it, or set %v or %v",
		quote(found.words[0]), asMissing(found.words...), asKind(c.Name, table.Text)))
}

// checkWords refuses a column that was found to be text if it is mostly or nearly numbers.
func (r *reading) checkWords(c *table.Column, n notation) error {
	if err := r.checkNearlyNumbers(c, n, false); err != nil {
		return err
	}
	return r.checkText(c, n)
}

func isFraction(x float64) bool { return math.Abs(x-math.Trunc(x)) > 0 }

// checkQuoted refuses a column of strings that are mostly numbers, unless they are whole and
// so may well be codes.
func (r *reading) checkQuoted(c *table.Column) error {
	n := r.stringNotation(c.Name, false)
	fraction := slices.IndexFunc(c.Keys, func(key string) bool {
		return strings.ContainsAny(key, ".,") && couldBeNumber.MatchString(key)
	})
	if fraction < 0 {
		return r.checkNearlyNumbers(c, n, true)
	} else if slices.ContainsFunc(c.Keys, func(key string) bool { return !n.reads(key) }) {
		return r.checkWords(c, n)
	}
	return r.cellError(c.FirstRow(fraction), c.Name,
		"%s is a number in quotes, as is the rest of the column; set %v, or text if these are codes",
		quote(c.Keys[fraction]), asKind(c.Name, table.Number))
}
