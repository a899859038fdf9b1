package annotation

import (
	"reflect"
	"strings"
	"testing"
)

// tabbed lets tests write CoNLL-U's fields with spaces.
func tabbed(text string) *strings.Reader {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if !strings.Contains(line, "# ") {
			lines[i] = strings.ReplaceAll(line, " ", "\t")
		}
	}
	return strings.NewReader(strings.Join(lines, "\r\n"))
}

func TestCoNLLUHasRangesEmptyNodesAndSeveralSentences(t *testing.T) {
	entries, err := ReadCoNLLU(tabbed("\ufeff"+`# newdoc id = a
1-2 del _ _ _ _ _ _ _ _
1 de de ADP _ _ 3 case _ _
2 el el DET _ _ 3 det _ Chunk=B-NP
2.1 es ser AUX _ _ _ _ 3:cop _
3 Perú Perú PROPN _ Number=Sing 0 ROOT _ Chunk=I-NP|NER=S-LOC

# sentiment = 4
# constituency = (ROOT (NP (PRP it)))
1 it _ _ _ _ _ _ _ Referent=Perú

# newdoc id = b
`), "f")
	if err != nil {
		t.Fatal(err)
	}
	tree := &Constituent{"ROOT", []*Constituent{{"NP", []*Constituent{{Label: "PRP"}}}}}
	want := []Entry{{ID: "a", Line: 1, Surface: []string{"del", "Perú", "it"}, Document: Document{[]Sentence{
		{Tokens: []Token{
			{Form: "de", Lemma: "de", UPOS: "ADP", Head: 3, Relation: "case"},
			{Form: "el", Lemma: "el", UPOS: "DET", Head: 3, Relation: "det", Chunk: "B-NP"},
			{Form: "Perú", Lemma: "Perú", UPOS: "PROPN", Morphology: "Number=Sing",
				Relation: "root", Chunk: "I-NP", Entity: "B-LOC"},
		}},
		{Tokens: []Token{{Form: "it", Referent: "Perú"}}, Parse: tree, Sentiment: 4},
	}}}, {ID: "b", Line: 12}}
	if !reflect.DeepEqual(entries, want) {
		t.Errorf("got  %+v\nwant %+v", entries, want)
	}
}

func TestSpacesAfterALineAreNoPartOfItsTag(t *testing.T) {
	entries, err := ReadCoNLLU(strings.NewReader("1\tPeru\t_\t_\t_\t_\t_\t_\t_\tNER=B-LOC  \n"), "f")
	if err != nil || entries[0].Sentences[0].Tokens[0].Entity != "B-LOC" {
		t.Errorf("got %+v, %v", entries, err)
	}
}

func TestMalformedCoNLLUNamesItsLine(t *testing.T) {
	const root = "1 a a X _ _ 0 root _ _\n"
	for text, want := range map[string]string{
		root + "2 b b":                        "f line 2: CoNLL-U has 10 fields",
		root + root:                           `f line 2: the id is "1" where word 2 is due`,
		root + "2 b b X _ _ x dep _ _":        `f line 2: the head is "x"`,
		root + "2 b b X _ _ 3 dep _ _\n\n":    "f line 2: the head 3 is outside",
		root + "2 b b X _ _ -1 dep _ _":       "f line 2: the head -1 is outside",
		root + "2 b b X _ _ 2 dep _ _":        "f line 2: the head 2 is outside the sentence or leads in a circle",
		root + "2 b b X _ _ _ _ _ _":          "f line 2: only some words",
		root + "2-3 b _ _ _ _ _ _ _ _":        "f line 2: the sentence ends before word 3",
		root + "# newdoc":                     "f line 2: a comment stands inside",
		root + "2 \xf1 b X _ _ 1 dep _ _":     "f line 2: this is not UTF-8",
		"# sentiment = 9\n" + root:            "f line 1: the sentiment",
		"# constituency = (S (NP a)\n" + root: "f line 1: the constituency parse",
		"# constituency = ))(\n" + root:       "f line 1: the constituency parse",
	} {
		if _, err := ReadCoNLLU(tabbed(text), "f"); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q gave %v, want %s", text, err, want)
		}
	}
}

func TestPlainTextIsCutByUnicodeRules(t *testing.T) {
	var got []string
	for _, s := range Plain("Isn't café 3.5 €?\u00a0 Да!\n\n").Sentences {
		for _, token := range s.Tokens {
			got = append(got, token.Form)
		}
		got = append(got, "|")
	}
	if want := "Isn't café 3.5 € ? | Да ! |"; strings.Join(got, " ") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestHTMLIsReducedToWhatIsSeen(t *testing.T) {
	got := FromHTML("<p>Is <b>1</b> &lt;\n2?<!-- no --></p><script>a<b</script><ul><li>ye<i>s</i><li>no<br/>way")
	if want := "Is 1 < 2?\nyes\nno\nway"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
