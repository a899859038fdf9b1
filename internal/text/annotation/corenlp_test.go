package annotation

import (
	"reflect"
	"strings"
	"testing"
)

const coreStorms = `{"docId": "q1", "sentences": [
 {"tokens": [{"word": "Storms", "lemma": "storm", "pos": "NNS", "ner": "CAUSE_OF_DEATH"}, {"word": "hurt", "ner": "O"}, {"word": "-RRB-", "originalText": ")"}],
  "basicDependencies": [{"dep": "ROOT", "governor": 0, "dependent": 2}, {"dep": "nsubj", "governor": 2, "dependent": 1}],
  "parse": "(ROOT (S))", "sentimentValue": "0",
  "sentimentTree": "(ROOT|sentiment=0|prob=0.5 (NP|sentiment=2|prob=0.9 Storms)\n (@S|sentiment=1|prob=0.6 (VP|sentiment=1|prob=0.9 hurt) (X|sentiment=2|prob=1.0 -RRB-)))"},
 {"tokens": [{"word": "They"}], "parse": "SENTENCE_SKIPPED_OR_UNPARSABLE"}],
 "corefs": {"1": [{"text": "Storms", "type": "NOMINAL", "sentNum": 1, "startIndex": 1, "isRepresentativeMention": true},
  {"text": "They", "type": "PRONOMINAL", "sentNum": 2, "startIndex": 1}]}}`

func TestCoreNLPIsRead(t *testing.T) {
	want := []Entry{{ID: "q1", Line: 1, Surface: []string{"Storms", "hurt", ")", "They"}, Document: Document{[]Sentence{
		{Sentiment: 1, Parse: &Constituent{"ROOT", []*Constituent{{Label: "S"}}}, Tokens: []Token{
			{Form: "Storms", Lemma: "storm", XPOS: "NNS", Entity: "I-CAUSE_OF_DEATH", Head: 2,
				Relation: "nsubj", Sentiment: 3},
			{Form: "hurt", Relation: "root", Sentiment: 2},
			{Form: ")", Head: 2, Relation: "dep", Sentiment: 3},
		}},
		{Tokens: []Token{{Form: "They", Referent: "Storms"}}},
	}}}, {ID: "7", Line: 9}}
	const empty = `{"id": 7, "sentences": []}`
	for _, file := range []string{coreStorms + "\n" + empty + "\n", "[" + coreStorms + ",\r\n" + empty + "]\n"} {
		if got, err := ReadCoreNLP(strings.NewReader(file), "a.json"); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, %v", got, err)
		}
	}
}

func TestBadCoreNLPNamesItsLine(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{`"parse": "(ROOT (S))",`, `oops`, "line 5: this is not JSON"},
		{`}]}}`, ``, "line 2: this is not a whole CoreNLP document"},
		{`"sentences"`, `"text"`, "line 2: this is not a whole CoreNLP document"},
		{`"dependent": 1`, `"dependent": 4`, "line 2: sentence 1: a dependency names word 4 of 3"},
		{`"governor": 0`, `"governor": 1`, "line 2: sentence 1: the head of word"},
		{`(ROOT (S))`, `(ROOT (S)`, "line 2: sentence 1: the constituency parse"},
		{`"sentimentValue": "0"`, `"sentimentValue": 5`, "line 2: sentence 1: the sentimentValue is 5"},
		{`[{"word": "They"}]`, `[]`, "line 2: sentence 2: it has no tokens"},
		{`"sentNum": 2`, `"sentNum": 3`, "line 2: corefs names word 1 of sentence 3"},
	} {
		file := `{"sentences": []}` + "\n" + strings.Replace(coreStorms, c.old, c.new, 1)
		_, err := ReadCoreNLP(strings.NewReader(file), "a.json")
		if err == nil || !strings.Contains(err.Error(), "a.json "+c.want) {
			t.Errorf("with %s: got %v, want %s", c.new, err, c.want)
		}
	}
}
