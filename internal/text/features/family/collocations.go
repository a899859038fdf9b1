package family

import (
	"slices"
	"strings"

	"github.com/tandem-fs/tandem/internal/text/annotation"
)

// A Collocation is two words that go together, such as "heavy" and "rain" of the kind "adjective-noun".
type Collocation struct{ Kind, First, Second string }

// collocationReach is how many tokens after the first word the second may stand.
const collocationReach = 4

// Collocations finds listed pairs, by their forms or their lemmas.
func Collocations(list []Collocation) Family {
	kinds := map[[2]string][]string{}
	for _, c := range list {
		pair := [2]string{strings.ToLower(c.First), strings.ToLower(c.Second)}
		if !slices.Contains(kinds[pair], c.Kind) {
			kinds[pair] = append(kinds[pair], c.Kind)
		}
	}
	return func(out *Tally, d annotation.Document) {
		var found []string
		for _, s := range d.Sentences {
			spellings := make([][2]string, len(s.Tokens))
			for i := range s.Tokens {
				spellings[i] = [2]string{s.Tokens[i].Base(), strings.ToLower(s.Tokens[i].Form)}
				for _, before := range spellings[max(0, i-collocationReach):i] {
					pair := listedPair(kinds, before, spellings[i])
					for _, kind := range kinds[pair] {
						out.bag("bag."+kind).add(pair[0], " ", pair[1])
						out.count("size."+kind, 1)
						found = append(found, kind)
					}
				}
			}
		}
		out.text("top", mostFrequent(found))
	}
}

// listedPair returns the first pair of spellings that is listed, or else one that is not.
func listedPair(kinds map[[2]string][]string, firsts, seconds [2]string) (pair [2]string) {
	for _, first := range firsts {
		for _, second := range seconds {
			pair = [2]string{first, second}
			if kinds[pair] != nil {
				return pair
			}
		}
	}
	return pair
}
