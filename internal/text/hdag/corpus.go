package hdag

import (
	"math"

	"github.com/tandem-fs/tandem/internal/numeric/sparse"
)

// To expand a graph is to list its features as a sparse vector. The budgets cap the terms that this may
// make for one graph and for a corpus.
// The limits are fixed, so that no machine's memory can move a value by a rounding.
const (
	graphBudget  = 50_000
	corpusBudget = 10_000_000
)

// A Corpus gives the normalised kernel between any graph and all of its own. The kernel of two
// expanded graphs is an inner product, taken by an inverted index. Other pairs need the recursion.
type Corpus struct {
	kernel     Kernel
	dictionary dictionary
	members    []member
	index      *sparse.Index
	// unexpanded lists the members that were over the budget.
	unexpanded []int
}

type member struct {
	nodes []weightedNode
	// scale is 1/√K(g, g), or 0 for a graph without attributes.
	scale    float64
	features sparse.Vector
	expanded bool
}

// NewCorpus indexes graphs whose attributes are numbered from 0 up to attributes.
func NewCorpus(k Kernel, graphs []Graph, attributes int) *Corpus {
	return newCorpus(k, graphs, attributes, corpusBudget)
}

func newCorpus(k Kernel, graphs []Graph, attributes, budget int) *Corpus {
	c := &Corpus{kernel: k, dictionary: dictionary{map[[2]int32]int32{}, int32(attributes)}}
	r := c.Reader()
	vectors := make([]sparse.Vector, len(graphs))
	r.expander.extend = true
	for i, g := range graphs {
		granted := min(budget, graphBudget)
		m := r.member(g, granted)
		budget -= granted - r.expander.budget
		c.members = append(c.members, m)
		vectors[i] = m.features
		if !m.expanded {
			c.unexpanded = append(c.unexpanded, i)
		}
	}
	c.index = sparse.New(vectors, int(c.dictionary.size))
	return c
}

// Bytes returns about how much memory the corpus takes.
func (c *Corpus) Bytes() int64 {
	const perFeature, perNode = 24, 160
	size := 2*c.index.Bytes() + perFeature*int64(len(c.dictionary.ids))
	for _, m := range c.members {
		size += perNode * int64(len(m.nodes))
	}
	return size
}

// Costly guesses whether graphs with so many attributes each have too many features to expand.
func (k Kernel) Costly(attributes []float64) bool {
	total := 0.0
	for _, count := range attributes {
		choices := 1.0
		for taken := range k.Size {
			choices = max(choices, choices*(count-float64(taken))/float64(taken+1))
		}
		total += choices
		if choices > graphBudget || total > corpusBudget {
			return true
		}
	}
	return false
}

// A Reader computes the values of a corpus on one goroutine.
type Reader struct {
	*Corpus
	recursion recursion
	expander  expander
}

// Reader returns a new reader.
func (c *Corpus) Reader() *Reader {
	return &Reader{c, recursion{Kernel: c.kernel}, expander{Kernel: c.kernel, dictionary: &c.dictionary}}
}

func (r *Reader) member(g Graph, budget int) member {
	m := member{nodes: r.kernel.weigh(g)}
	if self := r.recursion.value(m.nodes, m.nodes); self > 0 {
		m.scale = 1 / math.Sqrt(self)
	}
	r.expander.budget = budget
	terms, expanded := r.expander.expand(m.nodes)
	m.features = sparse.Vector{Indices: make([]int32, len(terms)), Values: make([]float64, len(terms))}
	m.expanded = expanded
	for i, t := range terms {
		m.features.Indices[i], m.features.Values[i] = t.id, t.weight*m.scale
	}
	return m
}

// AddOwn adds to dst the values of the corpus's i-th graph.
func (r *Reader) AddOwn(dst []float64, i int) { r.add(dst, r.members[i]) }

// Add adds to dst the values of another graph. Attributes that the corpus lacks must be negative.
func (r *Reader) Add(dst []float64, g Graph) { r.add(dst, r.member(g, graphBudget)) }

func (r *Reader) add(dst []float64, m member) {
	recurse := func(i int) {
		other := &r.members[i]
		dst[i] += float64(r.recursion.value(m.nodes, other.nodes) * m.scale * other.scale)
	}
	if !m.expanded {
		for i := range r.members {
			recurse(i)
		}
		return
	}
	r.index.AddProducts(dst, m.features)
	for _, i := range r.unexpanded {
		recurse(i)
	}
}

// Own returns the value of the corpus's i-th graph with itself.
func (c *Corpus) Own(i int) float64 {
	if c.members[i].scale == 0 {
		return 0
	}
	return 1
}
