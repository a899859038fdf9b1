package source

import (
	"slices"

	"github.com/tandem-fs/tandem/internal/data/spelling"
)

// respelled gives each name the expected spelling, unless that would make two of them one.
func respelled(names, expected []string) []string {
	spellings, exact := map[string]string{}, setOf(expected)
	for _, name := range slices.Backward(expected) {
		spellings[spelling.Fold(name)] = name
	}
	places := map[string][]int{} // of the names that fold as an expected one does
	for i, name := range names {
		if folded := spelling.Fold(name); spellings[folded] != "" {
			places[folded] = append(places[folded], i)
		}
	}
	names = slices.Clone(names)
	for folded, alike := range places {
		if len(alike) == 1 && !exact[names[alike[0]]] {
			names[alike[0]] = spellings[folded]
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
