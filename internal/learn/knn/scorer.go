package knn

import (
	"cmp"
	"math"
	"slices"

	"github.com/tandem-fs/tandem/internal/learn/fast"
	"github.com/tandem-fs/tandem/internal/numeric"
)

// A scorer finds each query's neighbours in the cheapest of three ways that leaves no doubt:
// by estimates along its list, by exact distances along its list, or by a full scan.
type scorer struct {
	*base
	// candidate has the features to score by. added and removed have those in which it differs from the base.
	candidate, added, removed space
	tolerance                 tolerance
	// reach has, for each query, the most that the removed features gave to any of its distances.
	reach []float64

	planes []float64
	// unsettled are the queries whose lists ran out.
	unsettled []request
	scanner   scanner
	nearest   nearest
	estimator estimator
}

// Score implements fast.Scorer.
func (s *scorer) Score(add, remove []fast.Term) ([]float64, error) {
	terms := moved(s.terms, add, remove)
	if overflows(terms) {
		return nil, fast.ErrNotFinite
	}
	s.planes = numeric.Resize(s.planes, s.queries*s.voter.Classes)
	s.candidate = s.space(terms)
	switch {
	case s.candidate.train.features == 0:
		for class, prior := range s.voter.Priors() {
			fill(s.planes[class*s.queries:(class+1)*s.queries], prior)
		}
		return s.planes, nil
	case s.length == 0 || s.candidate.train.isLine():
		s.unsettled = requestAll(s.queries)
	default:
		s.followLists(add, remove)
	}
	if len(s.unsettled) == 0 {
		return s.planes, nil
	}
	vote := func(query int, n *nearest) { s.vote(query, n.rows) }
	return s.planes, s.scanner.scan(&s.candidate, newIndex(&s.candidate.train), s.voter.k, s.unsettled, never, vote)
}

// moved returns a candidate's terms in column order.
func moved(base, add, remove []fast.Term) []fast.Term {
	byColumn := func(a, b fast.Term) int { return cmp.Compare(a.Column(), b.Column()) }
	terms := slices.DeleteFunc(slices.Concat(base, add), func(t fast.Term) bool {
		_, removed := slices.BinarySearchFunc(remove, t, byColumn)
		return removed
	})
	slices.SortFunc(terms, byColumn)
	return terms
}

func fill(dst []float64, x float64) {
	for i := range dst {
		dst[i] = x
	}
}

func (s *scorer) vote(query int, neighbors []int32) {
	s.voter.vote(s.planes[query:], s.queries, neighbors)
}

// followLists predicts the queries whose lists suffice, and leaves the others in unsettled.
func (s *scorer) followLists(add, remove []fast.Term) {
	s.unsettled = s.unsettled[:0]
	s.added = s.space(add)
	s.removed = s.space(remove)
	s.tolerance = newTolerance(s.candidate.train.features + s.removed.train.features)
	s.measureReach()
	if s.added.hasSparse() || s.removed.hasSparse() || s.voter.k > mostEstimated {
		for query := range s.queries {
			s.settle(query)
		}
		return
	}
	for first := 0; first < s.queries; first += lanes {
		s.estimate(first)
	}
}

func (s *scorer) measureReach() {
	s.reach = numeric.Zeros(s.reach, s.queries)
	for feature, values := range s.removed.train.dense {
		low, high := slices.Min(values), slices.Max(values)
		for query, x := range s.removed.scored.dense[feature] {
			s.reach[query] += square(max(x-low, high-x))
		}
	}
	if !s.removed.hasSparse() {
		return
	}
	longest := 0.0
	for _, v := range s.removed.train.sparse {
		longest = max(longest, addSquared(0, v.Values))
	}
	for query := range s.reach {
		own := addSquared(0, s.removed.scored.sparseRow(query).Values)
		s.reach[query] += square(math.Sqrt(own) + math.Sqrt(longest)) // the triangle inequality
	}
}

// settle predicts a query by its list if that suffices, and otherwise leaves it to a full scan.
func (s *scorer) settle(query int) {
	s.nearest.reset(s.voter.k, math.Inf(1))
	if s.followExactly(query) {
		s.vote(query, s.nearest.rows)
	} else {
		s.unsettled = append(s.unsettled, request{query, s.nearest.limit})
	}
}

// followExactly offers a list's rows at their exact distances, and reports whether no other row can get in.
//
// Rounding is monotonic, so one more square anywhere in a sum never lowers it. If nothing is removed, a row's
// distance under the base is thus a bound without any error, and even a mass of ties ends at the k-th row.
func (s *scorer) followExactly(query int) (settled bool) {
	n, first := &s.nearest, s.start(query)
	removes, reach := s.removed.train.features > 0, s.reach[query]
	// No row off the list is nearer than this. After a trial that is shorter the more each row costs,
	// the list is given up if the k-th row is still farther.
	floor := s.distances[first+(s.length-1)*lanes] - reach
	cost := 1 + len(s.added.scored.sparseRow(query).Values) + len(s.removed.scored.sparseRow(query).Values)
	trial := max(n.k, s.length/cost/2)
	if removes && floor <= s.distances[first] {
		trial = n.k
	}
	for place := range s.length {
		row, old := s.rows[first+place*lanes], s.distances[first+place*lanes]
		if !removes && !n.admits(old, row) || old-reach-s.tolerance.of(old+reach) > n.limit {
			return true
		}
		if place == trial && n.limit > floor {
			return false
		}
		gained, lost := s.added.distance(query, int(row)), 0.0
		if removes {
			lost = s.removed.distance(query, int(row))
		}
		if gained == 0 && lost == 0 {
			n.offer(old, row)
		} else if sum := old + gained; sum-lost-s.tolerance.of(sum) <= n.limit {
			n.offer(s.candidate.distance(query, int(row)), row)
		}
	}
	return s.listsAll()
}
