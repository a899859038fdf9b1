package knn

import (
	"math"

	"github.com/tandem-fs/tandem/internal/numeric"
)

const (
	// lanes is the number of queries that follow their lists together.
	lanes = 4
	// stride is the number of places that they go between two looks at whether they can stop.
	stride = 16
	// An estimate's last bits are replaced by a tag, its place in the list. tags must exceed any list's length.
	tags = 1 << 10
	// mostEstimated is the largest k for estimates, each of which costs k comparisons.
	mostEstimated = 64
)

// An estimator is the working memory of scorer.estimate.
type estimator struct {
	// best has each lane's k+1 least estimates in order, interleaved like the lists.
	best []float64
	// added and removed have the queries' values in those features.
	added, removed [][lanes]float64
	neighbors      []int32
}

// estimate follows the lists of `lanes` queries with no branch for each row. A row's estimate is its distance
// under the base, plus the added squares and less the removed ones, which differs from its distance by rounding
// alone. So a clear gap after the k-th estimate shows which rows are the nearest.
func (s *scorer) estimate(first int) {
	e, k, queries := &s.estimator, s.voter.k, min(lanes, s.queries-first)
	e.best = numeric.Resize(e.best, (k+1)*lanes)
	fill(e.best, math.Inf(1))
	e.added = laneValues(e.added, s.added.scored.dense, first)
	e.removed = laneValues(e.removed, s.removed.scored.dense, first)
	kth, next := e.best[(k-1)*lanes:], e.best[k*lanes:]
	start, reach := s.start(first), s.reach[first:first+queries]

	// No row after those seen has an estimate below its lane's floor.
	var floors, errors [lanes]float64
	var estimates [stride * lanes]float64
	for place, open := 0, true; open && place < s.length; place += stride {
		from, to := start+place*lanes, start+min(place+stride, s.length)*lanes
		rows, sums := s.rows[from:to], s.distances[from:to]
		for feature, values := range s.added.train.dense {
			addGathered(estimates[:], sums, rows, values, &e.added[feature], 1)
			sums = estimates[:len(rows)]
		}
		for feature, values := range s.removed.train.dense {
			addGathered(estimates[:], sums, rows, values, &e.removed[feature], -1)
			sums = estimates[:len(rows)]
		}
		keepLeast(e.best, sums, place)
		open = place+stride < k
		for lane, most := range reach {
			floors[lane] = s.distances[to-lanes+lane] - most
			errors[lane] = s.tolerance.of(math.Abs(kth[lane]) + most)
			open = open || floors[lane] < kth[lane]-errors[lane]
		}
		if s.listsAll() && place+stride >= s.length {
			fill(floors[:], math.Inf(1))
		}
	}

	for lane := range queries {
		limit := kth[lane] + errors[lane]
		switch {
		case floors[lane] > limit && next[lane] > limit:
			e.neighbors = numeric.Resize(e.neighbors, k)
			for i := range e.neighbors {
				place := int(math.Float64bits(e.best[i*lanes+lane]) % tags)
				e.neighbors[i] = s.rows[start+place*lanes+lane]
			}
			s.vote(first+lane, e.neighbors)
		case floors[lane] < kth[lane]-errors[lane]:
			s.unsettled = append(s.unsettled, request{first + lane, limit})
		default:
			s.settle(first + lane)
		}
	}
}

// laneValues returns each feature's values in the queries from first on.
func laneValues(dst [][lanes]float64, features [][]float64, first int) [][lanes]float64 {
	dst = numeric.Zeros(dst, len(features))
	for feature, values := range features {
		copy(dst[feature][:], values[first:])
	}
	return dst
}
