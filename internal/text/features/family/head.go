package family

import (
	"slices"
	"strings"

	"github.com/tandem-fs/tandem/internal/text/annotation"
	"github.com/tandem-fs/tandem/internal/text/wordnet"
)

// A head is the noun that says what a question asks for: "city" in "What is the largest city?".
type head struct {
	word string
	// compound joins it to the word before, as WordNet would list the two.
	compound string
	// frame is the words that lead to it, such as "what be the".
	frame string
}

var (
	whWords     = []string{"what", "which", "who", "whom", "whose", "when", "where", "why", "how"}
	imperatives = []string{"name", "list", "give", "tell", "identify"}
	// genericNouns give way to the noun after "of": "what kind of tree".
	genericNouns = strings.Fields("name kind type sort variety form breed species brand make part " +
		"group member example one some")
)

// findHead takes the first question that asks what, which or who, or that gives an order.
func findHead(d annotation.Document, net *wordnet.Net) (head, bool) {
	for _, s := range d.Sentences {
		at := slices.IndexFunc(s.Tokens, func(t annotation.Token) bool { return slices.Contains(whWords, t.Base()) })
		// "Tell me what …" is read from its question word, and any other order from its verb.
		if slices.Contains(imperatives, s.Tokens[0].Base()) && at != 2 {
			at = 0
		}
		if at < 0 {
			continue
		}
		switch s.Tokens[at].Base() {
		case "when", "where", "why", "how", "whose":
			return head{}, false
		}
		return (phrase{s.Tokens, net}).headAfter(at)
	}
	return head{}, false
}

// A phrase is read by its tags and word order, which parsers get wrong in questions less often than heads.
type phrase struct {
	tokens []annotation.Token
	net    *wordnet.Net
}

func (p phrase) base(i int) string {
	if i < 0 || i >= len(p.tokens) {
		return ""
	}
	return p.tokens[i].Base()
}

func (p phrase) headAfter(whWord int) (head, bool) {
	start := whWord + 1
	frame := p.base(whWord)
	copula := slices.Contains([]string{"be", "is", "are", "was", "were", "'s", "’s"}, p.base(start))
	if copula {
		start++
		frame += " be"
	} else if frame == "who" || frame == "whom" {
		return head{}, false
	}
	if next := p.base(start); next == "the" || next == "a" || next == "an" {
		frame += " " + next
	}
	noun, end := p.nounFrom(start, copula || slices.Contains(imperatives, p.base(whWord)))
	for (noun < 0 || slices.Contains(genericNouns, p.base(noun))) && p.base(end) == "of" {
		inner, after := p.nounFrom(end+1, true)
		if inner < 0 {
			break
		}
		noun, end = inner, after
	}
	if noun < 0 {
		return head{}, false
	}
	if copula && !slices.ContainsFunc(p.tokens[end:], func(t annotation.Token) bool { return t.IsWord() }) {
		frame += " only" // the noun is asked about, rather than for
	}
	return head{p.base(noun), p.base(noun-1) + "_" + p.base(noun), frame}, true
}

// nounFrom finds the last noun of the noun phrase at start, or −1, and where that phrase ends.
// With pastPossessive, the phrase goes on after a possessive: "Chile's capital".
func (p phrase) nounFrom(start int, pastPossessive bool) (noun, end int) {
	noun = -1
	for end = start; end < len(p.tokens); end++ {
		t := &p.tokens[end]
		word := p.base(end)
		switch possessive := t.XPOS == "POS" || word == "'s" && noun >= 0; {
		case possessive && !pastPossessive:
			return noun, end
		case possessive, word == "-", p.base(end-1) == "-" && !isNoun(t), p.base(end+1) == "-":
			// The phrase goes on past a possessive, and through hyphenated words.
		case p.isNoun(t):
			if noun >= 0 && t.UPOS == "PROPN" && p.tokens[noun].UPOS == "NOUN" && !pastPossessive && noun == end-1 {
				return noun, end
			}
			noun = end
		case !p.leadsToNoun(end, noun >= 0, pastPossessive):
			return noun, end
		}
	}
	return noun, end
}

func (p phrase) isNoun(t *annotation.Token) bool {
	if t.UPOS != "" {
		return isNoun(t)
	}
	return !annotation.IsStopWord(t.Base()) && p.net.Base(t.Base(), wordnet.Noun) != ""
}

// leadsToNoun reports whether a word that is no noun may stand inside a noun phrase.
func (p phrase) leadsToNoun(i int, afterNoun, pastPossessive bool) bool {
	t := &p.tokens[i]
	if afterNoun && p.tokens[i-1].XPOS == "POS" {
		afterNoun = false
	}
	switch t.UPOS {
	case "ADJ", "NUM":
		return true
	case "DET", "ADV", "PRON":
		return !afterNoun
	case "VERB":
		return !afterNoun && (t.XPOS == "VBG" || t.XPOS == "VBN" || pastPossessive || p.tokens[i-1].UPOS == "ADJ")
	case "PUNCT", "SYM":
		return t.Form != "," && t.Form != "?"
	case "":
		opensPhrase := slices.Contains([]string{"the", "a", "an", "most"}, t.Base())
		return !afterNoun && (!annotation.IsStopWord(t.Base()) || opensPhrase)
	}
	return false
}
