package source

import (
	"cmp"
	"slices"

	"github.com/tandem-fs/tandem/internal/data/spelling"
)

// Fold is spelling.Fold.
func Fold(word string) string { return spelling.Fold(word) }

// FoldLabel is spelling.FoldLabel.
func FoldLabel(label string) string { return spelling.FoldLabel(label) }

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
