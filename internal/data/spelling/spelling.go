// Package spelling tells when two texts are one value that people or programs have written differently.
package spelling

import (
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Fold is the same for the words that differ only in case or spacing.
func Fold(word string) string { return strings.ToLower(foldSpaces(word)) }

func foldSpaces(word string) string {
	return strings.Join(strings.Fields(norm.NFC.String(invisible.Replace(word))), " ")
}

// invisible drops what copying and exporting leave in a word: NULs, soft hyphens, spaces without width,
// and marks of direction and of byte order.
var invisible = strings.NewReplacer(
	"\x00", "", "\u00ad", "", "\u200b", "", "\u200e", "", "\u200f", "", "\u2060", "", "\ufeff", "")

var wholeNumber = regexp.MustCompile(`^(?:\+|(-))?(\d+)(?:[.,]0+)?$`)

// FoldLabel is Fold, and is also the same for 1, +1 and 1.0, as programs variously write a class.
func FoldLabel(label string) string {
	folded := Fold(label)
	if strings.HasSuffix(folded, ",000") { // more likely thousands than a fraction
		return folded
	}
	return wholeNumber.ReplaceAllString(folded, "$1$2")
}

var (
	// decimal leaves out the zeros that spreadsheets drop: those before a number, and those that end its fraction.
	decimal = regexp.MustCompile(`^(?:\+|(-))?0*(\d+)(?:(\.\d*[1-9])0*|\.0+)?$`)
	// isoDate matches a folded date, and its time of day if it has one.
	isoDate = regexp.MustCompile(`^(\d{4}-\d\d-\d\d)(?:[t ](\d\d:\d\d)(?::00(?:\.0+)?|(:\d\d(?:\.\d+)?))?)?$`)
)

// foldValue is FoldLabel, and is also the same for 007 and 7, for 1.50 and 1.5, and for a day and its midnight.
func foldValue(text string) string {
	text = FoldLabel(text)
	if parts := isoDate.FindStringSubmatch(text); parts != nil {
		if clock := parts[2] + parts[3]; clock != "" && clock != "00:00" {
			return parts[1] + " " + clock
		}
		return parts[1]
	}
	return decimal.ReplaceAllString(text, "$1$2$3")
}

// IsDate reports whether a text is a date in the order of ISO 8601, with or without a time of day.
func IsDate(text string) bool { return isoDate.MatchString(Fold(text)) }

var notASCII = regexp.MustCompile(`[^[:ascii:]]+`)

// Skeleton is what remains of a text in whatever encoding it is read: its ASCII, with a ? for each run of the rest.
func Skeleton(text string) string { return notASCII.ReplaceAllString(text, "?") }
