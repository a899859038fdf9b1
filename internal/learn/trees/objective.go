package trees

import (
	"math"
	"slices"

	"github.com/tandem-fs/tandem/internal/learn/fast"
	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/learner"
)

// A link turns the trees' scores, which start at 0, into predictions.
type link struct {
	priors []float64
	// offsets are the priors' logarithms, or nil in a regression.
	offsets []float64
	// boosted lists the classes that get a tree in each round.
	boosted []int
}

func newLink(priors []float64) link {
	if len(priors) == 1 {
		return link{priors: priors, boosted: []int{0}}
	}
	l := link{priors: priors}
	for class, prior := range priors {
		l.offsets = append(l.offsets, numeric.Log(prior))
		if prior > 0 {
			l.boosted = append(l.boosted, class)
		}
	}
	if len(l.boosted) <= 2 { // one class's score is the mirror of the other's
		l.boosted = l.boosted[min(1, len(l.boosted)):]
	}
	return l
}

// apply turns planes of scores into predictions.
func (l link) apply(planes []float64) error {
	finite := true
	if l.offsets != nil {
		finite = numeric.Softmax(planes, l.offsets)
	} else {
		for row := range planes {
			planes[row] += l.priors[0]
			finite = finite && math.Abs(planes[row]) <= math.MaxFloat64
		}
	}
	if !finite {
		return fast.ErrNotFinite
	}
	return nil
}

// fillPriors writes the predictions of a model without trees.
func (l link) fillPriors(planes []float64) {
	rows := len(planes) / len(l.priors)
	for i := range planes {
		planes[i] = l.priors[i/rows]
	}
}

// An objective is the loss on the training rows. It never changes.
type objective struct {
	link
	// weights have a mean of 1.
	weights []float64
	// wanted has a plane for each boosted class: the targets, or 1 in the class's rows and 0 in the others.
	wanted []float64
}

func newObjective(p learner.Problem) *objective {
	rows := len(p.Labels)
	o := &objective{link: newLink(p.Priors()), weights: make([]float64, rows)}
	total := 0.0
	for row := range rows {
		total += p.Weight(row)
	}
	for row := range rows {
		o.weights[row] = p.Weight(row) / (total / float64(rows))
	}
	if p.Targets != nil {
		o.wanted = slices.Clone(p.Targets)
		return o
	}
	o.wanted = make([]float64, len(o.boosted)*rows)
	for plane, class := range o.boosted {
		for row, label := range p.Labels {
			if int(label) == class {
				o.wanted[plane*rows+row] = 1
			}
		}
	}
	return o
}

func (o *objective) rows() int { return len(o.weights) }

func (o *objective) bytes() int64 { return int64(8 * (len(o.weights) + len(o.wanted))) }

// curvature returns the a and b with which a row's Hessian is its weight times a·p·(1 − p) + b.
func (o *objective) curvature() (a, b float64) {
	if o.offsets == nil {
		return 0, 1
	}
	if classes := float64(len(o.boosted)); classes > 1 {
		return classes / (classes - 1), 0 // Friedman's factor, since the classes' trees all move at once
	}
	return 1, 0
}

// largestLeaf bounds a leaf's value. Newton's step is about 1/p where a class of probability p turns up,
// and unbounded it makes a fit with rare classes diverge.
func (o *objective) largestLeaf() float64 {
	if o.offsets == nil {
		return math.Inf(1)
	}
	return 2
}
