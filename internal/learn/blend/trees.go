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

	// Deep trees are tried from deepRows on, since fewer fill hardly more leaves than shallow trees have.
	deepRows, deepDepth = 500, 12
	// Columns that matter only together show nothing at first, so deep trees get at least deepRounds.
	deepRounds = 100
	// Deep trees must take this share off the loss of the fold that they are tried on.
	deepGain = 0.05
	// They are not tried where shallow trees have over farBehind times the loss of another member.
	farBehind = 1.02
)

// shallowTrees gives more rows deeper trees and finer bins.
func shallowTrees(rows int) trees.Learner {
	l := trees.Learner{Trees: checkRounds, Depth: 4, Rate: 0.1, Bins: 64}
	for _, from := range []int{1000, 4000, 30_000, 200_000} {
		if rows >= from {
			l.Depth++
			l.Bins = min(l.Bins*3/2, 255)
		}
	}
	return l
}

// tuneTrees chooses the depth and the number of rounds. rival is the least loss of the other members.
// The member is the mean of the folds' models, which costs no further fit and varies less than one model would.
func tuneTrees(ctx context.Context, p learner.Problem, v *validation, rival float64) (*candidate, error) {
	b := boosting{problem: p, validation: v, learner: shallowTrees(len(p.Labels))}
	folds := treeFolds(p, v)
	shallow, err := b.run(ctx, folds, nil)
	if err != nil || len(p.Labels) < deepRows || v.loss(shallow.heldOut) > farBehind*rival {
		return shallow, err
	}
	b.learner.Depth = deepDepth
	b.leastRounds = deepRounds
	deep, err := b.run(ctx, folds[:1], shallow.heldOut)
	if err != nil {
		return nil, err
	}
	if v.loss(deep.heldOut) > (1-deepGain/float64(len(folds)))*v.loss(shallow.heldOut) {
		return shallow, nil
	}
	if len(folds) > 1 {
		deep, err = b.run(ctx, folds, nil)
	}
	if err != nil || v.loss(deep.heldOut) < v.loss(shallow.heldOut) {
		return deep, err
	}
	return shallow, nil
}

// A boosting is trees of one depth, whose rounds are yet to be chosen.
type boosting struct {
	problem     learner.Problem
	validation  *validation
	learner     trees.Learner
	leastRounds int
}

// run boosts a model for each fold until the loss stops falling. If the folds hold only part of the sample,
// others has the predictions for the rest of it.
func (b boosting) run(ctx context.Context, folds [][]int32, others []float64) (*candidate, error) {
	models, err := b.learner.NewFolds(ctx, b.problem, folds)
	if err != nil {
		return nil, err
	}
	v, classes := b.validation, b.problem.Classes
	all := make([]float64, len(b.problem.Labels)*classes)
	scatterRows(all, others, v.rows, classes)
	var best []float64
	bestLoss, bestRounds := math.Inf(1), 0
	for rounds := checkRounds; rounds <= min(max(bestRounds+patience, b.leastRounds), maxRounds); rounds += checkRounds {
		if err := models.Boost(ctx); err != nil {
			return nil, err
		}
		if err := models.HeldOut(all); err != nil {
			return nil, err
		}
		heldOut := make([]float64, 0, len(v.rows)*classes)
		for _, row := range v.rows {
			heldOut = append(heldOut, all[int(row)*classes:][:classes]...)
		}
		if loss := v.loss(heldOut); loss < (1-leastGain)*bestLoss {
			best, bestLoss, bestRounds = heldOut, loss, rounds
		}
	}
	return &candidate{best, func() (learner.Model, error) { return models.Mean(bestRounds), nil }}, nil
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
