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

	"github.com/tandem-fs/tandem/internal/data/table"
)

// The units of the numbers that are written as times. 14:05 may be hours or minutes, so it does not mix with 1:14:05.
const (
	unitShortClock = "h:mm"
	unitLongClock  = "h:mm:ss"
	unitMonth      = "month"
)

var (
	// clockShape is a time of day, whose zone is passed over, or a duration as pandas and DuckDB write it.
	clockShape = regexp.MustCompile(`^(?:(?P<days>-?\d+) days?,? \+?)?` +
		`(?P<minus>-)?(?P<hours>\d{1,4}):(?P<minutes>[0-5]\d)` +
		`(?::(?P<seconds>[0-5]\d(?:\.\d+)?)(?:Z|[-+]\d\d(?::?\d\d)?)?)?(?:\p{Zs}?(?P<half>[AaPp])[Mm])?$`)
	// durationShape is ISO 8601's.
	durationShape = regexp.MustCompile(`^(?P<minus>-)?P(?:(?P<days>\d+)D)?` +
		`(?:T(?:(?P<hours>\d+)H)?(?:(?P<minutes>\d+)M)?(?:(?P<seconds>\d+(?:\.\d+)?)S)?)?$`)
	// unitShape is a number and then a word such as kg, °C or mg/dL.
	unitShape  = regexp.MustCompile(`^([^\pL°]*\d)\p{Zs}?([\pL°][\pL°/²³.]{0,11}|[\pL/]{1,9}[23])$`)
	monthShape = regexp.MustCompile(
		`^((1[89]|2[01])\d\d[-/M]\d\d?|\d\d?[-/](1[89]|2[01])\d\d|\pL{3,9}[- ]\d\d(\d\d)?)$`)
	monthLayouts = []string{
		"2006-1", "2006/1", "2006M1", "1/2006", "1-2006",
		"Jan-06", "Jan 06", "Jan-2006", "Jan 2006", "January-06", "January-2006", "January 2006",
	}
)

// parseClock reads a time of day or a duration in hours: 14:30 as 14.5.
func parseClock(text string) (hours float64, unit string, ok bool) {
	pattern := clockShape
	if strings.HasPrefix(strings.TrimPrefix(text, "-"), "P") {
		pattern = durationShape
	}
	parts := pattern.FindStringSubmatch(text)
	if parts == nil || !strings.ContainsAny(text, numerals) {
		return 0, "", false
	}
	part := func(name string) string {
		if at := pattern.SubexpIndex(name); at >= 0 {
			return parts[at]
		}
		return ""
	}
	count := func(name string) float64 {
		number, _ := strconv.ParseFloat(part(name), 64) // an absent part is 0
		return number
	}
	hours = count("hours")
	if half := strings.ToLower(part("half")); half != "" {
		hours = math.Mod(hours, 12) + float64(12*oneIf(half == "p"))
	}
	hours += count("minutes")/60 + count("seconds")/3600
	days := float64(24 * count("days"))
	switch {
	case part("minus") == "":
		hours += days
	case pattern == durationShape:
		hours = -hours - days
	default: // the days have a sign of their own
		hours = days - hours
	}
	if pattern == clockShape && part("seconds") == "" {
		return hours, unitShortClock, true
	}
	return hours, unitLongClock, true
}

// parseTime is parseClock, and also reads July 2023 as 2023.5.
func parseTime(text string) (number float64, unit string, ok bool) {
	if hours, unit, ok := parseClock(text); ok {
		return hours, unit, true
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
		return r.cellError(u.other.row, column,
			"%s has another unit than %s; give the whole column one unit, or set %v",
			quote(u.other.value), quote(u.first.value), asKind(column, table.Text))
	case u.count > 0 && !strings.ContainsFunc(u.first.unit, isUnitSign) &&
		u.count < countMeasured(numbers, r.missingIn(column)):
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
