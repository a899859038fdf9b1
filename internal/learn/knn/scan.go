package knn

import (
	"math"
	"slices"

	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/internal/numeric/sparse"
)

const (
	// A batch of queries goes through a chunk of the table together, while that is in the processor's first cache.
	batchQueries             = 8
	chunkFeatures, chunkRows = 12, 256
	// Above this k it pays to offer the rows roughly in order.
	fewNeighbors = 24
)

// An index prepares training rows for full scans. Threads may share it.
type index struct {
	// line is set if there is one dense feature and no other.
	line *line
	// products and norms are set if some row has a sparse feature. The norms are squared.
	products *sparse.Index
	norms    []float64
}

func newIndex(train *points) (x index) {
	if train.isLine() {
		x.line = newLine(train.dense[0])
	}
	if train.sparse != nil {
		x.products = sparse.New(train.sparse, train.features)
		x.norms = make([]float64, train.rows)
		for row, v := range train.sparse {
			x.norms[row] = addSquared(0, v.Values)
		}
	}
	return x
}

// A request asks for the neighbours of a query, of which none is farther than limit.
type request struct {
	query int
	limit float64
}

func requestAll(queries int) []request {
	requests := make([]request, queries)
	for query := range requests {
		requests[query] = request{query, math.Inf(1)}
	}
	return requests
}

// A scanner finds neighbours among all the training rows. It serves one thread, and its memory is linear in the rows.
type scanner struct {
	nearest nearest
	buckets buckets
	// sums has the dense part of the distances of a batch, query by query.
	sums, bounds []float64
}

// scan calls found with the k nearest rows of each request, unless stopped returns an error first.
func (s *scanner) scan(
	in *space, x index, k int, requests []request, stopped func() error, found func(query int, n *nearest),
) error {
	rows := in.train.rows
	for batch := range slices.Chunk(requests, batchQueries) {
		if err := stopped(); err != nil {
			return err
		}
		if x.line == nil {
			s.sumDense(in, batch)
		}
		for i, r := range batch {
			s.nearest.reset(k, r.limit)
			if x.line == nil {
				s.pick(in, x, r.query, s.sums[i*rows:(i+1)*rows])
			} else {
				x.line.find(&s.nearest, in.scored.dense[0][r.query])
			}
			found(r.query, &s.nearest)
		}
	}
	return nil
}

func (s *scanner) sumDense(in *space, batch []request) {
	rows := in.train.rows
	s.sums = numeric.Zeros(s.sums, len(batch)*rows)
	var queries [batchQueries][chunkFeatures]float64
	var chunk [chunkFeatures][]float64
	for from := 0; from < len(in.train.dense); from += chunkFeatures {
		width := min(chunkFeatures, len(in.train.dense)-from)
		for i, r := range batch {
			for j, feature := range in.scored.dense[from:][:width] {
				queries[i][j] = feature[r.query]
			}
		}
		for first := 0; first < rows; first += chunkRows {
			end := min(first+chunkRows, rows)
			for j, feature := range in.train.dense[from:][:width] {
				chunk[j] = feature[first:end]
			}
			for i := range batch {
				addSquares(s.sums[i*rows:][first:end], chunk[:width], queries[i][:width])
			}
		}
	}
}

// pick offers every row whose lower bound might get in, given the dense part of its distance.
func (s *scanner) pick(in *space, x index, query int, sums []float64) {
	n, vector := &s.nearest, in.scored.sparseRow(query)
	bounds := sums
	if x.products != nil {
		bounds = s.lowerBounds(x, vector, sums, newTolerance(in.train.features))
	}
	offer := func(row int32) {
		distance := sums[row]
		if in.hasSparse() {
			distance += sparseDistance(vector, in.train.sparseRow(int(row)))
		}
		n.offer(distance, row)
	}
	if n.k > fewNeighbors {
		for _, row := range s.buckets.sort(bounds) {
			if n.admits(bounds[row], row) {
				offer(row)
			} else if s.buckets.of(bounds[row]) > s.buckets.of(n.limit) {
				return
			}
		}
		return
	}
	// The rows come in order, so one at the limit gets in only while the list has room.
	below := math.Nextafter(n.limit, math.Inf(1))
	for row := firstBelow(bounds, 0, below); row < len(bounds); row = firstBelow(bounds, row+1, below) {
		offer(int32(row))
		if len(n.rows) == n.k {
			below = n.limit
		}
	}
}

// lowerBounds adds ‖q‖² + ‖r‖² − 2q·r for the sparse features, less all that cancellation could have put in.
func (s *scanner) lowerBounds(x index, query *sparse.Vector, sums []float64, t tolerance) []float64 {
	s.bounds = numeric.Zeros(s.bounds, len(sums))
	bounds, norms := s.bounds, x.norms[:len(sums)]
	if len(query.Values) == 0 {
		for row, sum := range sums {
			bounds[row] = sum + norms[row]
		}
		return bounds
	}
	x.products.AddProducts(bounds, *query)
	norm := addSquared(0, query.Values)
	for row, sum := range sums {
		size := norm + norms[row]
		if gap := size - t.of(size) - float64(2*bounds[row]); gap > 0 {
			sum += gap
		}
		bounds[row] = sum
	}
	return bounds
}
