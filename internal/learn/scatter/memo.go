package scatter

import (
	"sync"

	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/internal/numeric/dense"
)

// memoSize is the most products that a memo holds.
const memoSize = 32

// A featureID names a term's feature, and ascends in column order.
type featureID int64

// A memo holds a dense feature's products with the last base that it met, most of which the next step needs again.
// A product has the same bits whenever it is computed, so a memo changes nothing but the time.
type memo struct {
	mu       sync.Mutex
	count    int
	ids      [memoSize]featureID
	products [memoSize]float64
}

// recall is Project of a feature that has a memo, for no more features than that holds.
func (s *Set) recall(dst []float64, f *Feature) {
	m := f.memo
	m.mu.Lock()
	defer m.mu.Unlock()
	s.vectors, s.places = s.vectors[:0], s.places[:0]
	at := 0
	for j, other := range s.Features[:len(dst)] {
		for at < m.count && m.ids[at] < other.id {
			at++
		}
		switch {
		case at < m.count && m.ids[at] == other.id:
			dst[j] = m.products[at]
		case other.train.sparse:
			dst[j] = other.train.dot(f.train.values)
		default:
			s.vectors = append(s.vectors, other.train.values)
			s.places = append(s.places, j)
		}
	}
	s.dots = numeric.Resize(s.dots, len(s.vectors))
	dense.Dots(s.dots, f.train.values, s.vectors)
	for i, j := range s.places {
		dst[j] = s.dots[i]
	}
	m.count = copy(m.products[:], dst)
	for j, other := range s.Features[:len(dst)] {
		m.ids[j] = other.id
	}
}
