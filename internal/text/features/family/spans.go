package family

import (
	"slices"

	"github.com/tandem-fs/tandem/internal/text/annotation"
)

// Entities counts named entities by class.
func Entities(out *Tally, d annotation.Document) {
	var names, classes []string
	for _, s := range d.Sentences {
		for _, span := range s.Entities() {
			name := s.Words(span)
			out.bag("bag." + span.Class).add(name)
			out.count("count."+span.Class, 1)
			names = append(names, name)
			classes = append(classes, span.Class)
		}
	}
	name := mostFrequent(names)
	class := ""
	if name != "" {
		class = classes[slices.Index(names, name)]
	}
	out.text("top", name)
	out.text("top-class", class)
}

// Phrases counts the constituents above the words or, where there is no such parse, the chunks.
func Phrases(out *Tally, d annotation.Document) {
	var types []string
	for _, s := range d.Sentences {
		if s.Parse != nil {
			types = appendPhrases(types, s.Parse)
			continue
		}
		for _, chunk := range s.Chunks() {
			types = append(types, chunk.Class)
		}
	}
	for _, name := range types {
		out.count("count."+name, 1)
	}
	first := ""
	if len(types) > 0 {
		first = types[0]
	}
	out.text("first", first)
}

func appendPhrases(types []string, c *annotation.Constituent) []string {
	if len(c.Children) > 0 && c.Label != "" && c.Label != "ROOT" && c.Label != "TOP" {
		types = append(types, c.Label)
	}
	for _, child := range c.Children {
		types = appendPhrases(types, child)
	}
	return types
}
