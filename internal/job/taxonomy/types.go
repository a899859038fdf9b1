package taxonomy

import (
	"maps"
	"slices"
	"strings"
)

// Root is the class of the rows whose types were pruned all the way up.
const Root = "(other)"

// Parents maps each named type to the one above it, which is "" at the top.
type Parents map[string]string

// Split returns the types of labels such as "LOC:city", each of which lies under its own start.
func Split(labels []string, separator string) Parents {
	parents := Parents{}
	for _, label := range labels {
		for label != "" {
			parents[label] = label[:max(strings.LastIndex(label, separator), 0)]
			label = parents[label]
		}
	}
	return parents
}

// Path lists the types from the top down to one. It is not ok if that takes more than MaxDepth steps, as in a cycle.
func (p Parents) Path(name string) (path []string, ok bool) {
	for ; name != "" && len(path) <= MaxDepth; name = p[name] {
		path = append(path, name)
	}
	slices.Reverse(path)
	return path, len(path) <= MaxDepth
}

// Prune keeps the types with at least minRows rows in or below them, and of those the ones
// that are no only child. It returns each label's nearest type that is kept, or Root.
func (p Parents) Prune(labels []string, rows []int, minRows int) (kept Parents, classes []string) {
	below, children := map[string]int{}, map[string]int{}
	for i, label := range labels {
		path, _ := p.Path(label)
		for _, name := range path {
			below[name] += rows[i]
		}
	}
	for name, count := range below {
		if count >= minRows {
			children[p[name]]++
		}
	}
	kept = Parents{}
	for _, label := range labels {
		path, _ := p.Path(label)
		class := ""
		for _, name := range path {
			if below[name] >= minRows && (children[p[name]] > 1 || p[name] == "") {
				kept[name] = class
				class = name
			}
		}
		if class == "" {
			class = Root
		}
		classes = append(classes, class)
	}
	return kept, classes
}

// Tree returns the paths of some classes.
func (p Parents) Tree(classes []string) Tree {
	names := slices.Sorted(maps.Keys(p))
	tree := make(Tree, len(classes))
	for i, class := range classes {
		path, _ := p.Path(class)
		tree[i] = []int{}
		for _, name := range path {
			if node, known := slices.BinarySearch(names, name); known {
				tree[i] = append(tree[i], node)
			}
		}
	}
	return tree
}
