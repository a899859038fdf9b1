// Package sparse holds sparse vectors, and an inverted index that takes the inner products of one with many.
package sparse

// A Vector lists its non-zero entries, each index once.
type Vector struct {
	Indices []int32
	Values  []float64
}

// An Index lists, for each feature, the vectors that have it. Goroutines may share it.
type Index struct {
	// Feature f owns the entries from offsets[f] up to offsets[f+1].
	offsets []int32
	owners  []int32
	values  []float64
}

// New indexes vectors whose indices are below features.
func New(vectors []Vector, features int) *Index {
	offsets := make([]int32, features+2)
	for _, v := range vectors {
		for _, f := range v.Indices {
			offsets[f+2]++
		}
	}
	for f := 2; f < len(offsets); f++ {
		offsets[f] += offsets[f-1]
	}
	entries := offsets[features+1]
	// next[f] starts at feature f's first entry and moves to its end, which leaves offsets as Index wants them.
	next := offsets[1:]
	x := &Index{offsets[:features+1], make([]int32, entries), make([]float64, entries)}
	for owner, v := range vectors {
		for i, f := range v.Indices {
			x.owners[next[f]], x.values[next[f]] = int32(owner), v.Values[i]
			next[f]++
		}
	}
	return x
}

// Bytes returns the memory that the index takes.
func (x *Index) Bytes() int64 { return int64(4*len(x.offsets) + 12*len(x.values)) }

// AddProducts adds to dst[i] the inner product of v and the i-th vector.
func (x *Index) AddProducts(dst []float64, v Vector) {
	for i, f := range v.Indices {
		if int(f)+1 < len(x.offsets) {
			from, to := x.offsets[f], x.offsets[f+1]
			scatter(dst, x.owners[from:to], x.values[from:to], v.Values[i])
		}
	}
}

// scatter stands apart so that its loop keeps everything in registers.
//
//go:noinline
func scatter(dst []float64, owners []int32, values []float64, factor float64) {
	values = values[:len(owners)]
	for i, owner := range owners {
		dst[owner] += float64(factor * values[i])
	}
}
