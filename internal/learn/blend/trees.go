package blend

import (
	"context"
	"math"
	"slices"

	"github.com/tandem-fs/tandem/internal/learn/trees"
	"github.com/tandem-fs/tandem/learner"
)

const (
	// The held-out rows are scored every checkRounds, and boosting stops after patience rounds without gain.
	checkRounds, patience, maxRounds = 10, 20, 400
	// A gain is a fall of the loss by at least this share.
	leastGain = 1e-3
)

// treesFor gives more rows deeper trees and finer bins.
func treesFor(rows int) trees.Learner {
	l := trees.Learner{Trees: checkRounds, Depth: 4, Rate: 0.1, Bins: 64}
	for _, from := range []int{1000, 4000, 30_000, 200_000} {
		if rows >= from {
			l.Depth++
			l.Bins = 255
		}
	}
	return l
}

// tuneTrees chooses the number of rounds. The member is the mean of the folds' models, which costs no further fit
// and varies less than one model of all rows would.
func tuneTrees(ctx context.Context, p learner.Problem, v *validation) (*candidate, error) {
	folds, err := treesFor(len(p.Labels)).NewFolds(ctx, p, treeFolds(p, v))
	if err != nil {
		return nil, err
	}
	var best []float64
	bestLoss, bestRounds := math.Inf(1), 0
	all := make([]float64, len(p.Labels)*p.Classes)
	for rounds := checkRounds; rounds <= min(bestRounds+patience, maxRounds); rounds += checkRounds {
		if err := folds.Boost(ctx); err != nil {
			return nil, err
		}
		if err := folds.HeldOut(all); err != nil {
			return nil, err
		}
		heldOut := make([]float64, 0, len(v.rows)*p.Classes)
		for _, row := range v.rows {
			heldOut = append(heldOut, all[int(row)*p.Classes:][:p.Classes]...)
		}
		if loss := v.loss(heldOut); loss < (1-leastGain)*bestLoss {
			best, bestLoss, bestRounds = heldOut, loss, rounds
		}
	}
	return &candidate{best, func() (learner.Model, error) { return folds.Mean(bestRounds), nil }}, nil
}

// treeFolds lists the problem's rows that each model of trees holds out. Trees gain from every row, so they train
// on those outside the sample too. Where these are many, fewer models can hold out the whole sample.
func treeFolds(p learner.Problem, v *validation) [][]int32 {
	held := v.wholeUnits(p)
	heldRows := len(slices.Concat(held...))
	merged := make([][]int32, (len(held)*heldRows+len(p.Labels)-1)/len(p.Labels))
	for fold, rows := range held {
		merged[fold%len(merged)] = append(merged[fold%len(merged)], rows...)
	}
	for _, rows := range merged {
		slices.Sort(rows)
	}
	return merged
}
