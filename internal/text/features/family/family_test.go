package family

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/tandem-fs/tandem/internal/data/table"
	"github.com/tandem-fs/tandem/internal/text/annotation"
)

// The same two sentences in both schemes of relations.
const (
	inSpacy = `# newdoc
1 Ann Ann PROPN NNP _ 4 nsubjpass _ NER=B-PERSON|Chunk=B-NP
2 has have AUX VBZ _ 4 aux _ _
3 been be AUX VBN _ 4 auxpass _ _
4 hired hire VERB VBN _ 0 root _ _
5 in in ADP IN _ 4 prep _ _
6 new new PROPN NNP _ 7 compound _ NER=B-GPE|Chunk=B-NP
7 York York PROPN NNP _ 5 pobj _ NER=I-GPE|Chunk=I-NP

1 She she PRON PRP _ 2 nsubj _ Referent=Ann|Chunk=B-NP
2 was be AUX VBD _ 0 root _ _
3 not not PART RB _ 2 neg _ _
4 HAPPY happy ADJ JJ _ 2 acomp _ _
5 ! ! PUNCT . _ 2 punct _ _`
	inUniversal = `# newdoc
# constituency = (ROOT (S (NP (NNP Ann)) (VP (VBZ has) (VP (VBN been) (VP (VBN hired) (PP (IN in) (NP (NNP new) (NNP York))))))))
1 Ann Ann PROPN _ _ 4 nsubj:pass _ _
2 has have AUX _ Tense=Pres|VerbForm=Fin 4 aux _ _
3 been be AUX _ Tense=Past|VerbForm=Part 4 aux:pass _ _
4 hired hire VERB _ Tense=Past|VerbForm=Part 0 root _ _
5 in in ADP _ _ 7 case _ _
6 new new PROPN _ _ 7 compound _ _
7 York York PROPN _ _ 4 obl _ _

# sentiment = 1
1 She she PRON _ _ 4 nsubj _ _
2 was be AUX _ Tense=Past|VerbForm=Fin 4 cop _ _
3 not not PART _ _ 4 advmod _ _
4 HAPPY happy ADJ _ _ 0 root _ Sentiment=4
5 ! ! PUNCT _ _ 4 punct _ _`
)

func parsed(t *testing.T, text string) annotation.Document {
	t.Helper()
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if !strings.HasPrefix(line, "#") {
			lines[i] = strings.ReplaceAll(line, " ", "\t")
		}
	}
	entries, err := annotation.ReadCoNLLU(strings.NewReader(strings.Join(lines, "\n")), "test")
	if err != nil {
		t.Fatal(err)
	}
	return entries[0].Document
}

// shown spells the first row: a bag as its keys in order, each as often as it is counted.
func shown(c *table.Column) string {
	if c.Kind != table.Bag {
		text, _ := c.Text(0)
		return text
	}
	var keys []string
	for entry := range c.Offsets[1] {
		for range int(c.Values[entry]) {
			keys = append(keys, c.Keys[c.Codes[entry]])
		}
	}
	return strings.Join(keys, ",")
}

func expect(t *testing.T, family Family, d annotation.Document, want map[string]string) {
	t.Helper()
	columns, err := Columns(t.Context(), Documents([]annotation.Document{d}), []Named{{"", family}}, 1)
	if err != nil {
		t.Fatal(err)
	}
	made := table.Table{Columns: columns}
	for name, value := range want {
		if c := made.Column(name); c == nil {
			t.Errorf("there is no column %s", name)
		} else if got := shown(c); got != value {
			t.Errorf("%s is %q, want %q", name, got, value)
		}
	}
}

func TestWords(t *testing.T) {
	expect(t, Words, parsed(t, inSpacy), map[string]string{
		"all": "ann,been,happy,has,hired,in,new,not,she,was,york", "content": "ann,happy,hired,new,york",
		"stop": "been,has,in,not,she,was", "punctuation": "!", "lemmas": "be,be,have,hire", "case": "New,happy",
		"pronouns": "ann", "tag.AUX": "been,has,was", "count.PROPN": "3", "count": "11",
		"first1": "ann", "first3": "ann has been",
		"bigrams": "ann has,been hired,has been,hired in,in new,new york,not happy,she was,was not",
	})
	expect(t, Words, annotation.Plain("can i see Rome, or Rome?"), map[string]string{
		"content": "rome,rome,see", "case": "Can,I", "punctuation": ",,?",
	})
}

func TestSentences(t *testing.T) {
	expect(t, Sentences, parsed(t, inSpacy), map[string]string{
		"count": "2", "shortest": "4", "mean": "5.5", "longest": "7",
	})
	expect(t, Sentences, annotation.Plain(""), map[string]string{"count": "0", "mean": ""})
}

