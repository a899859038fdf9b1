package family

import (
	"slices"
	"strconv"

	"github.com/tandem-fs/tandem/internal/text/annotation"
)

// countedLevels is how many levels of a tree, from its root down, have their nodes counted.
const countedLevels = 5

// A tree is a parsed sentence whose tokens know their dependents.
type tree struct {
	tokens []annotation.Token
	roots  []int
	// dependentsOf lists each token's dependents in order.
	dependentsOf [][]int
}

func trees(d annotation.Document) []tree {
	var all []tree
	for _, s := range d.Sentences {
		if !s.Parsed() {
			continue
		}
		dependentsOf := make([][]int, len(s.Tokens)+1)
		for i := range s.Tokens {
			dependentsOf[s.Tokens[i].Head] = append(dependentsOf[s.Tokens[i].Head], i)
		}
		all = append(all, tree{s.Tokens, dependentsOf[0], dependentsOf[1:]})
	}
	return all
}

// Dependencies describes the relations between words, and the shapes of their trees.
func Dependencies(out *Tally, d annotation.Document) {
	roots, relations := out.bag("roots"), out.bag("relations")
	pairs := map[string][]string{}
	var depths, fewest, most []int
	for _, t := range trees(d) {
		var children []int
		for i := range t.tokens {
			if token := &t.tokens[i]; token.Head == 0 {
				roots.add(token.Base())
			} else {
				relations.add(token.Relation)
				pairs[token.Relation] = append(pairs[token.Relation], t.tokens[token.Head-1].Base()+" "+token.Base())
			}
			if n := len(t.dependentsOf[i]); n > 0 {
				children = append(children, n)
			}
		}
		if children != nil {
			fewest = append(fewest, slices.Min(children))
			most = append(most, slices.Max(children))
		}
		depths = append(depths, tallyLevels(out, t))
	}
	for relation, keys := range pairs { // in any order, as each has columns of its own
		out.bag("bag." + relation).addAll(keys)
		out.text("top."+relation, mostFrequent(keys))
		out.count("distinct."+relation, len(distinct(keys)))
	}
	shallowest, mean, deepest := minMeanMax(depths)
	out.measure("depth.least", shallowest)
	out.measure("depth.mean", mean)
	out.measure("depth.most", deepest)
	least, meanLeast, _ := minMeanMax(fewest)
	_, meanMost, greatest := minMeanMax(most)
	out.measure("children.least", least)
	out.measure("children.mean-least", meanLeast)
	out.measure("children.mean-most", meanMost)
	out.measure("children.most", greatest)
}

// tallyLevels counts the nodes on the top levels, and returns the number of levels.
func tallyLevels(out *Tally, t tree) (depth int) {
	for level := t.roots; len(level) > 0; {
		depth++
		if depth <= countedLevels {
			out.count("level."+strconv.Itoa(depth), len(level))
		}
		var next []int
		for _, i := range level {
			next = append(next, t.dependentsOf[i]...)
		}
		level = next
	}
	return depth
}
