package hdag

import "slices"

// A Kernel counts the sequences of attributes that two graphs share: K(Q, R) = Σ_f φ_f(Q)·φ_f(R), where
// φ_f sums the weights of the occurrences of the sequence f. An occurrence follows a path of siblings,
// and its weight has a factor λ for each word that it skips. Each item of a sequence is an attribute, or a
// bracket: a sequence of several items from inside one node.
type Kernel struct {
	// Decay, λ, is the weight of skipping a word: above 0, and 1 at most.
	Decay float64
	// Size, n, is the most attributes in a sequence.
	Size int
}

// A weightedNode is a node with the weights of skipping it and its siblings.
type weightedNode struct {
	Node
	// skip is the weight of passing the node without taking an attribute.
	skip float64
	// before and after sum, over all paths from the start of its level and to the end, the products of the skips.
	before, after float64
	// nested says that the node lies inside another.
	nested bool
}

// siblingWeight is the weight of skipping all its siblings, when the node alone yields something.
func (p *weightedNode) siblingWeight() float64 { return float64(p.before * p.after) }

func (k Kernel) weigh(g Graph) []weightedNode {
	nodes := make([]weightedNode, len(g))
	linked := make([]bool, len(g))
	for _, node := range g {
		for _, s := range node.From {
			linked[s] = true
		}
	}
	for i, node := range g {
		p := &nodes[i]
		p.Node = node
		if len(node.Inside) == 0 {
			p.skip = k.Decay
		}
		for _, s := range node.Inside {
			nodes[s].nested = true
			if !linked[s] {
				p.skip += float64(nodes[s].before * nodes[s].skip)
			}
		}
		if len(node.From) == 0 {
			p.before = 1
		}
		for _, s := range node.From {
			p.before += float64(nodes[s].skip * nodes[s].before)
		}
	}
	for i := range slices.Backward(g) {
		p := &nodes[i]
		if !linked[i] {
			p.after = 1
		}
		for _, s := range p.From {
			nodes[s].after += float64(p.skip * p.after)
		}
	}
	return nodes
}

// A free sequence starts at any node. An anchored one is also weighted by the skips from the start of
// its level, as it must be to become a bracket.
const (
	free = iota
	anchored
)

// A cell weighs the matches of one size that have to do with a node q of one graph and r of the other.
type cell struct {
	// item matches single items in q and r, and ownItem those for which q is not entered.
	item, ownItem float64
	// Sequences end at both nodes, before q and at r, or before both, with the skips since then counted.
	atBoth, beforeQ, beforeBoth [2]float64
	// long is the part of atBoth[anchored] that has two items or more.
	long float64
}

// A recursion evaluates the kernel by dynamic programming, in time n²·|Q|·|R|. It serves one goroutine.
type recursion struct {
	Kernel
	cells []cell
	q, r  []weightedNode
}

// Among returns the kernel of two of some graphs, before normalising, by the recursion alone.
func (k Kernel) Among(graphs []Graph) func(i, j int) float64 {
	c := &recursion{Kernel: k}
	weighted := make([][]weightedNode, len(graphs))
	for i, g := range graphs {
		weighted[i] = k.weigh(g)
	}
	return func(i, j int) float64 { return c.value(weighted[i], weighted[j]) }
}

// at returns the cells of two nodes, from size 1 up to n−1: longer matches are never extended.
func (c *recursion) at(q, r int32) []cell {
	sizes := c.Size - 1
	return c.cells[(int(q)*len(c.r)+int(r))*sizes:][:sizes]
}

func (c *recursion) value(qs, rs []weightedNode) (sum float64) {
	cells := len(qs) * len(rs) * (c.Size - 1)
	c.q = qs
	c.r = rs
	c.cells = slices.Grow(c.cells[:0], cells)[:cells]
	clear(c.cells)
	for q := range int32(len(qs)) {
		for r := range int32(len(rs)) {
			shared := overlap(qs[q].Attributes, rs[r].Attributes)
			here := c.at(q, r)
			sum += shared
			for m := range here {
				c.matchItems(q, r, m, shared)
				c.matchSequences(q, r, m, free, 1)
				if qs[q].nested && rs[r].nested && c.Size > 2 {
					here[m].long = c.matchSequences(q, r, m, anchored, float64(qs[q].before*rs[r].before))
				}
				sum += extended(here, m+1, free)
				shared = 0
			}
		}
	}
	return sum
}

func (c *recursion) matchItems(q, r int32, m int, shared float64) {
	own := shared
	for _, t := range c.r[r].Inside {
		for _, s := range c.q[q].Inside {
			own += float64(c.q[s].after * c.r[t].after * c.at(s, t)[m].long)
		}
		own += float64(c.r[t].siblingWeight() * c.at(q, t)[m].ownItem)
	}
	item := own
	for _, s := range c.q[q].Inside {
		item += float64(c.q[s].siblingWeight() * c.at(s, r)[m].item)
	}
	here := &c.at(q, r)[m]
	here.ownItem, here.item = own, item
}

// matchSequences returns the weight of those with two items or more.
func (c *recursion) matchSequences(q, r int32, m, kind int, start float64) (long float64) {
	here := c.at(q, r)
	for _, s := range c.q[q].From {
		earlier := &c.at(s, r)[m]
		here[m].beforeQ[kind] += earlier.atBoth[kind] + float64(c.q[s].skip*earlier.beforeQ[kind])
	}
	for _, t := range c.r[r].From {
		earlier := &c.at(q, t)[m]
		here[m].beforeBoth[kind] += earlier.beforeQ[kind] + float64(c.r[t].skip*earlier.beforeBoth[kind])
	}
	long = extended(here, m, kind)
	here[m].atBoth[kind] = float64(start*here[m].item) + long
	return long
}

// extended weighs the matches of size m+1 that are an earlier sequence and then an item.
func extended(here []cell, m, kind int) (sum float64) {
	for a := range m {
		sum += float64(here[a].beforeBoth[kind] * here[m-1-a].item)
	}
	return sum
}

func overlap(a, b []int32) (shared float64) {
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0] < b[0]:
			a = a[1:]
		case a[0] > b[0]:
			b = b[1:]
		default:
			shared++
			a = a[1:]
			b = b[1:]
		}
	}
	return shared
}
