package annotation

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

const maxLine = 16 << 20

// ReadCoNLLU reads documents that start at "# newdoc". Before the first such comment, each
// sentence is a document. Path is for errors.
func ReadCoNLLU(r io.Reader, path string) ([]Entry, error) {
	var c conlluReader
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, maxLine)
	var err error
	for err == nil && lines.Scan() {
		c.line++
		err = c.read(strings.TrimPrefix(lines.Text(), "\ufeff"))
	}
	switch {
	case errors.Is(lines.Err(), bufio.ErrTooLong):
		c.line++
		err = fmt.Errorf("the line is over %d MiB: is this CoNLL-U?", maxLine>>20)
	case lines.Err() != nil:
		return nil, fmt.Errorf("cannot read %s: %w", path, lines.Err())
	case err == nil:
		err = c.endSentence()
	}
	if err != nil {
		return nil, fmt.Errorf("%s line %d: %w", path, c.line, err)
	}
	return c.entries, nil
}

// conlluReader holds what has been read of a file.
type conlluReader struct {
	entries []Entry
	// hasNewdoc says that the file has had a "# newdoc".
	hasNewdoc bool
	line      int

	sentence Sentence
	lines    []int // of its tokens
	surface  []string
	// rangeEnd is the last word of the latest multiword token, whose form stands for all its words.
	rangeEnd int
}

func (c *conlluReader) read(line string) error {
	switch {
	case !utf8.ValidString(line):
		return errors.New("this is not UTF-8 text: save the file as UTF-8")
	case strings.TrimSpace(line) == "":
		return c.endSentence()
	case line[0] != '#':
		return c.readToken(strings.Split(norm.NFC.String(strings.TrimRight(line, " ")), "\t"))
	case len(c.lines) > 0:
		return errors.New("a comment stands inside a sentence: end the sentence with an empty line")
	}
	key, value, _ := strings.Cut(line[1:], "=")
	return c.readComment(strings.TrimSpace(key), strings.TrimSpace(value))
}

func (c *conlluReader) readComment(key, value string) (err error) {
	switch key {
	case "newdoc", "newdoc id", "newdoc_id":
		c.entries = append(c.entries, Entry{ID: value, Line: c.line})
		c.hasNewdoc = true
	case "constituency":
		c.sentence.Parse, err = parseTree(value)
	case "sentiment":
		c.sentence.Sentiment, err = parseSentiment(value)
	}
	return err
}

func parseSentiment(text string) (int, error) {
	if len(text) != 1 || text < "1" || text > "5" {
		return 0, fmt.Errorf("the sentiment is %.20q: write a level from 1, very negative, to 5", text)
	}
	return int(text[0] - '0'), nil
}

func (c *conlluReader) readToken(fields []string) error {
	const columns = 10
	if len(fields) != columns {
		return fmt.Errorf("CoNLL-U has %d fields between tabs, and this line has %d", columns, len(fields))
	}
	id, form, next := fields[0], fields[1], len(c.lines)+1
	if word, _, empty := strings.Cut(id, "."); empty && word == strconv.Itoa(next-1) {
		return nil // an empty node stands for no word of the text
	}
	first, last, isRange := strings.Cut(id, "-")
	end, _ := strconv.Atoi(last)
	if first != strconv.Itoa(next) || isRange && end <= next {
		return fmt.Errorf("the id is %.20q where word %d is due: "+
			"number each sentence from 1, and end it with an empty line", id, next)
	}
	if next > c.rangeEnd {
		c.surface = append(c.surface, form)
	}
	if isRange {
		c.rangeEnd = end
		return nil
	}
	token, err := parseToken(fields)
	c.sentence.Tokens = append(c.sentence.Tokens, token)
	c.lines = append(c.lines, c.line)
	return err
}

func parseToken(fields []string) (t Token, err error) {
	for i := 2; i < len(fields); i++ {
		if fields[i] == "_" {
			fields[i] = ""
		}
	}
	t = Token{Form: fields[1], Lemma: fields[2], UPOS: fields[3], XPOS: fields[4], Morphology: fields[5]}
	if t.Form == "" {
		return t, errors.New("the word is empty: write its form in the second field")
	}
	if head := fields[6]; head != "" {
		t.Head, err = strconv.Atoi(head)
		if err != nil {
			return t, fmt.Errorf("the head is %.20q: write a word's id, 0 for the root, or _ without a parse", head)
		}
		t.Relation = cmp.Or(strings.ToLower(fields[7]), "dep")
	}
	for pair := range strings.SplitSeq(fields[9], "|") {
		switch key, value, _ := strings.Cut(pair, "="); strings.ToLower(key) {
		case "ner", "ne":
			t.Entity = spanTag(value)
		case "chunk":
			t.Chunk = spanTag(value)
		case "bunsetubilabel":
			t.Chunk = spanTag(value + "-BUNSETSU")
		case "referent":
			t.Referent = value
		case "sentiment":
			t.Sentiment, err = parseSentiment(value)
			if err != nil {
				return t, err
			}
		}
	}
	return t, nil
}

// spanTag brings the IO, BIOES and BILOU schemes into BIO.
func spanTag(tag string) string {
	switch place, class, _ := strings.Cut(tag, "-"); {
	case tag == "" || tag == "O" || tag == "_":
		return ""
	case class != "" && (place == "B" || place == "S" || place == "U"):
		return "B-" + class
	case class != "" && (place == "I" || place == "E" || place == "L"):
		return "I-" + class
	}
	return "I-" + tag
}

func (c *conlluReader) endSentence() error {
	s := c.sentence
	if c.rangeEnd > len(s.Tokens) {
		return fmt.Errorf("the sentence ends before word %d, which a range includes", c.rangeEnd)
	}
	if len(s.Tokens) == 0 {
		c.sentence = Sentence{}
		return nil
	}
	for i := range s.Tokens {
		if (s.Tokens[i].Relation != "") != s.Parsed() {
			c.line = c.lines[i]
			return errors.New("only some words of this sentence have a head: give one to all or to none")
		}
	}
	if i := s.unrooted(); i >= 0 {
		c.line = c.lines[i]
		return fmt.Errorf("the head %d is outside the sentence or leads in a circle: correct the parse", s.Tokens[i].Head)
	}
	if !c.hasNewdoc {
		c.entries = append(c.entries, Entry{Line: c.lines[0]})
	}
	entry := &c.entries[len(c.entries)-1]
	entry.Sentences = append(entry.Sentences, s)
	entry.Surface = append(entry.Surface, c.surface...)
	c.sentence = Sentence{}
	c.lines = c.lines[:0]
	c.surface = c.surface[:0]
	c.rangeEnd = 0
	return nil
}
