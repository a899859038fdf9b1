package svm

import (
	"context"
	"errors"
	"math"

	"github.com/tandem-fs/tandem/internal/sys/cache"
	"github.com/tandem-fs/tandem/learner"
)

// Resources are what a fit may lean on. None of them changes a model.
type Resources struct {
	// Memory is for the kernel's index and the rows of the Gram matrix. Rows beyond it are computed again.
	Memory int64
	// Stored returns the rows of the Gram matrix of Of, as Gram.Row gave them. Both may be nil.
	Stored func(row int) ([]float32, error)
	Of     *learner.Matrix
}

type resourcesKey struct{}

// With returns a context that lends resources to the fits under it.
func With(ctx context.Context, r Resources) context.Context {
	return context.WithValue(ctx, resourcesKey{}, r)
}

func resourcesOf(ctx context.Context) Resources {
	if r, ok := ctx.Value(resourcesKey{}).(Resources); ok {
		return r
	}
	return Resources{Memory: 512 << 20}
}

// A Gram is the kernel of each pair of some rows. It serves one goroutine.
type Gram struct {
	space space
	// unit is a power of two that brings the values into the range of float32.
	unit              float64
	diagonal, scratch []float64
}

// NewGram prepares the Gram matrix of a matrix's rows.
func NewGram(k Kernel, x *learner.Matrix) (*Gram, error) {
	space, err := k.space(x)
	if err != nil {
		return nil, err
	}
	g, largest := &Gram{space: space, diagonal: make([]float64, x.Rows()), scratch: make([]float64, x.Rows())}, 1.0
	for i := range g.diagonal {
		g.diagonal[i] = space.self(i)
		largest = max(largest, g.diagonal[i])
	}
	if !(largest < 0x1p900) {
		return nil, errors.New("the kernel overflows: rescale the very large values in these columns")
	}
	g.unit = math.Ldexp(1, math.Ilogb(largest))
	for i, value := range g.diagonal {
		g.diagonal[i] = float64(float32(value / g.unit))
	}
	return g, nil
}

// Fork returns the same matrix for another goroutine.
func (g *Gram) Fork() *Gram {
	return &Gram{g.space.fork(), g.unit, g.diagonal, make([]float64, len(g.scratch))}
}

// Bytes returns about how much memory it takes to compute rows.
func (g *Gram) Bytes() int64 { return g.space.bytes() }

// Row computes one row, in the Gram's unit.
func (g *Gram) Row(i int) []float32 {
	g.space.own(g.scratch, i)
	row, factor := make([]float32, len(g.scratch)), 1/g.unit
	for t, value := range g.scratch {
		row[t] = float32(value * factor)
	}
	row[i] = float32(g.diagonal[i])
	return row
}

// cached returns Row, with the rows used last kept in the memory that the index leaves. They
// get a quarter of it at least, since a solver that can keep no row crawls.
func (g *Gram) cached(r Resources, x *learner.Matrix) func(int) ([]float32, error) {
	recent, load := cache.New(max(r.Memory-g.Bytes(), r.Memory/4)), r.Stored
	if r.Of != x {
		load = func(i int) ([]float32, error) { return g.Row(i), nil }
	}
	return func(i int) ([]float32, error) {
		return cache.Get(recent, i, func() ([]float32, int64, error) {
			row, err := load(i)
			return row, 4 * int64(len(row)), err
		})
	}
}
