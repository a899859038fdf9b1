package crowd

import (
	"cmp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"

	"github.com/tandem-fs/tandem/internal/data/spelling"
)

// fold is the same for words that differ only in case, spacing, width or a final full stop, or as 7 and 7.0 do.
func fold(word string) string {
	folded := spelling.FoldLabel(width.Fold.String(word))
	return cmp.Or(strings.TrimSuffix(folded, "."), folded)
}

// commonestSpellings maps the fold of each word to its commonest spelling, or of those to the first.
func commonestSpellings(words []string) map[string]string {
	counts := map[string]int{}
	var distinct []string
	for _, word := range words {
		if counts[word] == 0 {
			distinct = append(distinct, word)
		}
		counts[word]++
	}
	commonest := map[string]string{}
	for _, word := range distinct {
		key := fold(word)
		if best, seen := commonest[key]; !seen || counts[word] > counts[best] {
			commonest[key] = word
		}
	}
	return commonest
}

// respell returns the words, each in its commonest spelling.
func respell(words []string) []string {
	commonest := commonestSpellings(words)
	respelled := make([]string, len(words))
	for i, word := range words {
		respelled[i] = commonest[fold(word)]
	}
	return respelled
}

// differInCase reports whether two words of one fold have their capitals in different places.
func differInCase(a, b string) bool {
	letters := func(word string) string {
		return strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) {
				return r
			}
			return -1
		}, norm.NFKD.String(word))
	}
	return letters(a) != letters(b)
}
