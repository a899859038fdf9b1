package family

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"sync"

	vader "github.com/jonreiter/govader/data"

	"github.com/tandem-fs/tandem/internal/text/annotation"
)

var levelNames = [...]string{1: "very-negative", "negative", "neutral", "positive", "very-positive"}

// valences are the ratings of VADER's lexicon (Hutto and Gilbert, 2014) in tenths, from −40 to 40.
var valences = sync.OnceValue(func() map[string]int {
	tenths := map[string]int{}
	for line := range strings.Lines(string(vader.MustAsset("rawdata/vaderLexicon.txt"))) {
		if fields := strings.Split(line, "\t"); len(fields) > 1 {
			rating, _ := strconv.ParseFloat(fields[1], 64) // the file is part of the program
			tenths[fields[0]] = int(math.Round(rating * 10))
		}
	}
	return tenths
})

// Sentiment puts words and sentences on five levels. Where the annotations give none, a word's
// follows from its valence, and a sentence's from the sum of those, reversed after a negation.
func Sentiment(out *Tally, d annotation.Document) {
	const negationReach = 3
	lexicon := valences()
	levels := make([]int, len(d.Sentences))
	for n, s := range d.Sentences {
		sum, negatedUntil := 0, -1
		for i := range s.Tokens {
			t := &s.Tokens[i]
			if !t.IsWord() {
				continue
			}
			word := strings.ToLower(t.Form)
			valence := lexicon[word]
			name := levelNames[cmp.Or(t.Sentiment, level(valence))]
			out.bag("bag." + name).add(word)
			out.count("words."+name, 1)
			switch {
			case isNegation(word):
				negatedUntil = i + negationReach
			case i <= negatedUntil:
				sum -= valence
			default:
				sum += valence
			}
		}
		levels[n] = cmp.Or(s.Sentiment, level(sum))
		out.count("sentences."+levelNames[levels[n]], 1)
	}
	lowest, mean, highest := minMeanMax(levels)
	out.measure("lowest", lowest)
	out.measure("mean", mean)
	out.measure("highest", highest)
}

func level(valence int) int {
	const neutral, weak, strong = 3, 5, 25
	switch size := max(valence, -valence); {
	case size >= strong:
		return neutral + 2*cmp.Compare(valence, 0)
	case size >= weak:
		return neutral + cmp.Compare(valence, 0)
	}
	return neutral
}

func isNegation(word string) bool {
	return word == "not" || word == "no" || word == "never" || word == "cannot" ||
		strings.HasSuffix(word, "n't") || strings.HasSuffix(word, "n’t")
}
