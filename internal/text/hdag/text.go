package hdag

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tandem-fs/tandem/internal/text/annotation"
	"github.com/tandem-fs/tandem/internal/text/wordnet"
)

// The layers of attributes.
const (
	Words = iota
	Tags
	Entities
	Senses
	Chunks
	layers
)

// LayerNames end the names of the layers' columns.
var LayerNames = [layers]string{"words", "tags", "entities", "senses", "chunks"}

// The ways to link the chunks of a sentence. A sentence without a parse is linked by Order.
const (
	// Order links neighbours from left to right.
	Order = "order"
	// Dependencies links heads to their dependents.
	Dependencies = "dependencies"
	// Both has the links of either, all pointing rightwards.
	Both = "both"
)

// A Text is the graph of a document, and each layer's attributes node by node.
type Text struct {
	Graph  Graph
	Layers [layers][][]string
}

// A unit is a word, an entity or a chunk that is not yet a node.
type unit struct {
	start, end int
	attributes [layers][]string
	inside     []unit
}

// NewText nests a document's words in entities and those in chunks. Net may be nil.
func NewText(doc annotation.Document, links string, net *wordnet.Net) *Text {
	t := new(Text)
	for i := range doc.Sentences {
		s := &doc.Sentences[i]
		units := make([]unit, len(s.Tokens))
		for at := range units {
			units[at] = wordUnit(&s.Tokens[at], at, net)
		}
		units = wrap(wrap(units, s.Entities(), Entities), s.Chunks(), Chunks)
		t.addLevel(units, linkUnits(units, s, links))
	}
	return t
}

func wordUnit(token *annotation.Token, at int, net *wordnet.Net) unit {
	const japaneseNoun = "名詞"
	u := unit{start: at, end: at + 1}
	u.attributes[Words] = []string{token.Base()}
	tag := cmp.Or(token.XPOS, token.UPOS)
	if class, found := strings.CutPrefix(tag, japaneseNoun+"-"); found {
		// Japanese tag sets sort nouns into people, places, counters and so on.
		tag = japaneseNoun
		u.attributes[Senses] = []string{class}
	} else if net != nil && (token.UPOS == "NOUN" || token.UPOS == "PROPN") {
		u.attributes[Senses] = nounClasses(token.Base(), net)
	}
	if tag != "" {
		u.attributes[Tags] = []string{tag}
	}
	return u
}

// nounClasses returns the class of a noun's first sense, and its ancestors at middling depths.
func nounClasses(noun string, net *wordnet.Net) []string {
	senses := net.Senses(noun, wordnet.Noun)
	if len(senses) == 0 {
		return nil
	}
	classes := []string{senses[0].Class}
	ancestry := append(senses[:1:1], senses[0].Hypernyms()...)
	for _, depth := range []int{4, 6, 8} {
		if depth <= len(ancestry) {
			classes = append(classes, ancestry[len(ancestry)-depth].Name)
		}
	}
	return classes
}

// wrap puts the units that each span touches into one. A span that cuts a unit is widened,
// and spans that share a unit are merged.
func wrap(units []unit, spans []annotation.Span, layer int) []unit {
	var wrapped []unit
	for len(units) > 0 {
		u := units[0]
		taken := 1
		var classes []string
		for ; len(spans) > 0 && spans[0].Start < units[taken-1].end; spans = spans[1:] {
			classes = append(classes, spans[0].Class)
			for units[taken-1].end < spans[0].End {
				taken++
			}
		}
		if classes != nil && (taken > 1 || u.inside == nil) {
			u = unit{start: u.start, end: units[taken-1].end, inside: units[:taken]}
		}
		slices.Sort(classes)
		u.attributes[layer] = slices.Compact(classes)
		wrapped = append(wrapped, u)
		units = units[taken:]
	}
	return wrapped
}

// chain lists, for each of some units, its left neighbour.
func chain(units int) [][]int {
	from := make([][]int, units)
	for i := 1; i < units; i++ {
		from[i] = []int{i - 1}
	}
	return from
}

// linkUnits lists, for each outermost unit of a sentence, the units linked to it.
func linkUnits(units []unit, s *annotation.Sentence, links string) [][]int {
	from := chain(len(units))
	if links == Order || !s.Parsed() {
		return from
	}
	if links == Dependencies {
		clear(from)
	}
	var unitOf []int
	for i, u := range units {
		unitOf = append(unitOf, slices.Repeat([]int{i}, u.end-u.start)...)
	}
	for at := range s.Tokens {
		if s.Tokens[at].Head == 0 {
			continue
		}
		source, target := unitOf[s.Tokens[at].Head-1], unitOf[at]
		if links == Both {
			source, target = min(source, target), max(source, target)
		}
		cyclic := source == target || links == Dependencies && reaches(from, target, source, map[int]bool{})
		if !cyclic && !slices.Contains(from[target], source) {
			from[target] = append(from[target], source)
		}
	}
	return from
}

// reaches reports whether the links lead from source to target.
func reaches(from [][]int, source, target int, seen map[int]bool) bool {
	seen[target] = true
	isReached := func(s int) bool { return !seen[s] && reaches(from, source, s, seen) }
	return source == target || slices.ContainsFunc(from[target], isReached)
}

// addLevel adds siblings, each after those linked to it, and returns their nodes.
func (t *Text) addLevel(units []unit, from [][]int) []int32 {
	nodes := slices.Repeat([]int32{-1}, len(units))
	var add func(i int) int32
	add = func(i int) int32 {
		if nodes[i] >= 0 {
			return nodes[i]
		}
		var node Node
		for _, s := range from[i] {
			node.From = append(node.From, add(s))
		}
		node.Inside = t.addLevel(units[i].inside, chain(len(units[i].inside)))
		for layer, attributes := range units[i].attributes {
			t.Layers[layer] = append(t.Layers[layer], attributes)
		}
		nodes[i] = int32(len(t.Graph))
		t.Graph = append(t.Graph, node)
		return nodes[i]
	}
	for i := range units {
		add(i)
	}
	return nodes
}
