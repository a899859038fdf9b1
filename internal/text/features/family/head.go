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
	askers = []string{"what", "which", "who", "whom", "whose", "when", "where", "why", "how"}
	orders = []string{"name", "list", "give", "tell", "identify"}
	// vague nouns leave it to what follows "of": "what kind of tree".
	vague = strings.Fields("name kind type sort variety form breed species brand make part group member example one some")
)

// findHead takes the first question that asks what, which or who, or that gives an order.
func findHead(d annotation.Document, net *wordnet.Net) (head, bool) {
	for _, s := range d.Sentences {
		at := slices.IndexFunc(s.Tokens, func(t annotation.Token) bool { return slices.Contains(askers, t.Base()) })
		if slices.Contains(orders, s.Tokens[0].Base()) && at != 2 {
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

func (p phrase) headAfter(asker int) (head, bool) {
	start := asker + 1
	frame := p.base(asker)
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
	noun, end := p.nounFrom(start, copula || slices.Contains(orders, p.base(asker)))
	for (noun < 0 || slices.Contains(vague, p.base(noun))) && p.base(end) == "of" {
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
// With owned, the phrase goes on after a possessive: "Chile's capital".
func (p phrase) nounFrom(start int, owned bool) (noun, end int) {
	noun = -1
	for end = start; end < len(p.tokens); end++ {
		t := &p.tokens[end]
		word := p.base(end)
		switch possessive := t.XPOS == "POS" || word == "'s" && noun >= 0; {
		case possessive && !owned:
			return noun, end
		case possessive, word == "-", p.base(end-1) == "-" && !isNoun(t), p.base(end+1) == "-":
		case p.isNoun(t):
			if noun >= 0 && t.UPOS == "PROPN" && p.tokens[noun].UPOS == "NOUN" && !owned && noun == end-1 {
				return noun, end
			}
			noun = end
		case !p.leadsToNoun(end, noun >= 0, owned):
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
func (p phrase) leadsToNoun(i int, afterNoun, owned bool) bool {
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
		return !afterNoun && (t.XPOS == "VBG" || t.XPOS == "VBN" || owned || p.tokens[i-1].UPOS == "ADJ")
	case "PUNCT", "SYM":
		return t.Form != "," && t.Form != "?"
	case "":
		return !afterNoun && (!annotation.IsStopWord(t.Base()) || slices.Contains([]string{"the", "a", "an", "most"}, t.Base()))
	}
	return false
}
