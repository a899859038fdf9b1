package annotation

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

type coreDocument struct {
	DocID, ID json.RawMessage
	Sentences []coreSentence
	Corefs    map[string][]coreMention
}

type coreSentence struct {
	Tokens            []struct{ Word, OriginalText, Lemma, POS, NER string }
	BasicDependencies []struct {
		Dep                 string
		Governor, Dependent int
	}
	Parse, SentimentTree string
	SentimentValue       json.Number
}

type coreMention struct {
	Text, Type              string
	SentNum, StartIndex     int
	IsRepresentativeMention bool
}

// sentimentLeaf matches a word of a sentiment tree, such as "(JJ|sentiment=3|prob=0.941 good)".
var sentimentLeaf = regexp.MustCompile(`\|sentiment=([0-4])\S*\s+[^\s()]+\)`)

// ReadCoreNLP reads documents in CoreNLP's JSON: one after another, or in an array. Path is for errors.
func ReadCoreNLP(r io.Reader, path string) ([]Entry, error) {
	text, err := io.ReadAll(r)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	// Blanking the brackets lets an array be read as one document after another, with its lines unchanged.
	inner, isArray := bytes.CutPrefix(bytes.TrimSpace(text), []byte("["))
	if isArray && bytes.HasSuffix(inner, []byte("]")) {
		text[bytes.IndexByte(text, '[')], inner[len(inner)-1] = ' ', ' '
	}
	var entries []Entry
	line := 1
	skip := func(n int) {

		line += bytes.Count(text[:n], []byte("\n"))
		text = text[n:]
	}
	for {
		skip(len(text) - len(bytes.TrimLeft(text, ", \t\r\n")))
		if len(text) == 0 {
			return entries, nil
		}
		var document coreDocument
		decoder := json.NewDecoder(bytes.NewReader(text))
		err := decoder.Decode(&document)
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			skip(min(max(int(syntax.Offset)-1, 0), len(text)))
			return nil, fmt.Errorf("%s line %d: this is not JSON (%v): correct it", path, line, err)
		}
		if err != nil || document.Sentences == nil {
			return nil, fmt.Errorf(`%s line %d: this is not a whole CoreNLP document with "sentences": `+
				`use its outputFormat json`, path, line)
		}
		entry, err := document.convert()
		if err != nil {
			return nil, fmt.Errorf("%s line %d: %w", path, line, err)
		}
		entry.Line = line
		entries = append(entries, entry)
		skip(int(decoder.InputOffset()))
	}
}

func (document coreDocument) convert() (entry Entry, err error) {
	for _, id := range []json.RawMessage{document.DocID, document.ID} {
		if id != nil && json.Unmarshal(id, &entry.ID) != nil {
			entry.ID = string(id) // a number
		}
	}
	for i, core := range document.Sentences {
		sentence, err := core.convert()
		if err != nil {
			return entry, fmt.Errorf("sentence %d: %w", i+1, err)
		}
		entry.Sentences = append(entry.Sentences, sentence)
		for _, token := range sentence.Tokens {
			entry.Surface = append(entry.Surface, token.Form)
		}
	}
	for _, chain := range slices.Sorted(maps.Keys(document.Corefs)) {
		if err := resolvePronouns(entry.Sentences, document.Corefs[chain]); err != nil {
			return entry, err
		}
	}
	return entry, nil
}

func (c coreSentence) convert() (s Sentence, err error) {
	for _, t := range c.Tokens {
		form := norm.NFC.String(cmp.Or(t.OriginalText, t.Word)) // the word for "(" is -LRB-
		if form == "" {
			return s, errors.New("a token has no word: annotate the text again")
		}
		s.Tokens = append(s.Tokens, Token{
			Form: form, Lemma: norm.NFC.String(t.Lemma), XPOS: t.POS, Entity: spanTag(t.NER),
		})
	}
	if len(s.Tokens) == 0 {
		return s, errors.New("it has no tokens: annotate the text again")
	}
	for _, d := range c.BasicDependencies {
		if d.Dependent < 1 || d.Dependent > len(s.Tokens) {
			return s, fmt.Errorf("a dependency names word %d of %d: correct the parse", d.Dependent, len(s.Tokens))
		}
		token := &s.Tokens[d.Dependent-1]
		token.Head, token.Relation = d.Governor, cmp.Or(strings.ToLower(d.Dep), "dep")
	}
	if i := s.unrooted(); i >= 0 {
		return s, fmt.Errorf("the head of word %d is outside the sentence or leads in a circle: correct the parse", i+1)
	}
	s.attachOrphans()
	if strings.HasPrefix(c.Parse, "(") { // or else it says that the sentence was skipped
		s.Parse, err = parseTree(c.Parse)
		if err != nil {
			return s, err
		}
	}
	return s, c.addSentiment(&s)
}

// attachOrphans attaches to the root what a parser has left out, as some do with punctuation.
func (s *Sentence) attachOrphans() {
	root := slices.IndexFunc(s.Tokens, func(t Token) bool { return t.Relation != "" && t.Head == 0 })
	for i := range s.Tokens {
		if token := &s.Tokens[i]; root >= 0 && token.Relation == "" {
			token.Head, token.Relation = root+1, "dep"
		}
	}
}

// addSentiment moves CoreNLP's levels, 0 to 4, up by one.
func (c coreSentence) addSentiment(s *Sentence) error {
	if c.SentimentValue == "" {
		return nil
	}
	level, err := strconv.Atoi(c.SentimentValue.String())
	if err != nil || level < 0 || level > 4 {
		return fmt.Errorf("the sentimentValue is %.20s: write a level from 0 to 4", c.SentimentValue)
	}
	s.Sentiment = level + 1
	if leaves := sentimentLeaf.FindAllStringSubmatch(c.SentimentTree, -1); len(leaves) == len(s.Tokens) {
		for i, leaf := range leaves {
			s.Tokens[i].Sentiment = int(leaf[1][0]-'0') + 1
		}
	}
	return nil
}

func resolvePronouns(sentences []Sentence, chain []coreMention) error {
	const pronoun = "PRONOMINAL"
	named := slices.IndexFunc(chain, func(m coreMention) bool { return m.IsRepresentativeMention && m.Type != pronoun })
	for _, m := range chain {
		inDocument := 1 <= m.SentNum && m.SentNum <= len(sentences)
		if !inDocument || m.StartIndex < 1 || m.StartIndex > len(sentences[m.SentNum-1].Tokens) {
			return fmt.Errorf("corefs names word %d of sentence %d, which is not there: annotate the text again",
				m.StartIndex, m.SentNum)
		}
		if named >= 0 && m.Type == pronoun {
			sentences[m.SentNum-1].Tokens[m.StartIndex-1].Referent = chain[named].Text
		}
	}
	return nil
}
