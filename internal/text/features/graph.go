package features

import (
	"cmp"

	"github.com/tandem-fs/tandem/internal/data/table"
	"github.com/tandem-fs/tandem/internal/text/annotation"
	"github.com/tandem-fs/tandem/internal/text/hdag"
	"github.com/tandem-fs/tandem/internal/text/wordnet"
	"github.com/tandem-fs/tandem/plan"
)

// graphColumns returns a column for each layer of the documents' graphs that has any attribute.
// Their names start with prefix, such as "title.graph.". Net may be nil.
func graphColumns(prefix string, how plan.Graph, docs []annotation.Document, net *wordnet.Net) (columns []*table.Column) {
	var (
		bags   [len(hdag.LayerNames)]*table.Gatherer
		graphs [len(hdag.LayerNames)][][]byte
	)
	for layer := range bags {
		bags[layer] = table.NewGatherer(table.Bag)
	}
	for row, doc := range docs {
		text := hdag.NewText(doc, cmp.Or(how.Links, hdag.Both), net)
		for layer, nodes := range text.Layers {
			graphs[layer] = append(graphs[layer], hdag.EncodeLayer(text.Graph, nodes))
			for _, attributes := range nodes {
				for _, attribute := range attributes {
					bags[layer].Add(row, attribute)
				}
			}
		}
	}
	for layer, name := range hdag.LayerNames {
		if column := table.Gathered(prefix+name, len(docs), bags[layer:layer+1]); len(column.Codes) > 0 {
			column.Graphs = graphs[layer]
			columns = append(columns, column)
		}
	}
	return columns
}
