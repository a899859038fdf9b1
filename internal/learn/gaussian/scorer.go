package gaussian

import (
	"context"
	"math"
	"slices"

	"github.com/tandem-fs/tandem/internal/learn/fast"
	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/internal/numeric/dense"
)

// A base is the columns that a side's candidates start from, and the weights of the frame's classes.
type base struct {
	smoothing            float64
	classWeights, priors []float64
	total                float64
	rows                 int
	terms                []fast.Term
}

// Base implements fast.Learner.
func (l Learner) Base(_ context.Context, frame fast.Frame, terms []fast.Term) (fast.Base, error) {
	b := &base{
		smoothing: l.Smoothing, classWeights: frame.Train.ClassCounts(), priors: frame.Train.Priors(),
		rows: frame.Scored, terms: slices.Clone(terms),
	}
	for row := range frame.Train.Labels {
		b.total += frame.Train.Weight(row)
	}
	return b, nil
}

func (b *base) Bytes() int64 { return int64(16*len(b.priors) + 16*len(b.terms)) }

func (b *base) NewScorer() fast.Scorer {
	return &scorer{base: b, model: model{classWeights: b.classWeights}, planes: make([]float64, len(b.priors)*b.rows)}
}

// A scorer puts a candidate's model together from its terms, and applies it a column at a time.
// Each row meets the same operations in the same order as in Probabilities.
type scorer struct {
	*base
	candidate     []*term
	model         model
	planes, spare []float64
}

// Score implements fast.Scorer.
func (s *scorer) Score(add, remove []fast.Term) ([]float64, error) {
	s.assemble(add, remove)
	m := &s.model
	if len(m.means) == 0 {
		for class, prior := range s.priors {
			fill(s.plane(class), prior)
		}
		return s.planes, nil
	}
	if err := m.smooth(s.smoothing, s.total); err != nil {
		return nil, err
	}
	for class, emptyScore := range m.emptyScores {
		if math.Abs(emptyScore) < safeScore {
			s.sparseScores(class)
		} else {
			s.denseScores(class)
		}
	}
	if !numeric.Softmax(s.planes, m.offsets) {
		return nil, fast.ErrNotFinite
	}
	return s.planes, nil
}

// assemble lists a candidate's terms in column order, and gives the model what estimate would.
func (s *scorer) assemble(add, remove []fast.Term) {
	s.candidate = s.candidate[:0]
	s.model.means = s.model.means[:0]
	s.model.halfPrecisions = s.model.halfPrecisions[:0]
	for _, kept := range s.terms {
		for len(add) > 0 && add[0].Column() < kept.Column() {
			s.include(add[0].(*term))
			add = add[1:]
		}
		if len(remove) > 0 && remove[0].Column() == kept.Column() {
			remove = remove[1:]
		} else {
			s.include(kept.(*term))
		}
	}
	for _, added := range add {
		s.include(added.(*term))
	}
}

func (s *scorer) include(t *term) {
	s.candidate = append(s.candidate, t)
	s.model.means = append(s.model.means, t.means...)
	s.model.halfPrecisions = append(s.model.halfPrecisions, t.variances...)
}

// sparseScores is the model's sparseScore for every row.
func (s *scorer) sparseScores(class int) {
	m, plane, classes := &s.model, s.plane(class), len(s.priors)
	fill(plane, m.emptyScores[class])
	first := class
	for _, t := range s.candidate {
		if t.values != nil {
			correct(plane, t.values, m.means[first], m.halfPrecisions[first])
		}
		for _, e := range t.entries {
			i := first + int(e.feature)*classes
			plane[e.row] -= correction(e.value, m.means[i], m.halfPrecisions[i])
		}
		first += len(t.means)
	}
}

// denseScores is the model's denseScore for every row.
func (s *scorer) denseScores(class int) {
	m, plane, classes := &s.model, s.plane(class), len(s.priors)
	clear(plane)
	i := class
	for _, t := range s.candidate {
		entries := t.entries
		for feature := range int32(len(t.means) / classes) {
			s.spare = numeric.Zeros(s.spare, s.rows)
			copy(s.spare, t.values)
			for len(entries) > 0 && entries[0].feature == feature {
				s.spare[entries[0].row] = entries[0].value
				entries = entries[1:]
			}
			mean, halfPrecision := m.means[i], m.halfPrecisions[i]
			for row, x := range s.spare {
				plane[row] -= float64(halfPrecision * (mean - x) * (mean - x))
			}
			i += classes
		}
	}
}

func (s *scorer) plane(class int) []float64 { return s.planes[class*s.rows:][:s.rows] }

func fill(dst []float64, value float64) {
	clear(dst)
	dense.Affine(dst, 1, dst, value)
}
