package features

import (
	"context"
	"slices"

	"github.com/tandem-fs/tandem/internal/text/annotation"
	"github.com/tandem-fs/tandem/internal/text/features/family"
	"github.com/tandem-fs/tandem/internal/text/wordnet"
	"github.com/tandem-fs/tandem/plan"
)

// input is what an entry's families have to work with.
type input struct {
	plan.Feature
	layers []string
	// net is nil without WordNet.
	net *wordnet.Net
}

func (in input) has(layer string) bool { return slices.Contains(in.layers, layer) }

// A kind is a family of the catalogue.
type kind struct {
	name string
	// ready reports whether an input has what needs describes. It is nil if tokens are enough.
	ready func(input) bool
	needs string
	// build is nil for the graph, which is made of all documents at once.
	build func(context.Context, input) (family.Family, error)
}

const byAnnotations = ", from annotations or an annotator"

// catalogue is in the order of the columns.
var catalogue = []kind{
	{name: "words", build: fixed(family.Words)},
	{name: "sentences", build: fixed(family.Sentences)},
	{"sentiment", func(in input) bool { return in.Language != "ja" || in.has(sentimentLayer) }, "English, or annotations with sentiment", fixed(family.Sentiment)},
	{"entities", func(in input) bool { return in.has(entityLayer) }, "entity tags" + byAnnotations, fixed(family.Entities)},
	{"phrases", func(in input) bool { return in.has(treeLayer) || in.has(chunkLayer) }, "a constituency parse or chunks" + byAnnotations, fixed(family.Phrases)},
	{"dependencies", func(in input) bool { return in.has(parseLayer) }, "a dependency parse" + byAnnotations, fixed(family.Dependencies)},
	{"verbs", taggedAndParsed, "tags and a dependency parse" + byAnnotations, fixed(family.Verbs)},
	{"predicates", taggedAndParsed, "tags and a dependency parse" + byAnnotations, fixed(family.Predicates)},
	{"wordnet", func(in input) bool { return in.net != nil }, "English, and Debian's wordnet-base or WordNet's folder under the key wordnet", buildWordNet},
	{"collocations", func(in input) bool { return in.Collocations != "" }, "a table of kind, first and second under the key collocations", buildCollocations},
	{"concepts", func(in input) bool { return in.Concepts != "" }, "a table of title and text under the key concepts", buildConcepts},
	{name: "graph"},
}

func fixed(f family.Family) func(context.Context, input) (family.Family, error) {
	return func(context.Context, input) (family.Family, error) { return f, nil }
}

func taggedAndParsed(in input) bool { return in.has(tagLayer) && in.has(parseLayer) }

// wants reports whether an entry asks for a family. Plain text has a graph only on request.
func wants(f plan.Feature, name string) bool {
	if f.Families != nil {
		return slices.Contains(f.Families, name)
	}
	return name != "graph" || !isPlain(f) || f.Graph != plan.Graph{}
}

func isPlain(f plan.Feature) bool {
	return f.Annotations == "" && f.Annotator == "" && f.Language != "ja"
}

// prefix starts the names of the columns of one of an entry's families.
func prefix(f plan.Feature, name string) string {
	if f.Asker != nil {
		return f.Name + ".description." + name + "."
	}
	return f.Name + "." + name + "."
}

// prose runs an entry's text families.
func (e *extractor) prose(ctx context.Context, f plan.Feature) (made product, err error) {
	docs, err := e.documents(ctx, f)
	if err != nil {
		return made, err
	}
	in := input{Feature: f, layers: layersOf(docs)}
	in.net, err = e.wordNet(f)
	if err != nil {
		return made, err
	}
	var families []family.Named
	for _, k := range catalogue {
		switch {
		case !wants(f, k.name) || k.build == nil:
		case k.ready != nil && !k.ready(in) && !e.again:
			made.LeftOut = append(made.LeftOut, k.name)
		default:
			built, err := k.build(ctx, in)
			if err != nil {
				return made, err
			}
			families = append(families, family.Named{Prefix: prefix(f, k.name), Family: built})
		}
	}
	text := family.Documents(docs)
	if docs == nil {
		text.Rows = e.table.Rows
		text.Reader = func() func(int) annotation.Document {
			var z annotation.Tokenizer
			return func(row int) annotation.Document { return z.Plain(e.text(f, row)) }
		}
	}
	text.Done = e.counter(f.Name)
	made.Step.Layers = in.layers
	made.Columns, err = family.Columns(ctx, text, families, e.Threads)
	if err != nil || !wants(f, "graph") {
		return made, err
	}
	made.Columns = append(made.Columns, graphColumns(prefix(f, "graph"), f.Graph, docs, in.net)...)
	return made, nil
}

// text returns a row's prose without any markup.
func (e *extractor) text(f plan.Feature, row int) string {
	text, _ := e.table.Column(f.Prose()).Text(row)
	if f.HTML {
		return annotation.FromHTML(text)
	}
	return text
}

// documents returns each row's, or nil if they may as well be cut one at a time.
func (e *extractor) documents(ctx context.Context, f plan.Feature) ([]annotation.Document, error) {
	if isPlain(f) && !wants(f, "graph") {
		return nil, nil
	}
	texts := make([]string, e.table.Rows)
	for row := range texts {
		texts[row] = e.text(f, row)
	}
	if f.Annotations != "" {
		return e.matchFile(f, texts)
	}
	return e.annotate(ctx, f, texts)
}

// The layers of annotation, as errors name them.
const (
	tagLayer       = "tags"
	lemmaLayer     = "lemmas"
	parseLayer     = "dependencies"
	treeLayer      = "constituency"
	sentimentLayer = "sentiment"
	entityLayer    = "entities"
	chunkLayer     = "chunks"
)

// layersOf lists what any of some documents has. Without a sentence to tell by, it returns nil.
func layersOf(docs []annotation.Document) []string {
	var layers []string
	note := func(layer string, present bool) {
		if present && !slices.Contains(layers, layer) {
			layers = append(layers, layer)
		}
	}
	for _, d := range docs {
		for _, s := range d.Sentences {
			note("tokens", true)
			note(parseLayer, s.Parsed())
			note(treeLayer, s.Parse != nil)
			note(sentimentLayer, s.Sentiment > 0)
			for i := range s.Tokens {
				note(tagLayer, s.Tokens[i].UPOS != "")
				note(lemmaLayer, s.Tokens[i].Lemma != "")
				note(entityLayer, s.Tokens[i].Entity != "")
				note(chunkLayer, s.Tokens[i].Chunk != "")
			}
		}
	}
	slices.Sort(layers)
	return layers
}
