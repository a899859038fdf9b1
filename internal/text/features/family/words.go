package family

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tandem-fs/tandem/internal/text/annotation"
)

var firstNames = []string{"first1", "first2", "first3"}

// Words counts tokens in lower case, whole and by kind.
func Words(out *Tally, d annotation.Document) {
	all, content, stop := out.bag("all"), out.bag("content"), out.bag("stop")
	punctuation, bigrams, cased := out.bag("punctuation"), out.bag("bigrams"), out.bag("case")
	words := 0
	opening := ""
	for _, s := range d.Sentences {
		previous := ""
		for i := range s.Tokens {
			t := &s.Tokens[i]
			lower := strings.ToLower(t.Form)
			tallyAnnotations(out, t, lower)
			if !t.IsWord() {
				punctuation.add(t.Form)
				continue
			}
			all.add(lower)
			if annotation.IsStopWord(lower) {
				stop.add(lower)
			} else {
				content.add(lower)
			}
			if previous != "" {
				bigrams.add(previous, " ", lower)
			}
			if usual := usualCase(t, lower, previous == ""); usual != t.Form {
				cased.add(usual)
			}
			if words < len(firstNames) {
				opening += " " + lower
				out.bag(firstNames[words]).add(opening[1:])
			}
			words++
			previous = lower
		}
	}
	out.count("count", words)
	if len(d.Sentences) > 0 && d.Sentences[0].Tokens[0].UPOS != "" {
		tallyOutline(out.bag("outline"), d.Sentences[0].Tokens)
	}
}

func tallyAnnotations(out *Tally, t *annotation.Token, lower string) {
	if t.Lemma != "" && t.Base() != lower {
		out.bag("lemmas").add(t.Base())
	}
	if t.Referent != "" {
		out.bag("pronouns").add(strings.ToLower(t.Referent))
	}
	if t.UPOS != "" {
		out.bag("tag." + t.UPOS).add(lower)
		out.count("count."+t.UPOS, 1)
	}
}

// usualCase spells a word as edited prose would. Without a tag, a capital may mark a name, and stays.
func usualCase(t *annotation.Token, lower string, first bool) string {
	switch {
	case t.Form == lower && (first || lower == "i" || t.UPOS == "PROPN"):
		return capitalised(lower)
	case t.Form == lower || t.UPOS == "" || t.UPOS == "PROPN" || t.Entity != "" || lower == "i":
		return t.Form
	case first:
		return capitalised(lower)
	}
	return lower
}

func capitalised(word string) string {
	r, size := utf8.DecodeRuneInString(word)
	return string(unicode.ToTitle(r)) + word[size:]
}

// tallyOutline counts the beginnings and the whole of a sentence's frame, in which each run of
// content words has shrunk to the shape of its last: "what be the noun of Name".
func tallyOutline(out bag, tokens []annotation.Token) {
	const longest = 6
	var frame []string
	inRun := false
	for i := range tokens {
		t := &tokens[i]
		nominal := isNominal(t)
		switch {
		case !t.IsWord():
			continue
		case nominal && inRun:
			frame[len(frame)-1] = shape(t)
		case nominal || !annotation.IsStopWord(strings.ToLower(t.Form)):
			frame = append(frame, shape(t))
		default:
			frame = append(frame, t.Base())
		}
		inRun = nominal
	}
	for n := 2; n <= min(len(frame), longest); n++ {
		out.add(strings.Join(frame[:n], " "))
	}
	last := ""
	if len(frame) > 0 {
		last = frame[len(frame)-1]
	}
	out.add(strings.Join(frame[:min(len(frame), longest)], " "), " /", last)
	if len(frame) <= longest {
		out.add(strings.Join(frame, " "), " .")
	}
}

func isNoun(t *annotation.Token) bool { return t.UPOS == "NOUN" || t.UPOS == "PROPN" }

func isNominal(t *annotation.Token) bool {
	return (isNoun(t) || t.UPOS == "ADJ" || t.UPOS == "NUM") && !annotation.IsStopWord(strings.ToLower(t.Form))
}

// shape is a word's part of speech, unless it is an acronym.
func shape(t *annotation.Token) string {
	if len(t.Form) > 1 && t.Form == strings.ToUpper(t.Form) && t.Form != strings.ToLower(t.Form) {
		return "CAPITALS"
	}
	return t.UPOS
}

// Sentences counts sentences and their words.
func Sentences(out *Tally, d annotation.Document) {
	lengths := make([]int, len(d.Sentences))
	for n, s := range d.Sentences {
		for i := range s.Tokens {
			if s.Tokens[i].IsWord() {
				lengths[n]++
			}
		}
	}
	shortest, mean, longest := minMeanMax(lengths)
	out.count("count", len(lengths))
	out.measure("shortest", shortest)
	out.measure("mean", mean)
	out.measure("longest", longest)
}
