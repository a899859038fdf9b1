package scatter

import (
	"math"
	"slices"

	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/internal/numeric/dense"
	"github.com/tandem-fs/tandem/internal/sys/spill"
)

// vectorsAtOnce dense vectors are added in one pass, so that the processor can fetch ahead in each.
const vectorsAtOnce = 16

// A Set is the matrix Z of some features. It serves one thread.
type Set struct {
	*Rows
	Features []*Feature
	// space, unless nil, holds the dense features.
	space *spill.Space

	terms   []numeric.Scaled
	vectors [][]float64
	places  []int
	dots    []float64
	// spread is all zeros between calls.
	spread []float64
}

// Combine sets dst to Z·b. A shorter b stands for the first features.
func (s *Set) Combine(dst, b []float64) {
	if anySparse := s.sum(dst, b, func(f *Feature) *vector { return &f.train }); anySparse {
		s.Center(dst)
	}
}

// sum sets dst to a weighted sum of one vector of each feature, added in order as Model.Probabilities adds them.
func (s *Set) sum(dst, weights []float64, of func(*Feature) *vector) (anySparse bool) {
	clear(dst)
	s.terms = append(s.terms[:0], numeric.Scaled{X: dst, Weight: 1})
	for j, weight := range weights {
		switch v := of(s.Features[j]); {
		case weight == 0:
		case v.sparse:
			s.flush(dst)
			v.addTo(dst, weight)
			anySparse = true
		default:
			s.terms = append(s.terms, numeric.Scaled{X: v.values, Weight: weight})
		}
		if len(s.terms) > vectorsAtOnce {
			s.flush(dst)
		}
	}
	s.flush(dst)
	return anySparse
}

// flush adds the terms that wait to dst, which is the first of them.
func (s *Set) flush(dst []float64) {
	if len(s.terms) > 1 {
		numeric.SumIn(s.space, dst, s.terms)
		s.terms = s.terms[:1]
	}
}

// Project sets dst to Zᵀ·u for a centred u. A shorter dst stands for the first features.
func (s *Set) Project(dst, u []float64) {
	features := s.Features[:len(dst)]
	s.vectors = s.vectors[:0]
	for _, f := range features {
		if !f.train.sparse {
			s.vectors = append(s.vectors, f.train.values)
		}
	}
	s.dots = numeric.Resize(s.dots, len(s.vectors))
	dense.DotsIn(s.space, s.dots, u, s.vectors)
	dots := s.dots
	for j, f := range features {
		if f.train.sparse {
			dst[j] = f.train.dot(u)
		} else {
			dst[j], dots = dots[0], dots[1:]
		}
	}
}

// extendGram appends at least one row of ZᵀZ. Far into a run of dense features it appends several, with the same
// bits, so that each earlier feature is fetched from memory once for them all.
func (s *Set) extendGram(gram [][]float64) [][]float64 {
	first := len(gram)
	block := s.Features[first:min(first+vectorsAtOnce, len(s.Features))]
	sparse := func(f *Feature) bool { return f.train.sparse }
	if first <= memoSize || slices.ContainsFunc(s.Features[:first+len(block)], sparse) {
		row := make([]float64, first+1)
		s.gramRow(row)
		return append(gram, row)
	}
	s.vectors = s.vectors[:0]
	for _, f := range s.Features[:first+len(block)] {
		s.vectors = append(s.vectors, f.train.values)
	}
	for range block {
		gram = append(gram, make([]float64, len(gram)+1))
	}
	dense.Products(s.space, gram[first:], s.vectors[first:], s.vectors)
	return gram
}

// gramRow writes a row of ZᵀZ up to and with its diagonal. Its length says which.
func (s *Set) gramRow(dst []float64) {
	last := len(dst) - 1
	f := s.Features[last]
	dst[last] = f.Squares
	switch {
	case f.Squares == 0:
		clear(dst)
	case f.train.sparse:
		s.sparseProducts(dst[:last], f)
	case f.memo != nil && last <= memoSize:
		s.recall(dst[:last], f)
	default:
		s.Project(dst[:last], f.train.values)
	}
}

func (s *Set) sparseProducts(dst []float64, f *Feature) {
	if s.spread == nil {
		s.spread = make([]float64, s.Count)
	}
	f.train.addTo(s.spread, 1)
	for j, other := range s.Features[:len(dst)] {
		switch {
		case other.Squares == 0:
			dst[j] = 0
		case other.train.sparse:
			dst[j] = other.train.dot(s.spread) - s.between(f.Means, other.Means)
		default:
			dst[j] = f.train.dot(other.train.values)
			s.space.Trim()
		}
	}
	for _, row := range f.train.rows {
		s.spread[row] = 0
	}
}

// scales returns what each feature is multiplied by before a solve. Only a pseudo-inverse depends on that,
// and scikit-learn takes it of features of equal variance.
func (s *Set) scales(penalty float64) []float64 {
	scales := make([]float64, len(s.Features))
	for j, f := range s.Features {
		if penalty > 0 {
			scales[j] = 1
		} else if f.Squares > 0 {
			scales[j] = 1 / math.Sqrt(f.Squares)
		}
	}
	return scales
}

// isFinite reports whether no feature's squares have overflowed.
func (s *Set) isFinite() bool {
	sum := 0.0
	for _, f := range s.Features {
		sum += f.Squares
	}
	return sum <= math.MaxFloat64
}

// canFactor reports whether a matrix of some size is worth factorising. A large one is only if it takes
// little more memory than the features do.
func (s *Set) canFactor(size int) bool {
	const always, never = 512, 2048
	if size <= always || size > never {
		return size <= always
	}
	values := 0
	for _, f := range s.Features {
		values += len(f.train.values)
	}
	return size*size <= 4*values
}

// Reweighed returns the same features under other weights. Their Means lose their origin.
func (s *Set) Reweighed(weights []float64) *Set {
	other := &Set{Rows: NewRows(s.Count, s.groups, len(s.Totals), weights)}
	for _, f := range s.Features {
		other.Features = append(other.Features, other.feature(s.unweighed(f)))
	}
	return other
}
