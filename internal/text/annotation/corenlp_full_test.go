//go:build full

package annotation

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestRealCoreNLPReply(t *testing.T) {
	file, err := os.Open(filepath.Join(os.Getenv("TANDEM_TESTDATA"), "data", "replies", "corenlp.json"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	entries, err := ReadCoreNLP(file, "corenlp.json")
	if err != nil || len(entries) != 1 || len(entries[0].Sentences) != 4 {
		t.Fatalf("got %+v, %v", entries, err)
	}
	sentences := entries[0].Sentences
	got := sentences[0].Tokens[0]
	if got != (Token{Form: "George", Lemma: "George", XPOS: "NNP", Head: 5, Relation: "nsubj", Entity: "I-PERSON"}) {
		t.Errorf("the first token is %+v", got)
	}
	var resolved []string
	for _, sentence := range sentences {
		for _, token := range sentence.Tokens {
			if token.Referent != "" {
				resolved = append(resolved, token.Form+"="+token.Referent)
			}
		}
	}
	if !slices.Equal(resolved, []string{"He=George", "he=George", "her=Lisa"}) {
		t.Errorf("the pronouns are %q", resolved)
	}
}
