package figure

import (
	"strings"
	"unicode"
)

// widthOf estimates the width of a text. It errs on the wide side for Helvetica and Arial, so that the text
// also fits in the wider font of a system that has neither.
func widthOf(s string) (total float64) {
	for _, r := range s {
		total += emsOf(r) * fontSize
	}
	return total
}

func emsOf(r rune) float64 {
	switch {
	case strings.ContainsRune("ijl.,:;'!|I ", r):
		return 0.32
	case strings.ContainsRune(`frt()[]/\-`, r):
		return 0.41
	case strings.ContainsRune("mwMW%@…—", r), r >= 0x2e80: // from there on, most scripts are as wide as tall
		return 1
	case unicode.Is(unicode.Mn, r):
		return 0
	case unicode.IsUpper(r), unicode.IsSymbol(r), r > unicode.MaxLatin1, strings.ContainsRune("#&", r):
		return 0.8
	}
	return 0.63
}

// fitting counts the first runes that fit a width.
func fitting(runes []rune, room float64) int {
	for i, r := range runes {
		room -= emsOf(r) * fontSize
		if room < -1e-6 {
			return i
		}
	}
	return len(runes)
}

// shorten cuts out the middle of a text that does not fit, since long names often differ only at their ends.
func shorten(s string, room float64) string {
	runes := []rune(s)
	if fitting(runes, room) == len(runes) {
		return s
	}
	room -= widthOf("…")
	head := string(runes[:fitting(runes, room/2)])
	room -= widthOf(head)
	tail := len(runes)
	for tail > 0 && widthOf(string(runes[tail-1:])) <= room {
		tail--
	}
	return head + "…" + string(runes[tail:])
}

// wrap breaks a text into at most so many lines, and shortens the last if it must.
func wrap(s string, room float64, most int) (lines []string) {
	runes := []rune(s)
	for len(runes) > 0 {
		end := max(1, fitting(runes, room))
		if end == len(runes) || len(lines) == most-1 {
			return append(lines, shorten(string(runes), room))
		}
		for at := end; at > end/3; at-- {
			if strings.ContainsRune(" _./-", runes[at-1]) || unicode.IsLower(runes[at-1]) && unicode.IsUpper(runes[at]) {
				end = at
				break
			}
		}
		lines = append(lines, strings.TrimRight(string(runes[:end]), " "))
		runes = runes[end:]
	}
	return lines
}
