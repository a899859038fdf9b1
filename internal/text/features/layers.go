package features

import (
	"slices"

	"github.com/tandem-fs/tandem/internal/text/annotation"
)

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
