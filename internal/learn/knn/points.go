package knn

import (
	"math"
	"slices"

	"github.com/tandem-fs/tandem/internal/numeric/sparse"
	"github.com/tandem-fs/tandem/learner"
)

// largestValue keeps every sum of squares finite.
const largestValue = 1e140

// worthDense reports whether a feature that is set in so many training rows is held for every row.
// It reads that feature alone, so a feature has the same form in every set of columns.
func worthDense(nonzeros, rows int) bool { return 8*nonzeros >= rows }

func denseFeatures(train *learner.Matrix) []bool {
	nonzeros := make([]int, train.Features())
	for _, feature := range train.Indices {
		nonzeros[feature]++
	}
	isDense := make([]bool, len(nonzeros))
	for feature, count := range nonzeros {
		isDense[feature] = worthDense(count, train.Rows())
	}
	return isDense
}

// A block holds some features of some rows, in memory that grows with their non-zeros.
type block struct {
	// dense has a value for every row, feature by feature.
	dense [][]float64
	// entries are the non-zeros of the other features, by row and then by feature.
	entries []entry
	// features counts both kinds.
	features int
}

type entry struct {
	row, feature int32
	value        float64
}

func newBlock(x *learner.Matrix, isDense []bool) block {
	b := block{features: len(isDense)}
	place := make([]int32, len(isDense))
	for feature, dense := range isDense {
		if dense {
			place[feature] = int32(len(b.dense))
			b.dense = append(b.dense, make([]float64, x.Rows()))
		}
	}
	for row := range x.Rows() {
		indices, values := x.Row(row)
		for i, feature := range indices {
			if isDense[feature] {
				b.dense[place[feature]][row] = values[i]
			} else {
				b.entries = append(b.entries, entry{int32(row), feature, values[i]})
			}
		}
	}
	return b
}

func (b block) overflows() bool {
	tooLarge := func(x float64) bool { return !(math.Abs(x) <= largestValue) }
	return slices.ContainsFunc(b.entries, func(e entry) bool { return tooLarge(e.value) }) ||
		slices.ContainsFunc(b.dense, func(values []float64) bool { return slices.ContainsFunc(values, tooLarge) })
}

func (b block) bytes() int64 {
	size := 64 + 16*cap(b.entries)
	for _, values := range b.dense {
		size += 24 + 8*len(values)
	}
	return int64(size)
}

// points are rows with the features of several blocks, whose dense values they share.
type points struct {
	rows, features int
	dense          [][]float64
	// sparse has each row's other features, or is nil if no row has any.
	sparse []sparse.Vector
}

func join(rows int, blocks ...block) points {
	p := points{rows: rows}
	entries := 0
	for _, b := range blocks {
		p.dense = append(p.dense, b.dense...)
		p.features += b.features
		entries += len(b.entries)
	}
	if entries > 0 {
		p.sparse = joinEntries(rows, entries, blocks)
	}
	return p
}

func joinEntries(rows, entries int, blocks []block) []sparse.Vector {
	counts := make([]int32, rows)
	for _, b := range blocks {
		for _, e := range b.entries {
			counts[e.row]++
		}
	}
	vectors := make([]sparse.Vector, rows)
	indices := make([]int32, entries)
	values := make([]float64, entries)
	for row, count := range counts {
		vectors[row] = sparse.Vector{Indices: indices[:0:count], Values: values[:0:count]}
		indices = indices[count:]
		values = values[count:]
	}
	first := int32(0)
	for _, b := range blocks {
		for _, e := range b.entries {
			v := &vectors[e.row]
			v.Indices = append(v.Indices, first+e.feature)
			v.Values = append(v.Values, e.value)
		}
		first += int32(b.features)
	}
	return vectors
}

// isLine reports whether there is one dense feature and no other.
func (p *points) isLine() bool { return p.features == 1 && len(p.dense) == 1 }

var noFeatures sparse.Vector

func (p *points) sparseRow(row int) *sparse.Vector {
	if p.sparse == nil {
		return &noFeatures
	}
	return &p.sparse[row]
}

// A space is the training rows and the scored rows in the same features. A scored row is called a query.
type space struct{ train, scored points }

func (s *space) hasSparse() bool { return s.train.sparse != nil || s.scored.sparse != nil }

// distance is the definition that every shortcut must agree with.
func (s *space) distance(query, row int) float64 {
	sum := 0.0
	for feature, values := range s.train.dense {
		sum += square(values[row] - s.scored.dense[feature][query])
	}
	if s.hasSparse() {
		sum += sparseDistance(s.scored.sparseRow(query), s.train.sparseRow(row))
	}
	return sum
}

func sparseDistance(a, b *sparse.Vector) (sum float64) {
	var i, j int
	for i < len(a.Indices) && j < len(b.Indices) {
		switch {
		case a.Indices[i] < b.Indices[j]:
			sum += square(a.Values[i])
			i++
		case a.Indices[i] > b.Indices[j]:
			sum += square(b.Values[j])
			j++
		default:
			sum += square(a.Values[i] - b.Values[j])
			i++
			j++
		}
	}
	return addSquared(addSquared(sum, a.Values[i:]), b.Values[j:])
}

func addSquared(sum float64, values []float64) float64 {
	for _, x := range values {
		sum += square(x)
	}
	return sum
}

func square(x float64) float64 { return float64(x * x) }

// A tolerance is a relative error well above any that rounding leaves in a distance.
type tolerance float64

// newTolerance allows for sums over so many features in any order, and for the bits that an estimate gives to its tag.
func newTolerance(features int) tolerance { return tolerance(float64(features+tags) * 0x1p-49) }

// of returns the error allowed to a sum whose terms come to the given size. Its constant covers underflow.
func (t tolerance) of(size float64) float64 { return float64(float64(t)*size) + 1e-300 }