func TestSentiment(t *testing.T) {
	// VADER rates "happy" 2.7, and none of the other words.
	expect(t, Sentiment, annotation.Plain("She was not happy. It rained. So happy!"), map[string]string{
		"bag.very-positive": "happy,happy", "words.neutral": "6", "sentences.very-negative": "1",
		"lowest": "1", "mean": "3", "highest": "5",
	})
	expect(t, Sentiment, parsed(t, inUniversal), map[string]string{
		"bag.positive": "happy", "lowest": "1", "mean": "2", "highest": "3",
	})
}

func TestEntities(t *testing.T) {
	expect(t, Entities, parsed(t, inSpacy), map[string]string{
		"bag.GPE": "new york", "count.GPE": "1", "top": "ann", "top-class": "PERSON",
	})
}

func TestPhrases(t *testing.T) {
	expect(t, Phrases, parsed(t, inSpacy), map[string]string{"first": "NP", "count.NP": "3"})
	expect(t, Phrases, parsed(t, inUniversal), map[string]string{
		"first": "S", "count.NP": "2", "count.VP": "3", "count.PP": "1",
	})
}

func TestDependencies(t *testing.T) {
	expect(t, Dependencies, parsed(t, inSpacy), map[string]string{
		"roots": "be,hire", "relations": "acomp,aux,auxpass,compound,neg,nsubj,nsubjpass,pobj,prep,punct",
		"bag.pobj": "in york", "top.nsubj": "be she", "distinct.aux": "1", "depth.least": "2",
		"depth.mean": "3", "depth.most": "4",
		"level.1": "2", "level.2": "8", "level.3": "1", "level.4": "1",
		"children.least": "1", "children.mean-least": "2.5", "children.mean-most": "4", "children.most": "4",
	})
}

func TestVerbsAndPredicatesAgreeInBothSchemes(t *testing.T) {
	for _, text := range []string{inSpacy, inUniversal} {
		expect(t, Verbs, parsed(t, text), map[string]string{
			"voice": "active,passive", "top.voice": "passive", "auxiliary": "be,have", "tense": "past,present",
			"aspect": "perfect,simple", "modifier": "negation,preposition",
		})
		expect(t, Predicates, parsed(t, text), map[string]string{
			"subjects": "ann,she", "verbs": "be,hire", "arguments": "happy,york", "top.verbs": "hire",
			"size.subjects": "2", "count": "2",
		})
	}
	expect(t, Verbs, parsed(t, inSpacy), map[string]string{"entry": "VBD nsubj acomp,VBN nsubjpass"})
}

func TestCollocations(t *testing.T) {
	family := Collocations([]Collocation{
		{"verb-noun", "Hire", "york"}, {"verb-noun", "york", "hire"}, {"far", "ann", "york"}, {"name", "new", "york"},
	})
	expect(t, family, parsed(t, inSpacy), map[string]string{
		"bag.verb-noun": "hire york", "size.verb-noun": "1", "size.name": "1", "top": "verb-noun",
	})
}

func TestConcepts(t *testing.T) {
	// With IDFs of 1.51 for "milk" and "tea" and 1.92 for the rest,
	// the cosines are 0.83 for Tea, 0.44 for Cup and 0.34 for Cow.
	family := Concepts([]Concept{
		{"Cow", "milk grass"}, {"Rock", "stone"}, {"Cup", "tea"}, {"Tea", "milk milk milk milk milk"},
	})
	expect(t, family, annotation.Plain("Milk in the tea?"), map[string]string{
		"top1": "Tea", "top2": "Cup,Tea", "top10": "Cow,Cup,Tea",
	})
}

func TestColumnsEqualAPlainCountOnAnyThreads(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	docs, counts := make([]annotation.Document, 700), make([]map[string]float64, 700)
	for row := range docs {
		text := ""
		counts[row] = map[string]float64{}
		for range random.IntN(4) * (row / 100 % 2) {
			word := fmt.Sprint("w", random.IntN(50))
			text += word + " "
			counts[row][word]++
		}
		docs[row] = annotation.Plain(text)
	}
	var first []*table.Column
	for _, threads := range []int{1, 2, 7, 1000} {
		columns, err := Columns(t.Context(), Documents(docs), []Named{{"", Words}, {"s.", Sentences}}, threads)
		if first == nil {
			first = columns
		}
		if err != nil || !reflect.DeepEqual(columns[0], table.NewBags("all", counts)) {
			t.Fatalf("%d threads miscount the words (error %v)", threads, err)
		}
		if fmt.Sprint(deref(columns)) != fmt.Sprint(deref(first)) { // printed, so that NaN equals NaN
			t.Errorf("%d threads give other columns than one", threads)
		}
	}
}

func deref(columns []*table.Column) (values []table.Column) {
	for _, c := range columns {
		values = append(values, *c)
	}
	return values
}
