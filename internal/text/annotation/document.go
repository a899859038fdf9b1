// Package annotation holds a text as sentences of tokens, with whatever a tagger or parser
// has said of them, and reads it from plain text, HTML and annotation files.
package annotation

import (
	"context"
	"strings"
)

// A Document is one text. An empty text has no sentences.
type Document struct {
	Sentences []Sentence
}

// A Sentence has at least one token.
type Sentence struct {
	Tokens []Token
	// Parse is the constituency tree, or nil.
	Parse *Constituent
	// Sentiment is from 1, very negative, to 5, very positive, or 0 if unknown.
	Sentiment int
}

// A Token is a word or a punctuation mark. What is unknown of it is empty.
type Token struct {
	Form, Lemma string
	// UPOS is the universal part of speech, such as NOUN, and XPOS the treebank's, such as NNS.
	UPOS, XPOS string
	// Morphology is written as in CoNLL-U: "Number=Sing|Tense=Past".
	Morphology string
	// Head counts from 1 within the sentence. It is 0 for a root, and without a parse.
	Head int
	// Relation is in lower case, such as "root" or "nsubj:pass". It is empty without a parse.
	Relation string
	// Entity and Chunk are "B-" or "I-" and a class, such as "B-PERSON". They are empty outside any.
	Entity, Chunk string
	// Referent is the text of what a pronoun stands for.
	Referent string
	// Sentiment is on the scale of a sentence's.
	Sentiment int
}

// A Constituent is a node of a constituency tree. A word's node has its tag and no children.
type Constituent struct {
	Label    string
	Children []*Constituent
}

// An Annotator tags and parses texts.
type Annotator interface {
	// Annotate returns one document for each text. It may be called from several goroutines.
	Annotate(ctx context.Context, texts []string) ([]Document, error)
	// Version changes whenever the annotations of a text might.
	Version() string
}

// Base returns the lemma, or else the form, in lower case.
func (t *Token) Base() string {
	if t.Lemma != "" {
		return strings.ToLower(t.Lemma)
	}
	return strings.ToLower(t.Form)
}

// Feature returns one value of the token's morphology, such as "Past" for "Tense".
func (t *Token) Feature(name string) string {
	for pair := range strings.SplitSeq(t.Morphology, "|") {
		if key, value, _ := strings.Cut(pair, "="); key == name {
			return value
		}
	}
	return ""
}

// A Span is an entity or a chunk: the tokens from Start up to End, counted from 0.
type Span struct {
	Class      string
	Start, End int
}

// Entities lists the sentence's named entities in order.
func (s *Sentence) Entities() []Span { return s.spans(func(t *Token) string { return t.Entity }) }

// Chunks lists the sentence's chunks in order.
func (s *Sentence) Chunks() []Span { return s.spans(func(t *Token) string { return t.Chunk }) }

// Words returns a span's tokens in lower case, with spaces between them.
func (s *Sentence) Words(span Span) string {
	var forms []string
	for i := span.Start; i < span.End; i++ {
		forms = append(forms, s.Tokens[i].Form)
	}
	return strings.ToLower(strings.Join(forms, " "))
}

func (s *Sentence) spans(tag func(*Token) string) []Span {
	var spans []Span
	for i := range s.Tokens {
		place, class, tagged := strings.Cut(tag(&s.Tokens[i]), "-")
		switch last := len(spans) - 1; {
		case !tagged:
		case place == "I" && last >= 0 && spans[last].End == i && spans[last].Class == class:
			spans[last].End++
		default:
			spans = append(spans, Span{class, i, i + 1})
		}
	}
	return spans
}

// Parsed reports whether the sentence has a dependency parse.
func (s *Sentence) Parsed() bool { return len(s.Tokens) > 0 && s.Tokens[0].Relation != "" }

// unrooted returns the index of a token whose heads lead to no root, or -1 if the parse is a forest.
func (s *Sentence) unrooted() int {
	// Each walk marks the tokens on its way up. Meeting its own mark is a cycle. Meeting a rooted
	// token roots the whole path, so no token is walked twice.
	const rooted = -1
	walk := make([]int, len(s.Tokens)+1) // which walk reached each token
	walk[0] = rooted
	for start := 1; start < len(walk); start++ {
		at := start
		for walk[at] == 0 {
			head := s.Tokens[at-1].Head
			if head < 0 || head >= len(walk) {
				return at - 1
			}
			walk[at] = start
			at = head
		}
		if walk[at] != rooted {
			return at - 1
		}
		for at := start; walk[at] != rooted; at = s.Tokens[at-1].Head {
			walk[at] = rooted
		}
	}
	return -1
}

// An Entry is a document of an annotation file.
type Entry struct {
	// ID is empty if the file gives none, and then entries are matched to rows in order.
	ID string
	// Line is where the document starts.
	Line int
	// Surface holds the tokens just as the text spells them, if the format promises that.
	Surface []string
	Document
}
