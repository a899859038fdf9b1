package surround

import (
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// The parts of a date that a text can mention.
const (
	day = iota
	month
	year
	weekday
	dayOfYear
	week
)

var (
	partNames    = [...]string{"day", "month", "year", "weekday", "day_of_year", "week"}
	wordOrNumber = regexp.MustCompile(`\pL+|[0-9]+`)
)

// mentions counts how often each part of a date occurs.
type mentions [len(partNames)]float64

// inText takes a name only with a capital, which tells May from may.
func (m *timestamp) inText(text string) (found mentions) {
	for _, token := range wordOrNumber.FindAllString(text, -1) {
		if !unicode.IsLower(rune(token[0])) {
			m.count(&found, token)
		}
	}
	return found
}

// inURL also finds the parts of a date that is run together, as in /20160802/.
func (m *timestamp) inURL(link string) (found mentions) {
	if unescaped, err := url.PathUnescape(link); err == nil {
		link = unescaped // or %20 would be a day
	}
	for _, token := range wordOrNumber.FindAllString(link, -1) {
		parts := []string{token}
		if _, err := time.Parse("20060102", token); err == nil {
			parts = []string{token[:4], token[4:6], token[6:]}
		}
		for _, part := range parts {
			m.count(&found, part)
		}
	}
	return found
}

func (m *timestamp) count(found *mentions, token string) {
	number, _ := strconv.Atoi(token)
	is := func(value, digits int) bool { return number == value && len(token) <= digits }
	names := func(name string) bool { return strings.EqualFold(token, name) || strings.EqualFold(token, name[:3]) }
	isSept := m.Month() == time.September && strings.EqualFold(token, "Sept")
	for part, mentioned := range [...]bool{
		day:       is(m.Day(), 2),
		month:     is(int(m.Month()), 2) || names(m.Month().String()) || isSept,
		year:      is(m.Year(), 4),
		weekday:   names(m.Weekday().String()),
		dayOfYear: is(m.YearDay(), 3),
		week:      is(m.week(), 2),
	} {
		if mentioned {
			found[part]++
		}
	}
}
