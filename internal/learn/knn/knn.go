// Package knn predicts a row from the training rows nearest to it.
//
// A distance is the squared Euclidean one: the sum over the dense features in their order, plus that over the
// sparse features in theirs. Equal distances go to the earlier row. Every shortcut here only rules rows out by a
// safe bound, so each finds the very neighbours that those sums would.
package knn

import (
	"context"
	"slices"

	"github.com/tandem-fs/tandem/internal/learn/fast"
	"github.com/tandem-fs/tandem/learner"
)

// Learner is k-nearest neighbours, for classes or for numbers.
type Learner struct {
	// Neighbors is k. If there are fewer training rows, all of them vote.
	Neighbors int
	// Smoothing counts made-up neighbours of the mean weight, which follow the class shares, so that no class is
	// ever impossible. A target gets none: they would only pull every prediction to the mean.
	Smoothing float64
}

// Fit implements learner.Learner. The work lies in predicting, so the model too stops when ctx ends.
func (l Learner) Fit(ctx context.Context, p learner.Problem) (learner.Model, error) {
	isDense := denseFeatures(p.X)
	train := newBlock(p.X, isDense)
	if train.overflows() {
		return nil, fast.ErrNotFinite
	}
	outcomes := learner.Problem{
		Labels: slices.Clone(p.Labels), Classes: p.Classes,
		Targets: slices.Clone(p.Targets), Weights: slices.Clone(p.Weights),
	}
	return l.newModel(outcomes, isDense, train, ctx.Err), ctx.Err()
}

// A voter turns a row's neighbours into its prediction.
type voter struct {
	learner.Problem
	k int
	// madeUpVotes is what the made-up neighbours give each class, and madeUpWeight what they weigh.
	madeUpVotes  []float64
	madeUpWeight float64
}

func (l Learner) newVoter(p learner.Problem) *voter {
	total := 0.0
	for row := range p.Labels {
		total += p.Weight(row)
	}
	v := &voter{Problem: p, k: min(l.Neighbors, len(p.Labels)), madeUpVotes: p.Priors()}
	if p.Targets == nil {
		v.madeUpWeight = float64(l.Smoothing * (total / float64(len(p.Labels))))
	}
	for class := range v.madeUpVotes {
		v.madeUpVotes[class] *= v.madeUpWeight
	}
	return v
}

// vote writes the prediction for class c to dst[c·stride]. It may reorder the neighbours.
func (v *voter) vote(dst []float64, stride int, neighbors []int32) {
	if v.Classes == 2 && v.Weights == nil {
		v.voteOnTwo(dst, stride, neighbors)
		return
	}
	if v.Weights != nil || v.Targets != nil {
		slices.Sort(neighbors) // the sums must not depend on the order in which the rows were found
	}
	for class := range v.Classes {
		dst[class*stride] = 0
	}
	total := 0.0
	for _, row := range neighbors {
		vote := v.Weight(int(row))
		total += vote
		if v.Targets != nil {
			vote = float64(vote * v.Targets[row])
		}
		dst[int(v.Labels[row])*stride] += vote
	}
	total += v.madeUpWeight
	for class, madeUp := range v.madeUpVotes {
		dst[class*stride] = (dst[class*stride] + madeUp) / total
	}
}

// voteOnTwo is vote for two classes and no weights, where the labels add up to the second class's votes.
func (v *voter) voteOnTwo(dst []float64, stride int, neighbors []int32) {
	second := 0
	for _, row := range neighbors {
		second += int(v.Labels[row])
	}
	total := float64(len(neighbors)) + v.madeUpWeight
	dst[0] = (float64(len(neighbors)-second) + v.madeUpVotes[0]) / total
	dst[stride] = (float64(second) + v.madeUpVotes[1]) / total
}
