package tablefile

import (
	"bytes"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

const numerals = "0123456789"

// A notation is how a file writes its numbers.
type notation struct {
	// mark is the decimal mark.
	mark byte
	// missing are the user's own words for a missing value.
	missing []string
	// declared admits what may or may not be meant as a number: $12, 5%, (3), 3-, <5, 72 kg and 2023-01.
	declared bool
	// clocks admits 14:05 even if the column is not declared.
	clocks bool
}

func (r *reading) notation(column string, mark byte, declared bool) notation {
	return notation{mark: mark, missing: r.missingIn(column), declared: declared}
}

// stringNotation is that of the strings in a file whose own numbers have a decimal point.
func (r *reading) stringNotation(column string, declared bool) notation {
	if r.opts.Decimal == "," {
		return r.notation(column, ',', declared)
	}
	return r.notation(column, '.', declared)
}

// parseString reads a string of such a file as a number. There 1,234 needs Settings.Decimal.
func (r *reading) parseString(text string, n notation) (float64, bool) {
	cell := []byte(text)
	if r.opts.Decimal == "" && strings.Contains(text, ",") && !isSurelyGrouped(cell) {
		return math.NaN(), n.isMissing(cell)
	}
	return n.parse(cell)
}

// parseNumber is parseCell with the user's words for a missing value.
func (r *reading) parseNumber(cell []byte) (float64, bool) {
	if number, ok := parseCell(cell); ok {
		return number, true
	}
	return math.NaN(), notation{missing: r.opts.Missing}.isMissing(cell)
}

func (n notation) isMissing(cell []byte) bool {
	return slices.ContainsFunc(n.missing, func(word string) bool { return word == string(bytes.TrimSpace(cell)) })
}

func (n notation) thousandsMark() byte { return '.' + ',' - n.mark }

func (n notation) withOtherMark() notation {
	n.mark = n.thousandsMark()
	return n
}

// plainWidth respells full-width characters and the minus sign in ASCII, and trims spaces.
func plainWidth(text string) string {
	return strings.ReplaceAll(strings.TrimSpace(width.Fold.String(text)), "−", "-")
}

// parse reads what parseCell does, and numbers as people and spreadsheets write them.
func (n notation) parse(cell []byte) (float64, bool) {
	const longest = 100
	plain := cell
	if n.mark == ',' && bytes.ContainsAny(cell, numerals) {
		plain = bytes.Map(swapMarks, cell)
	}
	if number, ok := parseCell(plain); ok {
		return number, true
	} else if n.isMissing(cell) {
		return math.NaN(), true
	} else if len(cell) > longest {
		return 0, false
	}
	text, exponent := plainWidth(string(plain)), ""
	if n.clocks {
		if hours, _, ok := parseClock(text); ok {
			return hours, true
		}
	}
	if n.declared {
		if number, _, ok := parseTime(text); ok {
			return number, true
		}
		text, _ = cutBound(text)
		text, _ = cutUnit(text)
		text, exponent = stripAccounting(text)
	}
	if !strings.ContainsAny(text, numerals) {
		return 0, false
	} else if grouped.MatchString(text) {
		text = strings.Map(dropGrouping, text)
	}
	return parseCell([]byte(text + exponent))
}

func swapMarks(r rune) rune {
	if r == '.' || r == ',' {
		return '.' + ',' - r
	}
	return r
}

// grouped matches digits in threes, or in twos and a three as in India.
var grouped = regexp.MustCompile(
	`^[-+]?[1-9](\d{0,2}((,\d{3})+|(['’]\d{3})+|(\p{Zs}\d{3})+)|\d?(,\d\d)+,\d{3})(\.\d+)?$`)

func dropGrouping(r rune) rune {
	if r == ',' || r == '\'' || r == '’' || unicode.IsSpace(r) {
		return -1
	}
	return r
}

// stripAccounting takes currency signs off a number, moves its minus to the front, and turns % into an exponent.
func stripAccounting(text string) (bare, exponent string) {
	trim := func(text string) string {
		return strings.TrimFunc(text, func(r rune) bool { return unicode.In(r, unicode.Sc, unicode.Zs) })
	}
	sign := "-"
	text = trim(text)
	switch {
	case strings.HasPrefix(text, "(") && strings.HasSuffix(text, ")"):
		text = text[1 : len(text)-1]
	case strings.HasPrefix(text, "-"):
		text = text[1:]
	case strings.HasSuffix(text, "-"):
		text = text[:len(text)-1]
	default:
		sign = ""
	}
	if text, percent := strings.CutSuffix(trim(text), "%"); percent {
		return sign + trim(text), "e-2"
	}
	return sign + trim(text), ""
}
