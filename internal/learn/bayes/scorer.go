package bayes

import (
	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/learner"
)

// A Term is all that one column contributes to any model of one frame.
type Term struct {
	features int
	totals   []float64
	// planes holds, for the scored rows, each class's sum of weights and then the rows' totals.
	planes []numeric.Scaled
	bytes  int64
}

// Bytes returns the term's size in memory.
func (t *Term) Bytes() int64 { return t.bytes }

// NewTerm trains on one column and applies its weights to the same column of the scored rows.
func (l Learner) NewTerm(train learner.Problem, scored *learner.Matrix) *Term {
	weights, classes, rows := l.count(train), train.Classes, scored.Rows()
	t := &Term{features: train.X.Features(), totals: l.weigh(weights, train.ClassCounts())}

	// A lone feature's planes are all multiples of the rows' totals, so only those are stored.
	stored := classes
	if t.features == 1 {
		stored = 0
	}
	sums := make([]float64, (stored+1)*rows)
	counts := sums[stored*rows:]
	for row := range rows {
		indices, values := scored.Row(row)
		for i, feature := range indices {
			value := event(l.bernoulli, values[i])
			counts[row] += value
			for class, weight := range weights[int(feature)*classes:][:stored] {
				sums[class*rows+row] += float64(value * weight)
			}
		}
	}

	t.planes = make([]numeric.Scaled, classes+1)
	for class := range classes {
		if stored == 0 {
			t.planes[class] = numeric.Scaled{X: counts, Weight: weights[class]}
		} else {
			t.planes[class] = numeric.Scaled{X: sums[class*rows:][:rows], Weight: 1}
		}
	}
	t.planes[classes] = numeric.Scaled{X: counts, Weight: 1}
	t.bytes = int64(8*len(sums) + 40*len(t.planes))
	return t
}

// Merge returns a term that stands, bit for bit, for one or more at the start of a set of columns.
func Merge(terms []*Term) *Term {
	merged := &Term{totals: make([]float64, len(terms[0].totals))}
	for _, term := range terms {
		merged.features += term.features
		for class, share := range term.totals {
			merged.totals[class] += share
		}
	}
	addends := make([]numeric.Scaled, len(terms))
	for plane, first := range terms[0].planes {
		for i, term := range terms {
			addends[i] = term.planes[plane]
		}
		sum := make([]float64, len(first.X))
		numeric.Sum(sum, addends)
		merged.planes = append(merged.planes, numeric.Scaled{X: sum, Weight: 1})
	}
	return merged
}

// A Scorer gives the probabilities of sets of columns that differ little from one base set,
// without training. It keeps the sum of the base's first columns from call to call,
// so it is quickest when candidates come in column order. It serves one thread.
type Scorer struct {
	learner           Learner
	priors, logPriors []float64
	rows              int

	base   []*Term
	summed int       // how many terms of base are in prefix
	prefix []float64 // planes, as in a Term

	planes, totals, offsets []float64
	addends                 []numeric.Scaled
}

// NewScorer returns a scorer for a number of rows. Of train it reads only the labels and weights.
func (l Learner) NewScorer(train learner.Problem, rows int, base []*Term) *Scorer {
	size := (train.Classes + 1) * rows
	return &Scorer{
		learner: l, priors: train.Priors(), logPriors: logPriors(train), rows: rows, base: base,
		prefix: make([]float64, size), planes: make([]float64, size),
		totals: make([]float64, train.Classes), offsets: make([]float64, train.Classes),
	}
}

// Probabilities returns one plane of probabilities per class, valid until the next call,
// and whether all are numbers. The terms are in column order; without features they give the priors.
func (s *Scorer) Probabilities(terms []*Term) (planes []float64, finite bool) {
	features := 0
	clear(s.totals)
	for _, term := range terms {
		features += term.features
		for class, share := range term.totals {
			s.totals[class] += share
		}
	}

	if features == 0 {
		return s.priorPlanes(), true
	}

	s.advance(terms)
	classes, rest := len(s.totals), terms[s.summed:]
	counts := s.plane(s.planes, classes)
	numeric.Sum(counts, s.gather(classes, rest))
	for class, total := range s.totals {
		var perCount float64
		perCount, s.offsets[class] = s.learner.constants(total, features, s.logPriors[class])
		s.addends = append(s.gather(class, rest), numeric.Scaled{X: counts, Weight: perCount})
		numeric.Sum(s.plane(s.planes, class), s.addends)
	}
	planes = s.planes[:classes*s.rows]
	return planes, numeric.Softmax(planes, s.offsets)
}

func (s *Scorer) priorPlanes() []float64 {
	for class, prior := range s.priors {
		plane := s.plane(s.planes, class)
		for row := range plane {
			plane[row] = prior
		}
	}
	return s.planes[:len(s.priors)*s.rows]
}

// advance makes the prefix the sum of the terms that the base and the candidate both begin with.
func (s *Scorer) advance(terms []*Term) {
	shared := 0
	for shared < min(len(terms), len(s.base)) && terms[shared] == s.base[shared] {
		shared++
	}
	if shared < s.summed {
		s.summed = 0 // start again: subtracting would not restore the bits
	}
	if shared > s.summed {
		for plane := range len(s.totals) + 1 {
			numeric.Sum(s.plane(s.prefix, plane), s.gather(plane, s.base[s.summed:shared]))
		}
		s.summed = shared
	}
}

// gather lists one plane of the prefix and of each term.
func (s *Scorer) gather(plane int, terms []*Term) []numeric.Scaled {
	s.addends = s.addends[:0]
	if s.summed > 0 {
		s.addends = append(s.addends, numeric.Scaled{X: s.plane(s.prefix, plane), Weight: 1})
	}
	for _, term := range terms {
		s.addends = append(s.addends, term.planes[plane])
	}
	return s.addends
}

func (s *Scorer) plane(planes []float64, i int) []float64 { return planes[i*s.rows:][:s.rows] }
