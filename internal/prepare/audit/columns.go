package audit

import (
	"github.com/tandem-fs/tandem/internal/data/source"
)

// A Respelling is the positions of a word and of a later one that source.FoldLabel makes equal to it.
type Respelling struct{ First, Other int32 }

// Respellings lists the words that are another spelling of an earlier one.
func Respellings(words []string) []Respelling {
	var found []Respelling
	positions := map[string]int32{}
	for i, word := range words {
		folded := source.FoldLabel(word)
		if first, seen := positions[folded]; !seen {
			positions[folded] = int32(i)
		} else if folded != "" {
			found = append(found, Respelling{First: first, Other: int32(i)})
		}
	}
	return found
}
