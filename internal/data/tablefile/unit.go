package tablefile

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/tandem-fs/tandem/internal/data/advice"
)

// The units of the numbers that are written as times. 14:05 may be hours or minutes, so it does not mix with 1:14:05.
const (
	unitShortClock = "h:mm"
	unitLongClock  = "h:mm:ss"
	unitMonth      = "month"
)

var (
	clockShape = regexp.MustCompile(`^(\d{1,3}):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?(?:\p{Zs}?([AaPp])[Mm])?$`)
	// unitShape is a number and then a word such as kg, °C or mg/dL.
	unitShape    = regexp.MustCompile(`^([^\pL°]*\d)\p{Zs}?([\pL°][\pL°/²³.]{0,11}|[\pL/]{1,9}[23])$`)
	monthShape   = regexp.MustCompile(`^((1[89]|2[01])\d\d[-/M]\d\d?|\d\d?[-/](1[89]|2[01])\d\d|\pL{3,9}[- ]\d\d(\d\d)?)$`)
	monthLayouts = []string{
		"2006-1", "2006/1", "2006M1", "1/2006", "1-2006",
		"Jan-06", "Jan 06", "Jan-2006", "Jan 2006", "January-06", "January-2006", "January 2006",
	}
)

// parseTime reads 14:30 as 14.5, and July 2023 as 2023.5.
func parseTime(text string) (number float64, unit string, ok bool) {
	if parts := clockShape.FindStringSubmatch(text); parts != nil {
		part := func(i int) float64 {
			number, _ := strconv.ParseFloat(parts[i], 64) // absent seconds are 0
			return number
		}
		hours := part(1)
		if half := strings.ToLower(parts[4]); half != "" {
			hours = math.Mod(hours, 12) + float64(12*oneIf(half == "p"))
		}
		unit = unitShortClock
		if parts[3] != "" {
			unit = unitLongClock
		}
		return hours + part(2)/60 + part(3)/3600, unit, true
	}
	if monthShape.MatchString(text) {
		for _, layout := range monthLayouts {
			if month, err := time.Parse(layout, text); err == nil {
				return float64(month.Year()) + float64(month.Month()-1)/12, unitMonth, true
			}
		}
	}
	return 0, "", false
}

// cutBound takes the sign off a limit of detection, such as <5 or >=90.
func cutBound(text string) (rest string, found bool) {
	for _, sign := range []string{"<=", ">=", "<", ">", "≤", "≥"} {
		if rest, found := strings.CutPrefix(text, sign); found {
			return strings.TrimSpace(rest), true
		}
	}
	return text, false
}

// cutUnit parts 72.5 kg into its number and its unit.
func cutUnit(text string) (number, unit string) {
	if parts := unitShape.FindStringSubmatch(text); parts != nil {
		return parts[1], parts[2]
	}
	return text, ""
}

func isUnitSign(r rune) bool { return r == '%' || unicode.Is(unicode.Sc, r) }

// unitOf returns the unit of a cell that has been read as a number, or "".
func unitOf(cell string) string {
	text := plainWidth(cell)
	if !strings.ContainsAny(text, numerals) {
		return ""
	} else if _, unit, ok := parseTime(text); ok {
		return unit
	} else if at := strings.IndexFunc(text, isUnitSign); at >= 0 {
		return string([]rune(text[at:])[0])
	}
	_, unit := cutUnit(text)
	return unit
}

// A unitCheck holds the numbers of a column to one unit.
type unitCheck struct {
	// first is the first cell with a unit, and other the first with another.
	first, other unitCell
	count        int
}

type unitCell struct {
	row         int
	value, unit string
}

func (u *unitCheck) note(row int, value string) {
	cell := unitCell{row, value, unitOf(value)}
	if cell.unit == "" {
		return
	}
	u.count++
	u.first = cmp.Or(u.first, cell)
	if cell.unit != u.first.unit {
		u.other = cmp.Or(u.other, cell)
	}
}

// check refuses numbers of two units. Letters after only some of them may as well be slips, such as 1O.
func (u *unitCheck) check(r *reading, column string, numbers []float64) error {
	switch {
	case u.other.unit != "":
		return r.cellError(u.other.row, column, "%s has another unit than %s; give the whole column one unit, or add it to %v",
			quote(u.other.value), quote(u.first.value), advice.Key("exclude"))
	case u.count > 0 && !strings.ContainsFunc(u.first.unit, isUnitSign) && u.count < countMeasured(numbers, r.opts.Missing):
		return r.cellError(u.first.row, column,
			"%s is not a number like the others; write them all with one unit or all with none, or set %v",
			quote(u.first.value), asMissing(u.first.value))
	}
	return nil
}

// countMeasured counts the numbers that need a unit: not 0, and none that stands for a missing value.
func countMeasured(numbers []float64, missing []string) (n int) {
	codes := numbersAmong(missing)
	for _, x := range numbers {
		n += oneIf(math.Abs(x) > 0 && !slices.Contains(codes, x))
	}
	return n
}
