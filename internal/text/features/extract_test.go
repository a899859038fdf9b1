package features

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tandem-fs/tandem/internal/data/source"
	"github.com/tandem-fs/tandem/internal/data/table"
	"github.com/tandem-fs/tandem/internal/text/annotation"
	"github.com/tandem-fs/tandem/plan"
)

const (
	rows = "id,title,class\na,Rain falls,x\nb,,y\nc,Ann sings,y\n"
	rain = "# newdoc id = a\n1\tRain\train\tNOUN\t_\t_\t2\tnsubj\t_\t_\n2\tfalls\tfall\tVERB\t_\t_\t0\troot\t_\t_\n\n"
	song = "# newdoc id = c\n1\tAnn\tAnn\tPROPN\t_\t_\t2\tnsubj\t_\tNER=B-PERSON\n" +
		"2\tsings\tsing\tVERB\t_\t_\t0\troot\t_\t_\n\n"
)

type folder struct {
	*testing.T
	dir string
}

func (f folder) write(name, text string) string {
	path := filepath.Join(f.dir, name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		f.Fatal(err)
	}
	return path
}

func (f folder) extract(entry string, opts Options) (*Extraction, error) {
	f.write("rows.csv", rows)
	p, err := plan.Load(f.write("plan.yaml", "data: {path: rows.csv, label: class, id: id}\nfeatures: ["+entry+"]"))
	if err != nil {
		return nil, err
	}
	return Extract(f.Context(), p, opts)
}

func (f folder) refuses(err error, want string) {
	f.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		f.Errorf("got %v, want an error with %q", err, want)
	}
}

func TestAFamilyWithoutItsInputIsLeftOutUnlessNamed(t *testing.T) {
	f := folder{t, t.TempDir()}
	x, err := f.extract("{text: title}", Options{})
	if err != nil {
		t.Fatal(err)
	}
	const needs = "needs tags and a dependency parse, from annotations or an annotator"
	sentences := (&table.Table{Columns: x.Columns}).Column("title.sentences.count")
	if !slices.Contains(x.Notes, "the family verbs is left out for title: it "+needs) ||
		!slices.Equal(sentences.Numbers, []float64{1, 0, 1}) {
		t.Errorf("got the notes %q and the columns %q", x.Notes, x.Recipe[0].Columns)
	}
	_, err = f.extract("{text: title, families: [sentences, verbs]}", Options{})
	f.refuses(err, "the family verbs "+needs)
}

func TestBadEntriesAndAnnotationsNameTheirLine(t *testing.T) {
	f := folder{t, t.TempDir()}
	for annotations, want := range map[string]string{
		rain:                              "rows.csv line 4: ",
		rain + song + rain:                `t.conllu line 9: the id "a" is already used on line 1`,
		rain + song + "# newdoc id = d\n": "t.conllu line 9: no row of",
		rain + strings.Replace(song, "sings", "sang", 1):        `t.conllu line 5: this document is not the "title"`,
		strings.ReplaceAll(song+rain, "newdoc id", "sent_id"):   `t.conllu line 2: this document is not the "title"`,
		strings.ReplaceAll(rain+song, "\t2\tnsubj", "\t7\tobj"): "t.conllu line 2: the head 7",
	} {
		f.write("t.conllu", annotations)
		_, err := f.extract("{text: title, annotations: t.conllu, families: words}", Options{})
		f.refuses(err, want)
	}
	for entry, want := range map[string]string{
		"{html: true}":                   "line 2: features[0] needs one of",
		"{text: title, date: id}":        "has text and date",
		"{date: id, html: true}":         "html applies to a text",
		"{asker: {pionts: id}}":          `did you mean "points"?`,
		"{text: title, families: word}":  `did you mean "words"?`,
		"{text: title}, {text: title}":   "already makes the columns title.*",
		"{text: title, wordnet: absent}": "cannot read WordNet",
	} {
		_, err := f.extract(entry, Options{})
		f.refuses(err, want)
	}
}

