package features

import (
	"context"
	"slices"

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

// A familySpec describes one family of features.
type familySpec struct {
	name string
	// ready reports whether an input has what needs describes. It is nil if tokens are enough.
	ready func(input) bool
	needs string
	// build is nil for the graph, which is made of all documents at once.
	build func(context.Context, input) (family.Family, error)
}

const byAnnotations = ", from annotations or an annotator"

// catalogue is in the order of the columns.
var catalogue = []familySpec{
	{name: "words", build: fixed(family.Words)},
	{name: "sentences", build: fixed(family.Sentences)},
	{
		name:  "sentiment",
		ready: func(in input) bool { return in.Language != "ja" || in.has(sentimentLayer) },
		needs: "English, or annotations with sentiment",
		build: fixed(family.Sentiment),
	},
	{
		name:  "entities",
		ready: func(in input) bool { return in.has(entityLayer) },
		needs: "entity tags" + byAnnotations,
		build: fixed(family.Entities),
	},
	{
		name:  "phrases",
		ready: func(in input) bool { return in.has(treeLayer) || in.has(chunkLayer) },
		needs: "a constituency parse or chunks" + byAnnotations,
		build: fixed(family.Phrases),
	},
	{
		name:  "dependencies",
		ready: func(in input) bool { return in.has(parseLayer) },
		needs: "a dependency parse" + byAnnotations,
		build: fixed(family.Dependencies),
	},
	{
		name:  "verbs",
		ready: taggedAndParsed,
		needs: "tags and a dependency parse" + byAnnotations,
		build: fixed(family.Verbs),
	},
	{
		name:  "predicates",
		ready: taggedAndParsed,
		needs: "tags and a dependency parse" + byAnnotations,
		build: fixed(family.Predicates),
	},
	{
		name:  "wordnet",
		ready: func(in input) bool { return in.net != nil },
		needs: "English, and Debian's wordnet-base or WordNet's folder under the key wordnet",
		build: buildWordNet,
	},
	{
		name:  "collocations",
		ready: func(in input) bool { return in.Collocations != "" },
		needs: "a table of kind, first and second under the key collocations",
		build: buildCollocations,
	},
	{
		name:  "concepts",
		ready: func(in input) bool { return in.Concepts != "" },
		needs: "a table of title and text under the key concepts",
		build: buildConcepts,
	},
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
