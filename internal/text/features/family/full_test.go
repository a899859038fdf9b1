//go:build full

package family

import (
	"compress/gzip"
	"os"
	"path/filepath"
	"testing"

	"github.com/tandem-fs/tandem/internal/text/annotation"
	"github.com/tandem-fs/tandem/internal/text/wordnet"
)

func realEntries(t *testing.T, pattern string) []annotation.Entry {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(os.Getenv("TANDEM_TESTDATA"), "data", pattern))
	if len(paths) != 1 {
		t.Fatalf("TANDEM_TESTDATA has no %s", pattern)
	}
	file, err := os.Open(paths[0])
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	text, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	entries, err := annotation.ReadCoNLLU(text, paths[0])
	if err != nil {
		t.Fatal(err)
	}
	return entries
}

// The values were read off the annotation file, and off WordNet's own browser.
func TestFamiliesOnTREC(t *testing.T) {
	net, err := wordnet.Load(wordnet.DebianDir)
	if err != nil {
		t.Fatal(err)
	}
	entries := realEntries(t, "trec/questions.conllu.gz")
	films := entries[1].Document // What films featured the character Popeye Doyle ?
	expect(t, Words, films, map[string]string{
		"lemmas": "feature,film", "tag.NOUN": "character,films", "stop": "the,what",
	})
	expect(t, Sentences, films, map[string]string{"count": "1", "longest": "7"})
	expect(t, Entities, films, map[string]string{"bag.ORG": "popeye doyle", "top-class": "ORG"})
	expect(t, Phrases, films, map[string]string{"count.NP": "3"})
	expect(t, Dependencies, films, map[string]string{
		"bag.det": "character the,film what", "distinct.det": "2", "depth.most": "4", "level.3": "3",
	})
	expect(t, Verbs, films, map[string]string{"tense": "past", "voice": "active", "entry": "VBD nsubj dobj"})
	expect(t, Predicates, films, map[string]string{"subjects": "film", "verbs": "feature", "arguments": "character"})
	expect(t, WordNet(net), films, map[string]string{"head.word": "film", "head.class": "noun.communication"})

	expect(t, WordNet(net), annotation.Plain("Which kind of geese hate love?"), map[string]string{
		"bag.antonym": "hate love,love hate", "size.antonym": "2",
	})
	expect(t, WordNet(net), annotation.Plain("What kind of car is an automobile with a fender?"), map[string]string{
		"head.word": "car", "head.class": "noun.artifact", "bag.synonym": "automobile car",
		"bag.part-meronym": "automobile fender,car fender",
	})
}

func TestCountsOnATreebank(t *testing.T) {
	var docs []annotation.Document
	for _, entry := range realEntries(t, "formats/en_ewt-ud-dev.conllu.gz") {
		docs = append(docs, entry.Document)
	}
	all := annotation.Document{}
	for _, d := range docs {
		all.Sentences = append(all.Sentences, d.Sentences...)
	}
	// Counted in the file with awk.
	expect(t, Sentences, all, map[string]string{"count": "2001"})
	expect(t, Words, all, map[string]string{"count.VERB": "2707"})
	expect(t, Dependencies, all, map[string]string{"level.1": "2001"})
	expect(t, Predicates, all, map[string]string{"count": "3363"})
}
