package surround

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// A timestamp is a date as its writer saw it: no time zone is converted.
type timestamp struct {
	time.Time
	// hasTime says that the time of day is known.
	hasTime bool
}

// A dateParser reads dates in any of its layouts, which are Go's.
type dateParser struct {
	layouts []string
	// given is the plan's layout, if it has one.
	given string
}

// The numeric layouts: seconds since 1970, and days as spreadsheets number them.
const (
	unixLayout  = "unix"
	excelLayout = "excel"
)

var (
	timeLayouts = []string{"", " 15:04", " 15:04:05", " 3:04 PM", " 3:04:05 PM"}
	// plainLayouts can be read in one way only. The commonest come first.
	plainLayouts = append([]string{
		"2006-01-02T15:04:05", "2006-01-02T15:04:05Z07:00", time.DateOnly, time.DateTime,
		"2006-01-02T15:04", "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05Z07",
		"2006-01-02 15:04:05Z07:00", "2006-01-02 15:04:05Z07", "2006-01-02 15:04:05 Z0700", "2006-01-02 15:04:05 MST",
		time.RFC1123, time.RFC1123Z, time.ANSIC, time.UnixDate, time.RubyDate,
		"20060102T150405", "20060102T150405Z0700",
	}, withTimes(
		"2006-1-2", "2006/1/2", "2 Jan 2006", "2 January 2006", "Jan 2, 2006", "January 2, 2006",
		"Jan 2 2006", "January 2 2006", "2-Jan-2006", "2-Jan-06", "2Jan2006",
		"Monday, January 2, 2006", "Monday, 2 January 2006", "Mon, 2 Jan 2006", "2006.1.2", "20060102", "2006年1月2日",
	)...)
	// dateNoise matches the endings of 1st and 2nd, and a comma or "at" before the time.
	dateNoise  = regexp.MustCompile(`(\d)(?:ST|ND|RD|TH)\b|(?:,| AT)( \d\d?:)`)
	dayFirst   = dateParser{layouts: withTimes("2/1/2006", "2.1.2006", "2-1-2006")}
	monthFirst = dateParser{layouts: withTimes("1/2/2006", "1.2.2006", "1-2-2006")}

	layoutSyntax = regexp.MustCompile(`^(YY|M|D|hh?|mm|ss|A|Z|[-/.:, T]|[^[:ascii:]])+$`)
	goLayout     = strings.NewReplacer("YYYY", "2006", "YY", "06", "MMMM", "January", "MMM", "Jan", "MM", "1", "M", "1",
		"DD", "2", "D", "2", "hh", "15", "h", "15", "mm", "04", "ss", "05", "A", "PM", "Z", "Z07:00")
)

func withTimes(days ...string) (layouts []string) {
	for _, day := range days {
		for _, clock := range timeLayouts {
			layouts = append(layouts, day+clock)
		}
	}
	return layouts
}

func newDateParser(layout string) (dateParser, error) {
	if layout == "" {
		return dateParser{layouts: plainLayouts}, nil
	}
	whole := strings.Contains(layout, "YY") && strings.Contains(layout, "M") && strings.Contains(layout, "D")
	if layout != unixLayout && layout != excelLayout && (!whole || !layoutSyntax.MatchString(layout)) {
		return dateParser{}, fmt.Errorf(`the layout %q is not understood; `+
			`write it with YYYY, MM and DD, as in "DD/MM/YYYY hh:mm:ss", or write unix or excel`, layout)
	}
	translated := goLayout.Replace(layout)
	if strings.Contains(layout, "A") {
		translated = strings.Replace(translated, "15", "3", 1)
	}
	if !strings.Contains(layout, "h") { // the layout need only settle the order of day and month
		return dateParser{layouts: withTimes(translated), given: layout}, nil
	}
	return dateParser{layouts: []string{translated}, given: layout}, nil
}

// DateReader returns a function that reads dates as an entry with this layout does. The layout may be empty.
func DateReader(layout string) (func(text string) (date time.Time, ok bool), error) {
	parser, err := newDateParser(layout)
	return func(text string) (time.Time, bool) {
		m, err := parser.read(text)
		return m.Time, err == nil
	}, err
}

func (p dateParser) read(text string) (timestamp, error) {
	if m, ok := p.match(text); ok {
		return m, nil
	}
	// Some programs put a narrow space before PM.
	plain := dateNoise.ReplaceAllString(strings.ToUpper(strings.Join(strings.Fields(text), " ")), "$1$2")
	if m, ok := p.match(plain); ok {
		return m, nil
	}
	if p.given != "" {
		return timestamp{}, fmt.Errorf("%.40q is not a date in the layout %q; correct either", text, p.given)
	}
	one, isDayFirst := dayFirst.match(plain)
	other, isMonthFirst := monthFirst.match(plain)
	switch {
	case isDayFirst && isMonthFirst && !one.Equal(other.Time):
		return timestamp{}, fmt.Errorf(`the date %q is ambiguous: it may be %s or %s; `+
			`give the entry a layout, as in layout: "DD/MM/YYYY"`,
			text, one.Format("2 January"), other.Format("2 January"))
	case isDayFirst:
		return one, nil
	case isMonthFirst:
		return other, nil
	}
	if x, err := strconv.ParseFloat(text, 64); err == nil {
		if m, ok := p.match(strconv.FormatFloat(x, 'f', -1, 64)); ok { // such as 20240131.0
			return m, nil
		}
		return timestamp{}, fmt.Errorf("%.40q is not a date; give the entry layout: excel if it is "+
			"a spreadsheet's count of days, or layout: unix if it is seconds since 1970", text)
	}
	return timestamp{}, fmt.Errorf("%.40q is not a date; write it as 2016-08-02T15:39:14, "+
		"or give the entry a layout, as in layout: \"DD/MM/YY\"", text)
}

func (p dateParser) match(text string) (timestamp, bool) {
	const year3000 = 32503680000 // beyond it, the number likely has another unit
	switch p.given {
	case unixLayout:
		seconds, err := strconv.ParseFloat(text, 64)
		valid := err == nil && 0 <= seconds && seconds < year3000
		return timestamp{time.Unix(int64(seconds), 0).UTC(), true}, valid
	case excelLayout:
		const march1900, year1970 = 61, 25569 // spreadsheets disagree on the days before the first
		days, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
		seconds := math.Round((days - year1970) * (24 * time.Hour).Seconds())
		valid := err == nil && march1900 <= days && seconds < year3000
		return timestamp{time.Unix(int64(seconds), 0).UTC(), days != math.Trunc(days)}, valid
	}
	text = strings.ToUpper(text) // for "pm"
	for _, layout := range p.layouts {
		if t, err := time.ParseInLocation(layout, text, time.UTC); err == nil {
			return timestamp{t, strings.Contains(layout, "04")}, true
		}
	}
	return timestamp{}, false
}

// readYear takes a date, or a year alone.
func (p dateParser) readYear(text string) (int, error) {
	if t, err := time.Parse("2006", text); err == nil {
		return t.Year(), nil
	}
	m, err := p.read(text)
	return m.Year(), err
}

// week is the week of the year by ISO 8601.
func (m *timestamp) week() int {
	_, week := m.ISOWeek()
	return week
}
