// Package hdag compares texts as hierarchical directed acyclic graphs, after Suzuki, Hirao,
// Sasaki and Maeda (2003). docs/algorithms.md defines the kernel.
package hdag

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/tandem-fs/tandem/internal/sys/versioned"
)

const (
	// MaxNodes is the size of the largest graph that the kernel takes. With two links a node,
	// such a graph has under 10^126 paths, so that every value is finite up to MaxSize.
	MaxNodes = 600
	// MaxSize is the most attributes that a feature may have.
	MaxSize = 8
)

// A Graph lists each node after the nodes inside it and those linked to it, and so has no cycle.
type Graph []Node

// A Node is a word, or holds a graph of its own.
type Node struct {
	// Inside lists the nodes directly inside this one, and From the siblings linked to it.
	Inside, From []int32
	// Attributes are distinct and ascending.
	Attributes []int32
}

var errDamaged = errors.New("a stored graph is damaged")

const layerFormat = 1

// EncodeLayer stores a graph's shape with one kind of attribute, given node by node.
func EncodeLayer(g Graph, attributes [][]string) []byte {
	data := binary.AppendUvarint([]byte{layerFormat}, uint64(len(g)))
	for p, node := range g {
		for _, list := range [][]int32{node.Inside, node.From} {
			data = binary.AppendUvarint(data, uint64(len(list)))
			for _, s := range list {
				data = binary.AppendUvarint(data, uint64(s))
			}
		}
		data = binary.AppendUvarint(data, uint64(len(attributes[p])))
		for _, attribute := range attributes[p] {
			data = append(binary.AppendUvarint(data, uint64(len(attribute))), attribute...)
		}
	}
	return data
}

// CheckLayer reports whether the kernel takes a layer's graph. An empty layer has no attributes.
func CheckLayer(layer []byte) error {
	if len(layer) == 0 {
		return nil
	}
	if err := versioned.Check(int(layer[0]), layerFormat); err != nil {
		return fmt.Errorf("a stored graph: %w", err)
	}
	if nodes, _ := binary.Uvarint(layer[1:]); nodes > MaxNodes {
		return fmt.Errorf("the text has %d words, entities and chunks, and the HDAG kernel takes %d at most: "+
			"shorten it, or leave its graph out", nodes, MaxNodes)
	}
	return nil
}

// WithLayer adds a layer's attributes, as id numbers them, to the graph of the text's other layers.
func (g Graph) WithLayer(layer []byte, id func(attribute []byte) int32) (Graph, error) {
	if err := CheckLayer(layer); err != nil || len(layer) == 0 {
		return g, err
	}
	r := reader{data: layer[1:]}
	nodes := r.below(MaxNodes + 1)
	if g == nil {
		g = make(Graph, nodes)
	}
	for p := range g {
		node := &g[p]
		node.Inside = r.nodes(node.Inside[:0], p)
		node.From = r.nodes(node.From[:0], p)
		for range r.below(len(r.data)) {
			node.Attributes = append(node.Attributes, id(r.text()))
		}
		slices.Sort(node.Attributes)
	}
	if r.failed || len(r.data) > 0 || nodes != len(g) {
		return nil, errDamaged
	}
	return g, nil
}

// A reader yields zeros once it has failed.
type reader struct {
	data   []byte
	failed bool
}

func (r *reader) below(limit int) int {
	value, size := binary.Uvarint(r.data)
	r.failed = r.failed || size <= 0 || value >= uint64(limit)
	if r.failed {
		return 0
	}
	r.data = r.data[size:]
	return int(value)
}

func (r *reader) nodes(dst []int32, before int) []int32 {
	for range r.below(before + 1) {
		dst = append(dst, int32(r.below(before)))
	}
	return dst
}

func (r *reader) text() []byte {
	size := r.below(len(r.data))
	size = min(size, len(r.data))
	text := r.data[:size]
	r.data = r.data[size:]
	return text
}
