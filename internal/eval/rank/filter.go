package rank

import (
	"cmp"
	"math"
	"slices"

	"github.com/tandem-fs/tandem/internal/numeric/dense"
)

// FScores returns each group's F statistic: of a one-way analysis of variance for classes, and of a straight line
// for a target. A group of several features has the largest of theirs, and a constant one 0.
func (t *Table) FScores() []float64 {
	explained, parameters := t.explainedVariances()
	left := len(t.weights) - parameters - 1
	if parameters == 0 || left <= 0 {
		return make([]float64, len(t.groups))
	}
	scores := t.byGroup(explained)
	for group, share := range scores {
		scores[group] = share / float64(parameters) / (max(1-share, 0) / float64(left))
	}
	return scores
}

// explainedVariances returns each feature's R² with the classes or the target, and the degrees of freedom of that.
func (t *Table) explainedVariances() (shares []float64, parameters int) {
	if t.problem.Targets != nil {
		shares = t.correlations(&feature{values: t.standardTargets()})
		dense.Multiply(shares, shares, shares)
		return shares, 1
	}
	shares = make([]float64, len(t.features))
	priors := t.problem.Priors()
	sums := make([]float64, len(priors))
	for i, f := range t.features {
		clear(sums)
		for entry, value := range f.values {
			row := entry
			if f.rows != nil {
				row = int(f.rows[entry])
			}
			sums[t.problem.Labels[row]] += float64(t.weights[row] * value)
		}
		for class, prior := range priors {
			if prior > 0 {
				offset := sums[class]/prior - f.mean
				shares[i] += float64(prior * offset * offset)
			}
		}
	}
	return shares, len(t.presentClasses()) - 1
}

func (t *Table) presentClasses() []int32 {
	return slices.Compact(slices.Sorted(slices.Values(t.problem.Labels)))
}

// correlations returns the size of each feature's correlation with a standardised one.
func (t *Table) correlations(with *feature) []float64 {
	weighted := slices.Repeat([]float64{-with.mean}, len(t.weights))
	with.addTo(weighted, 1)
	dense.Multiply(weighted, weighted, t.weights)
	sizes := make([]float64, len(t.features))
	for i := range sizes {
		sizes[i] = math.Abs(t.features[i].dot(weighted)) // one of the two is centred, which is enough
	}
	return sizes
}

// mostCompared is how many of a group's features Likeness goes by.
const mostCompared = 8

// Likeness returns, for every group, the size of the largest correlation between one of its features and one of
// a given group's. Of a given group with many features, only the commonest count.
func (t *Table) Likeness(group int) []float64 {
	own := slices.SortedStableFunc(slices.Values(t.groups[group]), func(a, b int) int {
		return cmp.Compare(len(t.features[b].values), len(t.features[a].values))
	})
	largest := make([]float64, len(t.features))
	for _, i := range own[:min(len(own), mostCompared)] {
		for other, size := range t.correlations(&t.features[i]) {
			largest[other] = max(largest[other], size)
		}
	}
	return t.byGroup(largest)
}
