package linear

import (
	"errors"
	"sync"

	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/learner"
)

// batchRows rows are scored at a time, so that their scores stay in the nearest cache.
const batchRows = 256

// A batch is the working memory for some rows.
type batch struct {
	// scores runs row by row. The others lie in planes, as numeric.Softmax takes them.
	scores, planes, probabilities []float64
	weights                       []float64
}

var batches = sync.Pool{New: func() any { return new(batch) }}

// Scores writes the scores of the rows of x from the given one on, Stride lanes for each,
// until dst is full.
func (m *Model) Scores(dst []float64, x *learner.Matrix, from int) {
	offsets := x.Offsets[from : from+len(dst)/m.Stride+1]
	if numeric.AVX2 {
		scoresAVX2(dst, m.Weights, m.Intercepts(), offsets, x.Indices, x.Values)
	} else {
		scoresPlain(dst, m.Weights, m.Intercepts(), offsets, x.Indices, x.Values)
	}
}

func scoresPlain(dst, weights, intercepts []float64, offsets, indices []int32, values []float64) {
	stride := len(intercepts)
	for row, to := range offsets[1:] {
		for lane := 0; lane < stride; lane += Lanes {
			s0, s1, s2, s3 := intercepts[lane], intercepts[lane+1], intercepts[lane+2], intercepts[lane+3]
			for entry := offsets[row]; entry < to; entry++ {
				w, x := weights[int(indices[entry])*stride+lane:][:Lanes], values[entry]
				s0, s1, s2, s3 = s0+float64(w[0]*x), s1+float64(w[1]*x), s2+float64(w[2]*x), s3+float64(w[3]*x)
			}
			s := dst[row*stride+lane:][:Lanes]
			s[0], s[1], s[2], s[3] = s0, s1, s2, s3
		}
	}
}

// Probabilities implements learner.Model.
func (m *Model) Probabilities(dst []float64, x *learner.Matrix) error {
	if x.Features() != m.Features || x.Rows()*m.Classes != len(dst) {
		return errors.New("the model was trained on other features or classes")
	}
	b := batches.Get().(*batch)
	defer batches.Put(b)
	for from := 0; from < x.Rows(); from += batchRows {
		rows := min(batchRows, x.Rows()-from)
		b.scores = numeric.Resize(b.scores, rows*m.Stride)
		b.planes = numeric.Resize(b.planes, rows*m.Classes)
		m.Scores(b.scores, x, from)
		for class := range m.Classes {
			m.gather(b.planes[class*rows:(class+1)*rows], b.scores, class)
		}
		if m.Link == Sigmoids {
			b.sigmoids(m.Mask[:m.Classes])
		} else {
			numeric.Softmax(b.planes, m.Mask[:m.Classes])
		}
		for class := range m.Classes {
			out := dst[from*m.Classes+class:]
			for row, p := range b.planes[class*rows : (class+1)*rows] {
				out[row*m.Classes] = p
			}
		}
	}
	return nil
}

// gather writes one class's scores, divided by the temperature.
func (m *Model) gather(plane, scores []float64, class int) {
	if !m.present(class) {
		clear(plane)
		return
	}
	stride, inverseTemperature := m.Stride, m.inverseTemperature
	for row := range plane {
		plane[row] = scores[row*stride+class] * inverseTemperature
	}
}

// sigmoids turns the planes into normalised sigmoids. A sigmoid is the softmax of a score and 0.
func (b *batch) sigmoids(mask []float64) {
	const minScore = -700 // keeps each row's sum above 0
	rows := len(b.planes) / len(mask)
	b.probabilities = numeric.Resize(b.probabilities, 2*rows)
	b.weights = numeric.Zeros(b.weights, rows)
	pair, sums := b.probabilities, b.weights
	for class, offset := range mask {
		plane := b.planes[class*rows : (class+1)*rows]
		for row, score := range plane {
			pair[row], pair[rows+row] = max(score, minScore), 0
		}
		numeric.Softmax(pair, []float64{offset, 0})
		for row, q := range pair[:rows] {
			plane[row] = q
			sums[row] += q
		}
	}
	for class := range mask {
		plane := b.planes[class*rows : (class+1)*rows]
		for row, sum := range sums {
			plane[row] /= sum
		}
	}
}
