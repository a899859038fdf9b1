package scatter

import (
	"github.com/tandem-fs/tandem/internal/sys/spill"
	"github.com/tandem-fs/tandem/learner"
)

// A vector has a value for every row, or else for the rows that it lists.
type vector struct {
	sparse bool
	rows   []int32
	values []float64
}

// isSparse reports whether so few of some values are not 0 that it pays to list them.
func isSparse(nonZeros, all int) bool { return 4*nonZeros < all }

// newVector returns a value for every row in the form that transpose gives them. It may keep the slice.
func newVector(values []float64) vector {
	nonZeros := 0
	for _, value := range values {
		if value != 0 {
			nonZeros++
		}
	}
	if !isSparse(nonZeros, len(values)) {
		return vector{values: values}
	}
	v := vector{true, make([]int32, 0, nonZeros), make([]float64, 0, nonZeros)}
	for row, value := range values {
		if value != 0 {
			v.set(row, value)
		}
	}
	return v
}

// set gives a value to a row after all those that have one.
func (v *vector) set(row int, value float64) {
	if v.sparse {
		v.rows = append(v.rows, int32(row))
		v.values = append(v.values, value)
	} else {
		v.values[row] = value
	}
}

// dot returns the product of a sparse vector and a dense one.
func (v *vector) dot(x []float64) (sum float64) {
	values := v.values[:len(v.rows)]
	for i, row := range v.rows {
		sum += float64(values[i] * x[row])
	}
	return sum
}

// addTo adds a multiple of a sparse vector to a dense one.
func (v *vector) addTo(dst []float64, factor float64) {
	values := v.values[:len(v.rows)]
	for i, row := range v.rows {
		dst[row] += float64(factor * values[i])
	}
}

func (v *vector) bytes() int64 { return int64(4*len(v.rows) + 8*len(v.values)) }

// A dense matrix is read in strips of so many features. The places being written then stay in the cache,
// and few pages of a space are touched between its steps.
const stripFeatures = 256

// transpose returns a matrix's features. The dense ones lie in a space, which may be nil.
func transpose(x *learner.Matrix, space *spill.Space) []vector {
	if x.Rows() > 0 && len(x.Values) == x.Rows()*x.Features() {
		return transposeFull(x, space)
	}
	counts := make([]int32, x.Features())
	for entry, feature := range x.Indices {
		space.StepEntry(entry)
		counts[feature]++
	}
	vectors := make([]vector, len(counts))
	for feature, count := range counts {
		if isSparse(int(count), x.Rows()) {
			vectors[feature] = vector{true, make([]int32, 0, count), make([]float64, 0, count)}
		} else {
			vectors[feature].values = spill.Make[float64](space, x.Rows())
		}
	}
	strip := stripFeatures
	if isSparse(len(x.Values), x.Rows()*len(vectors)) {
		strip = len(vectors)
	}
	next := append([]int32(nil), x.Offsets[:x.Rows()]...)
	for from := 0; from < len(vectors); from += strip {
		for row, entry := range next {
			space.Step(row)
			indices, values := x.Indices[:x.Offsets[row+1]], x.Values
			for ; int(entry) < len(indices) && int(indices[entry]) < from+strip; entry++ {
				vectors[indices[entry]].set(row, values[entry])
			}
			next[row] = entry
		}
	}
	return vectors
}

// transposeFull is transpose for a matrix without zeros.
func transposeFull(x *learner.Matrix, space *spill.Space) []vector {
	const rowsAtOnce = 32 // so that each visit to a feature fills whole cache lines
	rows, features := x.Rows(), x.Features()
	vectors := make([]vector, features)
	for feature := range vectors {
		vectors[feature].values = spill.Make[float64](space, rows)
	}
	for first := 0; first < features; first += stripFeatures {
		for from := 0; from < rows; from += rowsAtOnce {
			space.Step(from)
			for feature := first; feature < min(first+stripFeatures, features); feature++ {
				dst := vectors[feature].values[from:min(from+rowsAtOnce, rows)]
				for i := range dst {
					dst[i] = x.Values[(from+i)*features+feature]
				}
			}
		}
	}
	return vectors
}
