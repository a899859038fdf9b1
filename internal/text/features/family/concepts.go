package family

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/internal/text/annotation"
)

// A Concept is an article about one thing.
type Concept struct{ Title, Text string }

const nearestConcepts = 10

// Concepts is explicit semantic analysis (Gabrilovich and Markovitch, 2007). It ranks concepts
// by the cosine of vectors that weigh each content word by
//
//	count · (1 + ln((1 + concepts) / (1 + concepts with the word)))
//
// and lists the nearest k for each k. A tie goes to the earlier concept.
func Concepts(corpus []Concept) Family {
	index := newConceptIndex(corpus)
	scratch := sync.Pool{New: func() any { return new(make([]float64, len(corpus))) }}
	return func(out *Tally, d annotation.Document) {
		scores := scratch.Get().(*[]float64)
		defer scratch.Put(scores)
		nearest := index.nearest(d, *scores)
		for k := 1; k <= nearestConcepts; k++ {
			titles := out.bag("top" + strconv.Itoa(k))
			for _, p := range nearest[:min(k, len(nearest))] {
				titles.add(corpus[p.concept].Title)
			}
		}
	}
}

type posting struct {
	concept int
	weight  float64
}

// A conceptIndex lists, by word, its weight in each concept's unit vector times its own inverse document frequency.
type conceptIndex map[string][]posting

func newConceptIndex(corpus []Concept) conceptIndex {
	index := conceptIndex{}
	var words []string // in a fixed order, for the sums
	var z annotation.Tokenizer
	for i, concept := range corpus {
		for _, word := range contentWords(z.Plain(concept.Title + "\n" + concept.Text)) {
			switch list := index[word]; {
			case list == nil:
				words = append(words, word)
				index[word] = []posting{{i, 1}}
			case list[len(list)-1].concept == i:
				list[len(list)-1].weight++
			default:
				index[word] = append(list, posting{i, 1})
			}
		}
	}
	squares := make([]float64, len(corpus))
	for _, word := range words {
		list := index[word]
		idf := 1 + numeric.Log(float64(1+len(corpus))/float64(1+len(list)))
		for i, p := range list {
			weight := p.weight * idf
			squares[p.concept] += float64(weight * weight)
			list[i].weight = weight * idf
		}
	}
	for _, list := range index {
		for i, p := range list {
			list[i].weight /= math.Sqrt(squares[p.concept])
		}
	}
	return index
}

// nearest ranks the concepts that share a word with d. Scores is all zero before and after.
func (index conceptIndex) nearest(d annotation.Document, scores []float64) []posting {
	var touched []int
	for _, word := range contentWords(d) {
		for _, p := range index[word] {
			if scores[p.concept] == 0 {
				touched = append(touched, p.concept)
			}
			scores[p.concept] += p.weight
		}
	}
	best := make([]posting, 0, nearestConcepts+1)
	for _, concept := range touched {
		p := posting{concept, scores[concept]}
		scores[concept] = 0
		at, _ := slices.BinarySearchFunc(best, p, func(a, b posting) int {
			return cmp.Or(cmp.Compare(b.weight, a.weight), cmp.Compare(a.concept, b.concept))
		})
		best = slices.Insert(best, at, p)
		best = best[:min(len(best), nearestConcepts)]
	}
	return best
}

func contentWords(d annotation.Document) []string {
	var words []string
	for _, s := range d.Sentences {
		for i := range s.Tokens {
			if word := strings.ToLower(s.Tokens[i].Form); s.Tokens[i].IsWord() && !annotation.IsStopWord(word) {
				words = append(words, word)
			}
		}
	}
	return words
}
