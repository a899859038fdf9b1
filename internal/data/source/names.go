package source

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Fold is the same for the words that differ only in case or spacing.
func Fold(word string) string {
	return strings.ToLower(strings.Join(strings.Fields(norm.NFC.String(word)), " "))
}

var wholeNumber = regexp.MustCompile(`^(?:\+|(-))?(\d+)(?:[.,]0+)?$`)

// FoldLabel is Fold, and is also the same for 1, +1 and 1.0, as programs variously write a class.
func FoldLabel(label string) string { return wholeNumber.ReplaceAllString(Fold(label), "$1$2") }

// respelled gives each name the expected spelling, unless that would make two of them one.
func respelled(names, expected []string) []string {
	spellings, exact, alike := map[string]string{}, setOf(expected), map[string]int{}
	for _, name := range slices.Backward(expected) {
		spellings[Fold(name)] = name
	}
	for _, name := range names {
		alike[Fold(name)]++
	}
	names = slices.Clone(names)
	for i, name := range names {
		if folded := Fold(name); !exact[name] && alike[folded] == 1 {
			names[i] = cmp.Or(spellings[folded], name)
		}
	}
	return names
}

func setOf(names []string) map[string]bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return set
}
