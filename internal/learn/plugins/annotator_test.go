//go:build full && linux

package plugins

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tandem-fs/tandem/internal/text/annotation"
)

func openAnnotator(t *testing.T, dir, name string) *Annotator {
	t.Helper()
	a, err := OpenAnnotator(dir, name)
	must(t, err)
	t.Cleanup(func() { must(t, a.Close()) })
	return a
}

func pythonAnnotator(t *testing.T, arguments string) *Annotator {
	t.Helper()
	source, err := filepath.Abs("../../../python")
	must(t, err)
	dir := install(t, t.TempDir(), "broken", "exit 1") // which must not be started
	script := fmt.Sprintf("PYTHONPATH=%q exec python3 %s", source, arguments)
	return openAnnotator(t, install(t, dir, "python", script), "python")
}

func TestSpacy(t *testing.T) {
	spacy := pythonAnnotator(t, "-m tandem.plugin.spacy")
	texts := []string{"Storms hit New York in 2012.\n\n\tWhere  were the trains?", "", " \n", "# _"}
	texts = append(texts, slices.Repeat([]string{"Why?"}, textsPerCall)...)
	documents, err := spacy.Annotate(t.Context(), texts)
	must(t, err)
	if len(documents) != len(texts) {
		t.Fatalf("got %d documents", len(documents))
	}
	for i, want := range []int{2, 0, 0, 1, 1} {
		if got := len(documents[i].Sentences); got != want {
			t.Fatalf("%q has %d sentences, want %d", texts[i], got, want)
		}
	}
	first, second := documents[0].Sentences[0], documents[0].Sentences[1]
	got, want := first.Entities(), []annotation.Span{{Class: "GPE", Start: 2, End: 4}, {Class: "DATE", Start: 5, End: 6}}
	if !slices.Equal(got, want) {
		t.Errorf("the entities are %v, want %v", got, want)
	}
	trains := annotation.Token{
		Form: "trains", Lemma: "train", UPOS: "NOUN", XPOS: "NNS", Morphology: "Number=Plur",
		Head: 2, Relation: "nsubj", Chunk: "I-NP",
	}
	if len(second.Tokens) != 5 || second.Tokens[3] != trains || second.Tokens[1].Relation != "root" {
		t.Errorf("the second sentence is %+v", second.Tokens)
	}

	absent := pythonAnnotator(t, "-m tandem.plugin.spacy --model absent_model")
	_, err = absent.Annotate(t.Context(), texts)
	wantError(t, err, "absent_model is not installed")
	if absent.Version() == spacy.Version() {
		t.Error("two models have one version")
	}
}

func TestFaultyAnnotators(t *testing.T) {
	echo := pythonAnnotator(t,
		`-c 'import tandem.plugin as p; p.serve_annotator({"echo": "1"}, lambda texts: texts[:1])'`)
	_, err := echo.Annotate(t.Context(), []string{"a", "b"})
	wantError(t, err, "gave 1 documents for 2 texts")
	_, err = echo.Annotate(t.Context(), []string{"a"})
	wantError(t, err, `its CoNLL-U for "a", line 1`)

	learners := installFake(t, t.TempDir(), "1")
	_, err = openAnnotator(t, learners, "fake").Annotate(t.Context(), []string{"a"})
	wantError(t, err, "it is no annotator")
	_, err = OpenAnnotator(learners, "spacy")
	wantError(t, err, `"tandem-plugin-spacy"`)
}
