package source

import (
	"cmp"
	"slices"

	"github.com/tandem-fs/tandem/internal/data/spelling"
)

// respelled gives each name the expected spelling, unless that would make two of them one.
func respelled(names, expected []string) []string {
	spellings, exact, alike := map[string]string{}, setOf(expected), map[string]int{}
	for _, name := range slices.Backward(expected) {
		spellings[spelling.Fold(name)] = name
	}
	for _, name := range names {
		alike[spelling.Fold(name)]++
	}
	names = slices.Clone(names)
	for i, name := range names {
		if folded := spelling.Fold(name); !exact[name] && alike[folded] == 1 {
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
