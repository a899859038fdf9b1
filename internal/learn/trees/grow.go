package trees

import (
	"math"

	"github.com/tandem-fs/tandem/internal/numeric"
)

// leafHessian is the least Hessian of a leaf, where a row weighs 1 on average.
const leafHessian = 1e-3

// A grower grows trees, depth first.
type grower struct {
	layout
	gradients gradients
	// nodes has the trees so far.
	nodes []node
	// gains, unless nil, sums for each feature what the splits on it gain.
	gains []float64

	// These describe the tree being grown. scores has every row's score, to which the leaves add.
	rate, largestLeaf float64
	leafRows          int
	scores            []float64

	// histograms[d] is working memory for a node that has d levels of splits to go.
	histograms []histogram
	scratch    []int32
	// spread has a 0 for each row, except while it holds a sparse feature.
	spread []uint8
}

// A branch is the rows that reach a node: those that train it, whose gradients add up to total, and the others.
type branch struct {
	training, scored []int32
	total            sum
}

// growTree appends a tree to nodes and adds it to scores. It reorders the root's rows.
func (g *grower) growTree(root branch, depth int) {
	for len(g.histograms) <= depth {
		g.histograms = append(g.histograms, nil)
	}
	for d := 1; d <= depth; d++ {
		g.histograms[d] = g.resize(g.histograms[d])
	}
	g.scratch = numeric.Resize(g.scratch, len(g.scores))
	g.fill(g.histograms[depth], root.training, g.gradients.rows, root.total)
	g.grow(root, g.histograms[depth], depth)
}

// grow appends the subtree of a branch. It overwrites the branch's histogram.
func (g *grower) grow(b branch, h histogram, depth int) {
	s, found := g.choose(b, h)
	if !found {
		g.addLeaf(b)
		return
	}
	if g.gains != nil {
		g.gains[s.feature.index] += g.gain(b.total, s.left)
	}
	at := len(g.nodes)
	g.nodes = append(g.nodes, node{feature: int32(s.feature.index), value: s.cut(), missingLeft: s.missingLeft})
	if depth == 1 {
		g.nodes[at].right = int32(at + 2)
		g.addLeaves(b, s)
		return
	}
	left, right := g.divide(b, s)
	small, ofLeft, ofRight := left, g.histograms[depth-1], h
	if len(right.training) < len(left.training) {
		small, ofLeft, ofRight = right, ofRight, ofLeft
	}
	if g.canSplit(left) || g.canSplit(right) {
		g.fill(g.histograms[depth-1], small.training, g.gradients.rows, small.total)
		h.subtract(g.histograms[depth-1])
	}
	g.grow(left, ofLeft, depth-1)
	g.nodes[at].right = int32(len(g.nodes))
	g.grow(right, ofRight, depth-1)
}

func (g *grower) canSplit(b branch) bool { return len(b.training) >= 2*g.leafRows }

// choose returns a branch's best split. A histogram has no counts, so, as in LightGBM, a side's share of the
// Hessian stands for its share of the rows.
func (g *grower) choose(b branch, h histogram) (_ split, found bool) {
	if !g.canSplit(b) {
		return split{}, false
	}
	hessian := float64(b.total.hessian())
	byRows := (float64(g.leafRows) - 0.5) * hessian / float64(len(b.training))
	least := min(max(byRows, leafHessian/g.gradients.hessianUnit), hessian)
	return g.bestSplit(h, b.total, int32(math.Ceil(least)))
}

func (g *grower) divide(b branch, s split) (left, right branch) {
	r := g.route(s)
	defer g.clearSpread(s.feature)
	training, scored := r.partition(b.training, g.scratch), r.partition(b.scored, g.scratch)
	left = branch{b.training[:training], b.scored[:scored], s.left}
	right = branch{b.training[training:], b.scored[scored:], b.total - s.left}
	return left, right
}

// route returns a split's router, which is good until clearSpread.
func (g *grower) route(s split) router {
	f := s.feature
	r := router{bins: f.bins, limit: s.lastBin}
	if !f.dense {
		for entry, row := range f.rows {
			g.spread[row] = f.bins[entry] - f.zeroBin
		}
		r.bins = g.spread
		r.shift = f.zeroBin
	}
	if !s.missingLeft {
		r.shift--
		r.limit--
	}
	return r
}

func (g *grower) clearSpread(f *feature) {
	for _, row := range f.rows {
		g.spread[row] = 0
	}
}

func (g *grower) addLeaf(b branch) {
	value := g.leafValue(b.total)
	g.nodes = append(g.nodes, node{value: value})
	for _, row := range b.training {
		g.scores[row] += value
	}
	for _, row := range b.scored {
		g.scores[row] += value
	}
}

// addLeaves ends both sides of a split, whose rows then need no partition.
func (g *grower) addLeaves(b branch, s split) {
	values := [2]float64{g.leafValue(s.left), g.leafValue(b.total - s.left)}
	g.nodes = append(g.nodes, node{value: values[0]}, node{value: values[1]})
	r := g.route(s)
	defer g.clearSpread(s.feature)
	r.addLeaves(g.scores, b.training, &values)
	r.addLeaves(g.scores, b.scored, &values)
}

func (g *grower) leafValue(total sum) float64 {
	gradient := float64(total.gradient()) * g.gradients.gradientUnit
	hessian := max(float64(total.hessian())*g.gradients.hessianUnit, leafHessian)
	return min(max(-g.rate*gradient/hessian, -g.largestLeaf), g.largestLeaf)
}