func TestARecipeRepeatsOnNewRows(t *testing.T) {
	f := folder{t, t.TempDir()}
	files := Files{
		Annotations: map[string]string{"title": f.write("t.conllu", song+rain)},
		Lists:       []string{f.write("pairs.csv", "kind,first,second\nnv,rain,fall\n")},
	}
	x, err := f.extract("{text: title, annotations: t.conllu, collocations: pairs.csv, "+
		"families: [words, entities, verbs, collocations]}", Options{Threads: 2})
	if err != nil {
		t.Fatal(err)
	}
	var recipe Recipe
	saved, _ := json.Marshal(x.Recipe)
	if json.Unmarshal(saved, &recipe) != nil || strings.Contains(string(saved), "t.conllu") {
		t.Fatalf("the recipe is unreadable or holds a path: %s", saved)
	}
	kinds := map[string]table.Kind{}
	for _, c := range x.Columns {
		kinds[c.Name] = c.Kind
	}
	again, err := recipe.ReadFrom(t.Context(), source.Source{},
		[]string{filepath.Join(f.dir, "rows.csv")}, "id", kinds, files, Options{})
	if err != nil || !reflect.DeepEqual(again.Columns[2:], x.Columns) {
		t.Fatalf("the same rows gave other columns (error %v)", err)
	}
	one := f.write("one.csv", "id,title\na,Rain falls\n")
	again, err = recipe.ReadFrom(t.Context(), source.Source{}, []string{one}, "id", kinds, files, Options{})
	if err != nil || !slices.Equal(again.Column("title.entities.count.PERSON").Numbers, []float64{0}) {
		t.Errorf("a row without entities does not count none (error %v)", err)
	}

	_, err = recipe.ReadFrom(t.Context(), source.Source{}, []string{one}, "id", kinds,
		Files{Lists: files.Lists}, Options{})
	f.refuses(err, "--annotations title=FILE")
	_, err = recipe.ReadFrom(t.Context(), source.Source{},
		[]string{f.write("bare.csv", "id\na\n")}, "id", kinds, files, Options{})
	f.refuses(err, `has no column "title"`)
	f.write("t.conllu", "# newdoc id = a\n1\tRain\t_\t_\t_\t_\t_\t_\t_\t_\n2\tfalls\t_\t_\t_\t_\t_\t_\t_\t_\n")
	_, err = recipe.ReadFrom(t.Context(), source.Source{}, []string{one}, "id", kinds, files, Options{})
	f.refuses(err, "which the model's annotations had")
	f.write("pairs.csv", "kind,first,second\nnv,ann,sing\n")
	_, err = recipe.ReadFrom(t.Context(), source.Source{}, []string{one}, "id", kinds, files, Options{})
	f.refuses(err, "--collocations FILE")
}

// A countingAnnotator fails once it has no calls left.
type countingAnnotator struct {
	version string
	left    int
}

func (a *countingAnnotator) Version() string { return a.version }

func (a *countingAnnotator) Annotate(_ context.Context, texts []string) (docs []annotation.Document, err error) {
	a.left--
	if a.left < 0 {
		return nil, errors.New("called again")
	}
	for _, text := range texts {
		docs = append(docs, annotation.Plain(text))
	}
	return docs, nil
}

func TestTheCacheFollowsContent(t *testing.T) {
	f, annotator, work := folder{t, t.TempDir()}, &countingAnnotator{"1", 1}, ""
	opts := Options{
		Cache:     t.TempDir(),
		Annotator: func(string) (annotation.Annotator, error) { return annotator, nil },
		Progress:  func(latest string, _, _ int) { work = latest },
	}
	const entry = "{text: title, annotator: a, families: words}"
	first, err := f.extract(entry, opts)
	second, again := folder{t, t.TempDir()}.extract(entry, opts)
	if err != nil || again != nil || !reflect.DeepEqual(first, second) || work != "title (from the cache)" {
		t.Fatalf("a copy was not served from the cache: %v, %v, %q", err, again, work)
	}
	if _, err := f.extract("{text: title, annotator: a, families: sentences}", opts); err != nil {
		t.Errorf("another family did not reuse the annotations: %v", err)
	}
	annotator.version = "2"
	if _, err := f.extract(entry, opts); !errors.Is(err, ErrAnnotator) {
		t.Errorf("another version was not asked: %v", err)
	}
	annotator.version = "1"
	annotator.left = 1
	paths, _ := filepath.Glob(filepath.Join(opts.Cache, "*"))
	for _, path := range paths {
		text, _ := os.ReadFile(path)
		text[len(text)-3]++
		folder{t, opts.Cache}.write(filepath.Base(path), string(text))
	}
	if third, err := f.extract(entry, opts); err != nil || !reflect.DeepEqual(first, third) || annotator.left != 0 {
		t.Errorf("a damaged cache was not made anew: %v", err)
	}
}

func TestAnAnnotatorThatLacksALayerOfTheModelIsRefused(t *testing.T) {
	f := folder{t, t.TempDir()}
	opts := Options{Annotator: func(string) (annotation.Annotator, error) { return &countingAnnotator{"1", 9}, nil }}
	replay := func(layer, column string, rows int) error {
		recipe := Recipe{{
			Feature: plan.Feature{Name: "title", Text: "title", Annotator: "a"},
			Layers:  []string{layer}, Columns: []string{column},
		}}
		path := f.write("new.csv", "n,title\n"+strings.Repeat("1,Ann sings\n", rows))
		_, err := recipe.ReadFrom(t.Context(), source.Source{}, []string{path}, "",
			map[string]table.Kind{column: table.Number}, Files{}, opts)
		return err
	}
	const people = "title.entities.count.PERSON"
	f.refuses(replay(tagLayer, "title.words.count.NOUN", 1), "the annotator a has no tags")
	f.refuses(replay(entityLayer, people, 300), "the annotator a has no entities")
	if err := errors.Join(replay(entityLayer, people, 5), replay(entityLayer, "title.words.count", 300)); err != nil {
		t.Errorf("a few rows, or a model that reads no entities, gave %v", err)
	}
}
