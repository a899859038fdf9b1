// Package taxonomy classifies into a tree of labels, after Suzuki et al. 2003: each node that
// offers a choice has a model of its own, and a row descends from the root.
package taxonomy

import (
	"errors"
	"slices"
)

// MaxDepth is the most levels that a tree may have below its root.
const MaxDepth = 32

// A Tree gives each class its path from the root, as node numbers. A path may lead on from
// another class's end, and an empty one stays at the root.
type Tree [][]int

// Check finds what would make a tree unfit for a number of classes. Nil is no tree, and fits any.
func (t Tree) Check(classes int) error {
	if t != nil && len(t) != classes || slices.ContainsFunc(t, func(path []int) bool { return len(path) > MaxDepth }) {
		return errors.New("the taxonomy does not fit the classes")
	}
	for class, path := range t {
		if slices.ContainsFunc(t[:class], func(other []int) bool { return slices.Equal(other, path) }) {
			return errors.New("the taxonomy gives two classes one place")
		}
	}
	return nil
}

// A fork is a node that offers more than one way on. To stop there is a way too, if the node is a class.
type fork struct {
	depth int
	ways  int
	// wayOf gives each class's way, or −1 if its path does not pass here.
	wayOf []int32
}

// forks lists the tree's forks, each before those below it.
func (t Tree) forks() []fork {
	all := make([]int, len(t))
	for class := range all {
		all[class] = class
	}
	return t.appendForks(nil, all, 0)
}

func (t Tree) appendForks(forks []fork, classes []int, depth int) []fork {
	const stop = -1
	f := fork{depth: depth, wayOf: slices.Repeat([]int32{-1}, len(t))}
	var nodes []int
	var below [][]int
	for _, class := range classes {
		node := stop
		if depth < len(t[class]) {
			node = t[class][depth]
		}
		way := slices.Index(nodes, node)
		if way < 0 {
			way = len(nodes)
			nodes = append(nodes, node)
			below = append(below, nil)
		}
		f.wayOf[class] = int32(way)
		below[way] = append(below[way], class)
	}
	f.ways = len(nodes)
	if f.ways > 1 {
		forks = append(forks, f)
	}
	for way, node := range nodes {
		if node != stop {
			forks = t.appendForks(forks, below[way], depth+1)
		}
	}
	return forks
}
