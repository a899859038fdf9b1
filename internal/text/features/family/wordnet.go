package family

import (
	"github.com/tandem-fs/tandem/internal/text/annotation"
	"github.com/tandem-fs/tandem/internal/text/wordnet"
)

var (
	anyPart = []wordnet.Part{wordnet.Noun, wordnet.Verb, wordnet.Adjective, wordnet.Adverb}
	partsOf = map[string][]wordnet.Part{
		"NOUN": anyPart[:1], "PROPN": anyPart[:1], "VERB": anyPart[1:2], "ADJ": anyPart[2:3],
		"ADV": anyPart[3:], "": anyPart,
	}
)

// WordNet finds the related pairs among a text's words, and says what kinds of thing its nouns are.
func WordNet(net *wordnet.Net) Family {
	return func(out *Tally, d annotation.Document) {
		var senses []sense
		seen := map[sense]bool{}
		classes, hypernyms := out.bag("nouns.classes"), out.bag("nouns.hypernyms")
		for _, s := range d.Sentences {
			for i := range s.Tokens {
				word := s.Tokens[i].Base()
				if annotation.IsStopWord(word) {
					continue
				}
				for _, part := range partsOf[s.Tokens[i].UPOS] {
					base := net.Base(word, part)
					for rank, synset := range net.Senses(base, part) {
						if rank == 0 && part == wordnet.Noun {
							tallyCategories(classes, hypernyms, synset)
						}
						if s := (sense{base, synset}); !seen[s] {
							senses = append(senses, s)
							seen[s] = true
						}
					}
				}
			}
		}
		tallyRelations(out, senses)
		tallyHead(out, d, net)
	}
}

// A sense is a word of the text in one of its meanings.
type sense struct {
	word   string
	synset *wordnet.Synset
}

func tallyCategories(classes, hypernyms bag, s *wordnet.Synset) {
	classes.add(s.Class)
	hypernyms.add(s.Name)
	for _, above := range s.Hypernyms() {
		hypernyms.add(above.Name)
	}
}

// tallyRelations counts "a b" under a relation, once, if b is that to a in any of their senses.
func tallyRelations(out *Tally, senses []sense) {
	wordsOf := map[*wordnet.Synset][]string{}
	for _, s := range senses {
		wordsOf[s.synset] = append(wordsOf[s.synset], s.word)
	}
	var relations []string
	seen := map[[3]string]bool{}
	relate := func(relation, a, b string) {
		if triple := [3]string{relation, a, b}; a != b && !seen[triple] {
			relations = append(relations, relation)
			seen[triple] = true
			out.bag("bag."+relation).add(a, " ", b)
			out.count("size."+relation, 1)
		}
	}
	for _, s := range senses {
		for _, other := range wordsOf[s.synset] {
			relate("synonym", min(s.word, other), max(s.word, other))
		}
		for _, link := range s.synset.Links {
			for _, other := range wordsOf[link.To] {
				if link.FromWord == "" || link.FromWord == s.word && link.ToWord == other {
					relate(link.Relation, s.word, other)
				}
			}
		}
	}
	out.text("top", mostFrequent(relations))
}

func tallyHead(out *Tally, d annotation.Document, net *wordnet.Net) {
	const maxSenses = 3
	words, classes, hypernyms := out.bag("head.word"), out.bag("head.class"), out.bag("head.hypernyms")
	h, found := findHead(d, net)
	if !found {
		return
	}
	words.add(h.word)
	senses := net.Senses(h.compound, wordnet.Noun)
	if senses == nil {
		senses = net.Senses(h.word, wordnet.Noun)
	}
	if senses == nil {
		return
	}
	tallyCategories(classes, hypernyms, senses[0])
	out.bag("head.frame").add(h.frame, " ", senses[0].Class)
	var kinds []string
	for _, s := range senses[:min(len(senses), maxSenses)] {
		kinds = append(kinds, s.Class, s.Name)
		for _, above := range s.Hypernyms() {
			kinds = append(kinds, above.Name)
		}
	}
	out.bag("head.senses").addAll(distinct(kinds))
}
