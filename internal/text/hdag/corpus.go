package hdag

import (
	"math"

	"github.com/tandem-fs/tandem/internal/numeric/sparse"
)

// Features are written out for graphs that have few enough, until the corpus has its fill.
// The limits are fixed, so that no machine's memory can move a value by a rounding.
const (
	graphAllowance  = 50_000
	corpusAllowance = 10_000_000
)

// A Corpus gives the normalised kernel between any graph and all of its own. Two graphs whose
// features are written out meet in an inverted index, and other pairs in the recursion.
type Corpus struct {
	kernel     Kernel
	dictionary dictionary
	members    []member
	index      *sparse.Index
	// large lists the members whose features are not written out.
	large []int
}

type member struct {
	nodes []pricedNode
	// scale is 1/√K(g, g), or 0 for a graph without attributes.
	scale    float64
	features sparse.Vector
	expanded bool
}

// NewCorpus indexes graphs whose attributes are numbered from 0 up to attributes.
func NewCorpus(k Kernel, graphs []Graph, attributes int) *Corpus {
	return newCorpus(k, graphs, attributes, corpusAllowance)
}

func newCorpus(k Kernel, graphs []Graph, attributes, allowance int) *Corpus {
	c := &Corpus{kernel: k, dictionary: dictionary{map[[2]int32]int32{}, int32(attributes)}}
	r := c.Reader()
	vectors := make([]sparse.Vector, len(graphs))
	r.expander.learn = true
	for i, g := range graphs {
		granted := min(allowance, graphAllowance)
		m := r.member(g, granted)
		allowance -= granted - r.expander.allowance
		c.members = append(c.members, m)
		vectors[i] = m.features
		if !m.expanded {
			c.large = append(c.large, i)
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

// Costly guesses whether graphs with so many attributes each have too many features to write out.
func (k Kernel) Costly(attributes []float64) bool {
	total := 0.0
	for _, count := range attributes {
		choices := 1.0
		for taken := range k.Size {
			choices = max(choices, choices*(count-float64(taken))/float64(taken+1))
		}
		total += choices
		if choices > graphAllowance || total > corpusAllowance {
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

func (r *Reader) member(g Graph, allowance int) member {
	m := member{nodes: r.kernel.price(g)}
	if self := r.recursion.value(m.nodes, m.nodes); self > 0 {
		m.scale = 1 / math.Sqrt(self)
	}
	r.expander.allowance = allowance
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
func (r *Reader) Add(dst []float64, g Graph) { r.add(dst, r.member(g, graphAllowance)) }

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
	for _, i := range r.large {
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
