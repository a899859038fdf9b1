package annotation

import (
	"errors"
	"regexp"
)

var (
	treePiece = regexp.MustCompile(`\(\s*[^\s()]*|\)`)
	treeLabel = regexp.MustCompile(`[^\s(]*$`)
	errTree   = errors.New("the constituency parse is not one tree in brackets, " +
		"such as (S (NP (NN rain)) (VP (VBZ falls)))")
)

// parseTree reads a constituency tree in the Penn Treebank's brackets.
func parseTree(text string) (*Constituent, error) {
	const maxDepth = 1000
	top := new(Constituent)
	open := []*Constituent{top}
	for _, piece := range treePiece.FindAllString(text, -1) {
		if piece == ")" {
			open = open[:len(open)-1]
		} else {
			parent := open[len(open)-1]
			node := &Constituent{Label: treeLabel.FindString(piece)}
			parent.Children = append(parent.Children, node)
			open = append(open, node)
		}
		if len(open) == 0 || len(open) > maxDepth {
			return nil, errTree
		}
	}
	if len(open) != 1 || len(top.Children) != 1 {
		return nil, errTree
	}
	return top.Children[0], nil
}
