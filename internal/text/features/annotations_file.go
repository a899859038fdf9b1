package features

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"strings"
	"unicode"

	"github.com/tandem-fs/tandem/internal/text/annotation"
	"github.com/tandem-fs/tandem/plan"
)

// readAnnotations tells CoreNLP's JSON from CoNLL-U by its first character.
func readAnnotations(path string) ([]annotation.Entry, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	r := bufio.NewReader(file)
	if strings.HasSuffix(strings.ToLower(path), ".gz") {
		unzipped, err := gzip.NewReader(r)
		if err != nil {
			return nil, fmt.Errorf("cannot read %s: %w", path, err)
		}
		r = bufio.NewReader(unzipped)
	}
	start, _ := r.Peek(r.Size()) // the reader meets any error again
	start = bytes.TrimLeft(start, "\ufeff \t\r\n")
	if len(start) > 0 && (start[0] == '{' || start[0] == '[') {
		return annotation.ReadCoreNLP(r, path)
	}
	return annotation.ReadCoNLLU(r, path)
}

// matchFile gives each row its document of an entry's annotations, having checked that it is of that text.
func (e *extractor) matchFile(f plan.Feature, texts []string) ([]annotation.Document, error) {
	entries, err := readAnnotations(f.Annotations)
	if err != nil {
		return nil, err
	}
	pair := e.pairInOrder
	if e.ids != nil && len(entries) > 0 && entries[0].ID != "" {
		pair = e.pairByID
	}
	paired, err := pair(f.Annotations, entries, texts)
	if err != nil {
		return nil, err
	}
	docs := make([]annotation.Document, len(texts))
	for row, entry := range paired {
		if entry == nil {
			continue
		}
		if !matchesText(entry, texts[row], f.HTML) {
			return nil, fmt.Errorf("%s line %d: this document is not the %q of %s, %.60q: "+
				"annotate the table as it is now",
				f.Annotations, entry.Line, f.Prose(), e.table.Place(row), texts[row])
		}
		entry.FillTags()
		docs[row] = entry.Document
	}
	return docs, nil
}

func (e *extractor) pairByID(path string, entries []annotation.Entry, texts []string) ([]*annotation.Entry, error) {
	byID := make(map[string]*annotation.Entry, len(entries))
	used := map[string]bool{}
	for i, entry := range entries {
		if entry.ID == "" {
			return nil, fmt.Errorf("%s line %d: this document has no id, and others do: give it its row's",
				path, entry.Line)
		}
		if first := byID[entry.ID]; first != nil {
			return nil, fmt.Errorf("%s line %d: the id %.60q is already used on line %d: keep one document to a row",
				path, entry.Line, entry.ID, first.Line)
		}
		byID[entry.ID] = &entries[i]
	}
	paired := make([]*annotation.Entry, len(texts))
	for row, text := range texts {
		id, _ := e.ids.Text(row)
		paired[row] = byID[id]
		used[id] = true
		if paired[row] == nil && !isEmpty(text) {
			return nil, fmt.Errorf("%s: %s has no document with this row's id, %.60q: annotate the table as it is now",
				e.table.Place(row), path, id)
		}
	}
	for _, entry := range entries {
		if !used[entry.ID] && !e.replaying { // new rows may be any of those in a file
			return nil, fmt.Errorf("%s line %d: no row of %s has the id %.60q: annotate the table as it is now",
				path, entry.Line, e.table.Path, entry.ID)
		}
	}
	return paired, nil
}

// pairInOrder lets the file either have documents for the empty texts or pass over them all.
func (e *extractor) pairInOrder(path string, entries []annotation.Entry, texts []string) ([]*annotation.Entry, error) {
	const fix = "without ids in both, documents and rows are matched in order: " +
		"annotate the table as it is now, or give data.id and each document's id"
	paired := make([]*annotation.Entry, len(texts))
	next := 0
	for row, text := range texts {
		switch {
		case isEmpty(text) && len(entries) != len(texts): // the file has no document for it
		case next == len(entries):
			return nil, fmt.Errorf("%s: %s ends before this row; %s", e.table.Place(row), path, fix)
		default:
			paired[row] = &entries[next]
			next++
		}
	}
	if next < len(entries) {
		return nil, fmt.Errorf("%s line %d: %s ends before this document; %s",
			path, entries[next].Line, e.table.Path, fix)
	}
	return paired, nil
}

func isEmpty(text string) bool { return strings.TrimSpace(text) == "" }

// matchesText reports whether a document has the letters and digits of a text. Where tools may have
// respelled tokens or reduced markup their own way, most of its first words must be in the text.
func matchesText(entry *annotation.Entry, text string, markup bool) bool {
	const maxWords = 30
	text = letters(text)
	if entry.Surface != nil && !markup {
		return letters(strings.Join(entry.Surface, "")) == text
	}
	words, found := 0, 0
	for _, s := range entry.Sentences {
		for i := 0; i < len(s.Tokens) && words < maxWords; i++ {
			if word := letters(s.Tokens[i].Form); word != "" {
				words++
				if strings.Contains(text, word) {
					found++
				}
			}
		}
	}
	return 3*found >= 2*words && (words > 0 || text == "")
}

func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}
