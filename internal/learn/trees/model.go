package trees

import (
	"errors"
	"math"
	"slices"

	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/learner"
)

// A node is a leaf that adds value to a score, or a split that sends a feature left if it is at most value.
type node struct {
	value   float64
	feature int32
	// right is the place of the right child, or 0 in a leaf. The left child is the next node.
	right       int32
	missingLeft bool
}

type model struct {
	features int
	priors   []float64
	// nodes has the trees one after another, each in preorder. They go to the boosted classes in turn.
	nodes []node
}

// Probabilities implements learner.Model.
func (m *model) Probabilities(dst []float64, x *learner.Matrix) error {
	classes, rows := len(m.priors), x.Rows()
	if x.Features() != m.features || rows*classes != len(dst) {
		return errors.New("the model was trained on other features or classes")
	}
	link, roots := newLink(m.priors), m.roots()
	dense := make([]float64, m.features)
	for row := range rows {
		scores := dst[row*classes:][:classes]
		if len(roots) == 0 {
			link.fillPriors(scores)
			continue
		}
		indices, values := x.Row(row)
		for entry, feature := range indices {
			dense[feature] = values[entry]
		}
		clear(scores)
		for tree, root := range roots {
			scores[link.boosted[tree%len(link.boosted)]] += m.leaf(root, dense)
		}
		for _, feature := range indices {
			dense[feature] = 0
		}
		if err := link.apply(scores); err != nil {
			return err
		}
	}
	return nil
}

// roots returns where each tree starts, which is after the rightmost leaf of the one before.
func (m *model) roots() (roots []int32) {
	for at := int32(0); int(at) < len(m.nodes); at++ {
		roots = append(roots, at)
		for m.nodes[at].right != 0 {
			at = m.nodes[at].right
		}
	}
	return roots
}

// leaf returns the value that the subtree at a node gives to a row.
func (m *model) leaf(at int32, row []float64) float64 {
	for {
		n := &m.nodes[at]
		if n.right == 0 {
			return n.value
		}
		if x := row[n.feature]; x <= n.value || n.missingLeft && math.IsNaN(x) {
			at++
		} else {
			at = n.right
		}
	}
}

// nodeNumbers is how many numbers a saved node takes.
const nodeNumbers = 4

// MarshalBinary implements learner.Model.
func (m *model) MarshalBinary() ([]byte, error) {
	nodes := make([]float64, 0, nodeNumbers*len(m.nodes))
	for _, n := range m.nodes {
		missingLeft := 0.0
		if n.missingLeft {
			missingLeft = 1
		}
		nodes = append(nodes, n.value, float64(n.feature), float64(n.right), missingLeft)
	}
	return numeric.Pack([]float64{float64(m.features)}, m.priors, nodes), nil
}

// Load implements learner.Learner.
func (Learner) Load(data []byte) (learner.Model, error) {
	var features, priors, nodes []float64
	if err := numeric.Unpack(data, &features, &priors, &nodes); err != nil {
		return nil, err
	}
	if len(features) != 1 || !within(features[0], 0, math.MaxInt32) || len(priors) == 0 || len(nodes)%nodeNumbers != 0 {
		return nil, numeric.ErrDamagedWeights
	}
	m := &model{features: int(features[0]), priors: priors}
	for saved := range slices.Chunk(nodes, nodeNumbers) {
		value, feature, right, missingLeft := saved[0], saved[1], saved[2], saved[3]
		// Children lie after their parent, so every walk ends.
		if !within(feature, 0, m.features) || right != 0 && !within(right, len(m.nodes)+2, len(nodes)/nodeNumbers) {
			return nil, numeric.ErrDamagedWeights
		}
		m.nodes = append(m.nodes, node{value, int32(feature), int32(right), missingLeft != 0})
	}
	if len(m.nodes) > 0 && len(newLink(priors).boosted) == 0 {
		return nil, numeric.ErrDamagedWeights
	}
	return m, nil
}

func within(x float64, from, to int) bool { return float64(from) <= x && x < float64(to) }
