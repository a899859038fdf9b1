package family

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tandem-fs/tandem/internal/text/annotation"
)

// A role is what a dependent does for a verb.
type role int

const (
	unrelated role = iota
	subject
	argument
	auxiliary
	preposition
	modifier
)

// roles knows the relations of Universal Dependencies and of spaCy's English, without subtypes.
var roles = map[string]role{
	"nsubj": subject, "csubj": subject, "nsubjpass": subject, "csubjpass": subject,
	"obj": argument, "iobj": argument, "dobj": argument, "dative": argument, "attr": argument,
	"acomp": argument, "oprd": argument, "xcomp": argument, "ccomp": argument,
	"aux": auxiliary, "auxpass": auxiliary,
	"obl": preposition, "prep": preposition, "agent": preposition,
	"advmod": modifier, "npadvmod": modifier, "neg": modifier, "advcl": modifier,
}

func roleOf(t *annotation.Token) role {
	relation, _, _ := strings.Cut(t.Relation, ":")
	return roles[relation]
}

// A clause is a main verb and what depends on it.
type clause struct {
	verb *annotation.Token
	// complement is the word that Universal Dependencies puts above a copula, or nil.
	complement *annotation.Token
	dependents []*annotation.Token
	// objects are the nouns that the verb reaches through prepositions.
	objects []*annotation.Token
}

func clauses(d annotation.Document) []clause {
	var all []clause
	for _, t := range trees(d) {
		for i := range t.tokens {
			if verb := &t.tokens[i]; (verb.UPOS == "VERB" || verb.UPOS == "AUX") && roleOf(verb) != auxiliary {
				all = append(all, t.clause(i))
			}
		}
	}
	return all
}

func (t tree) clause(verb int) clause {
	c := clause{verb: &t.tokens[verb]}
	head := verb
	if c.verb.Relation == "cop" && c.verb.Head > 0 {
		head = c.verb.Head - 1
		c.complement = &t.tokens[head]
	}
	for _, i := range t.dependentsOf[head] {
		dependent := &t.tokens[i]
		if i != verb {
			c.dependents = append(c.dependents, dependent)
		}
		if roleOf(dependent) != preposition {
			continue
		}
		if strings.HasPrefix(dependent.Relation, "obl") {
			c.objects = append(c.objects, dependent)
		}
		for _, j := range t.dependentsOf[i] {
			if t.tokens[j].Relation == "pobj" {
				c.objects = append(c.objects, &t.tokens[j])
			}
		}
	}
	return c
}

func (c clause) with(r role) []*annotation.Token {
	return slices.DeleteFunc(slices.Clone(c.dependents), func(t *annotation.Token) bool { return roleOf(t) != r })
}

func bases(tokens ...*annotation.Token) []string {
	var words []string
	for _, t := range tokens {
		if t != nil {
			words = append(words, t.Base())
		}
	}
	return words
}

// Predicates lists who does what to which.
func Predicates(out *Tally, d annotation.Document) {
	var subjects, verbs, arguments []string
	for _, c := range clauses(d) {
		subjects = append(subjects, bases(c.with(subject)...)...)
		verbs = append(verbs, c.verb.Base())
		arguments = append(arguments, bases(c.complement)...)
		arguments = append(arguments, bases(c.with(argument)...)...)
		arguments = append(arguments, bases(c.objects...)...)
	}
	out.count("count", len(verbs))
	for name, words := range map[string][]string{"subjects": subjects, "verbs": verbs, "arguments": arguments} {
		out.bag(name).addAll(words)
		out.text("top."+name, mostFrequent(words))
		out.count("size."+name, len(distinct(words)))
	}
}

// Verbs counts the grammar of main verbs.
func Verbs(out *Tally, d annotation.Document) {
	var voices, auxiliaries, tenses, aspects, modifiers, entries []string
	for _, c := range clauses(d) {
		chain := append(c.with(auxiliary), c.verb)
		voices = append(voices, c.voice())
		tenses = append(tenses, tense(chain))
		aspects = append(aspects, aspect(chain))
		for _, t := range chain[:len(chain)-1] {
			auxiliaries = append(auxiliaries, auxiliaryKind(t))
		}
		for _, t := range c.dependents {
			if r := roleOf(t); r == modifier || r == preposition {
				modifiers = append(modifiers, modifierKind(t))
			}
		}
		entries = append(entries, c.entry())
	}
	for name, values := range map[string][]string{
		"voice": voices, "auxiliary": auxiliaries, "tense": tenses, "aspect": aspects,
		"modifier": modifiers, "entry": entries,
	} {
		out.bag(name).addAll(values)
		out.text("top."+name, mostFrequent(values))
	}
}

func (c clause) voice() string {
	passive := func(t *annotation.Token) bool { return strings.HasSuffix(t.Relation, "pass") || t.Relation == "agent" }
	if c.verb.Feature("Voice") == "Pass" || slices.ContainsFunc(c.dependents, passive) {
		return "passive"
	}
	return "active"
}

var futureAuxiliaries = []string{"will", "shall", "'ll", "wo"}

// tense is that of the first finite verb in a chain of auxiliaries and their main verb.
func tense(chain []*annotation.Token) string {
	for _, t := range chain {
		finite := t.Feature("VerbForm") == "Fin"
		isAuxiliary := t != chain[len(chain)-1]
		switch {
		case isAuxiliary && slices.Contains(futureAuxiliaries, t.Base()), t.Feature("Tense") == "Fut":
			return "future"
		case t.XPOS == "VBD" || finite && t.Feature("Tense") == "Past":
			return "past"
		case t.XPOS == "VBZ" || t.XPOS == "VBP" || finite && t.Feature("Tense") == "Pres":
			return "present"
		}
	}
	return "none"
}

func aspect(chain []*annotation.Token) string {
	var marks []string
	for i, t := range chain[1:] {
		ongoing := t.XPOS == "VBG" || t.Feature("Aspect") == "Prog" ||
			t.Feature("VerbForm") == "Part" && t.Feature("Tense") == "Pres"
		if before := chain[i].Base(); before == "have" {
			marks = append(marks, "perfect")
		} else if before == "be" && ongoing {
			marks = append(marks, "progressive")
		}
	}
	return cmp.Or(strings.Join(marks, "-"), "simple")
}

func auxiliaryKind(t *annotation.Token) string {
	if base := t.Base(); slices.Contains([]string{"be", "have", "do", "get", "to"}, base) {
		return base
	}
	return "modal"
}

func modifierKind(t *annotation.Token) string {
	switch {
	case t.Relation == "neg" || isNegation(t.Base()):
		return "negation"
	case strings.HasPrefix(t.Relation, "advcl"):
		return "clause"
	case slices.Contains([]string{"npadvmod", "obl:npmod", "obl:tmod", "obl:unmarked"}, t.Relation):
		return "noun"
	case roleOf(t) == preposition:
		return "preposition"
	}
	return "adverb"
}

// entry stands in for a lexical entry: the verb's tag and the relations of its subject and arguments.
func (c clause) entry() string {
	parts := []string{cmp.Or(c.verb.XPOS, c.verb.UPOS)}
	for _, t := range c.dependents {
		if r := roleOf(t); r == subject || r == argument {
			parts = append(parts, t.Relation)
		}
	}
	return strings.Join(parts, " ")
}
