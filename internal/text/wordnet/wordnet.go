// Package wordnet reads the files of Princeton's WordNet 3, as wndb(5) describes them.
package wordnet

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// DebianDir is where the package wordnet-base puts the files.
const DebianDir = "/usr/share/wordnet"

// A Part is a part of speech.
type Part uint8

// The parts of speech that WordNet covers.
const (
	Noun Part = iota
	Verb
	Adjective
	Adverb
	parts
)

var partNames = [parts]string{"noun", "verb", "adj", "adv"}

// A Net is a loaded WordNet. It never changes, so goroutines may share it.
type Net struct {
	// Digest identifies the contents of the files.
	Digest string

	senses     [parts]map[string][]*Synset
	exceptions [parts]map[string][]string
}

// A Synset is one meaning.
type Synset struct {
	// Name is the first word, the part of speech and the offset in its file, such as "city.n.08524735".
	Name string
	// Class is the lexicographer's file, such as "noun.location".
	Class string
	// Words are in lower case, with "_" for a space.
	Words []string
	Links []Link
}

// A Link relates a synset to another.
type Link struct {
	// Relation says what To is to the synset, such as "hypernym".
	Relation string
	To       *Synset
	// FromWord and ToWord are empty unless the link joins just two words of the synsets.
	FromWord, ToWord string
}

// Load reads the index, data and exception files of a folder.
func Load(dir string) (*Net, error) {
	l := loader{Net: new(Net), synsets: map[address]*Synset{}}
	sum := sha256.New()
	for _, kind := range []struct {
		file string
		read func(Part, []string) bool
	}{{"data.%s", l.readSynset}, {"index.%s", l.readIndex}, {"%s.exc", l.readException}} {
		for part := range parts {
			path := filepath.Join(dir, fmt.Sprintf(kind.file, partNames[part]))
			text, err := os.ReadFile(path)
			if err != nil {
				return nil, fmt.Errorf("cannot read WordNet: %w", err)
			}
			sum.Write(text)
			if line := readLines(string(text), part, kind.read); line > 0 {
				return nil, fmt.Errorf("%s line %d: this is not WordNet 3's format: install the files again", path, line)
			}
		}
	}
	if !l.resolve() {
		return nil, fmt.Errorf("%s: a synset points to one that is not there: install WordNet again", dir)
	}
	l.Digest = hex.EncodeToString(sum.Sum(nil))
	return l.Net, nil
}

// Senses returns the meanings of a word, the most frequent first. The word may be inflected,
// or be several joined by "_". Callers must not change the result.
func (n *Net) Senses(word string, part Part) []*Synset {
	return n.senses[part][n.Base(word, part)]
}

// detachments are morphy(7)'s rules: an ending, then what replaces it.
var detachments = [parts][]string{
	Noun:      {"s", "", "ses", "s", "xes", "x", "zes", "z", "ches", "ch", "shes", "sh", "men", "man", "ies", "y"},
	Verb:      {"s", "", "ies", "y", "es", "e", "es", "", "ed", "e", "ed", "", "ing", "e", "ing", ""},
	Adjective: {"er", "", "est", "", "er", "e", "est", "e"},
}

// Base returns the form under which WordNet lists a word, or "" if it does not.
func (n *Net) Base(word string, part Part) string {
	word = strings.ToLower(word)
	listed := n.senses[part]
	if listed[word] != nil {
		return word
	}
	for _, base := range n.exceptions[part][word] {
		if listed[base] != nil {
			return base
		}
	}
	for rules := detachments[part]; len(rules) > 0; rules = rules[2:] {
		if stem, ok := strings.CutSuffix(word, rules[0]); ok && listed[stem+rules[1]] != nil {
			return stem + rules[1]
		}
	}
	return ""
}

// Hypernyms returns the chain of first hypernyms, from the nearest up to the most general.
func (s *Synset) Hypernyms() []*Synset {
	const longest = 32 // WordNet 3.0 has a cycle among its verbs
	var chain []*Synset
	for above := s.hypernym(); above != nil && len(chain) < longest; above = above.hypernym() {
		chain = append(chain, above)
	}
	return chain
}

func (s *Synset) hypernym() *Synset {
	for _, link := range s.Links {
		if link.Relation == "hypernym" || link.Relation == "instance-hypernym" {
			return link.To
		}
	}
	return nil
}
