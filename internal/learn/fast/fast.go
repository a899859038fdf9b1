// Package fast is what a learner may offer beyond Fit, so that the candidates of a step share their work.
// Package eval looks for these interfaces and knows no learner by name. Package fasttest checks them.
//
// A step's candidates differ from its base by one group, so a fast learner works in three stages:
//
//	Column  once per frame and column    what the column brings to any model
//	Base    once per side of an ask      what all the candidates have in common
//	Score   once per candidate           the base with some terms added or removed
//
// Terms and bases are cached and read by many threads at once, so they never change. They may be evicted
// and made again, so a term is known by its column and not by its address.
package fast

import (
	"context"
	"errors"

	"github.com/tandem-fs/tandem/learner"
)

// ErrNotFinite is returned when a learner's arithmetic has overflowed.
var ErrNotFinite = errors.New("a prediction is not a finite number: rescale the very large values in these columns")

// A Learner predicts by sets of columns without fitting each from nothing.
type Learner interface {
	learner.Learner
	// Column returns a column's term. It must not keep the column's matrices.
	Column(frame Frame, column Column) Term
	// Base prepares for sets of columns close to that of the terms, which are in column order and may be none.
	Base(ctx context.Context, frame Frame, terms []Term) (Base, error)
}

// A Frame is the rows that train a model and the rows that it predicts.
type Frame struct {
	// Train has the training rows' labels and weights, and no matrix. It has at least one row.
	Train learner.Problem
	// Scored counts the rows to predict.
	Scored int
	// LeaveOneOut says that the scored rows are the training rows, and that each is to be predicted by
	// a model of all the others. Only a learner whose registry entry allows it is given such a frame.
	LeaveOneOut bool
}

// A Column is one of the table's columns in one frame. It is encoded only on request, so a learner
// pays for no form of it but the one that it reads.
type Column interface {
	// Index is the column's place in column order.
	Index() int
	// Sparse returns the features of the training rows and of the scored rows.
	Sparse() (train, scored *learner.Matrix)
	// IsDense reports whether the column is one number, held for every row. Other columns are mostly zeros.
	IsDense() bool
	// Dense writes that feature's values in the training rows and in the scored rows, as Sparse has them.
	Dense(train, scored []float64)
}

// A Term is what one column brings to any model of one frame. Only the learner that made it looks inside.
type Term interface {
	// Column returns the Index of its column.
	Column() int
	// Bytes returns its size in memory.
	Bytes() int64
}

// A Base is the work that a side's candidates share. All tasks of an ask use one, so it may be costly to make.
type Base interface {
	// NewScorer returns a scorer with working memory of its own. Every task calls it, so it should be cheap.
	NewScorer() Scorer
	// Bytes returns the base's size in memory, without its terms.
	Bytes() int64
}

// A Scorer predicts by sets of columns close to a base. It serves one thread.
type Scorer interface {
	// Score predicts the scored rows by the base's columns, with those of add and without those of remove.
	// Both lists are in column order. The predictions lie in planes (all rows of class 0, then all rows of
	// class 1, and so on) and are good until the next call.
	//
	// They must be the very bits that Fit's model of those columns gives, or the priors if the columns have no
	// features. The tie rules, and the proof that floating ends, need a set of columns to have one score
	// however it was reached.
	Score(add, remove []Term) (planes []float64, err error)
}

// An Additive learner's terms add up, so that a model of any number of columns takes the memory of a few.
type Additive interface {
	Learner
	// Merge returns one term that stands, bit for bit, for the first terms of a set of columns.
	Merge(terms []Term) Term
}

// A LeavesOneOut learner can predict each row of a problem by all the others, at about the cost of one fit.
type LeavesOneOut interface {
	learner.Learner
	// LeaveOneOut returns those predictions, row after row. The problem may have no feature.
	LeaveOneOut(ctx context.Context, problem learner.Problem) ([]float64, error)
}

// A Screened learner has a stand-in that ranks a step's candidates, so that only the best few get a full fit.
type Screened interface {
	learner.Learner
	// StandIn returns a learner whose Score need not give the bits of any Fit. It may depend on the base and the
	// move, as a warm start does, and on nothing else: not on the candidates that were scored before.
	StandIn() Learner
}

// An Explained learner can tell how much its model of a problem relies on each feature.
type Explained interface {
	learner.Learner
	// Importances returns a number for each feature, which is larger the more that matters. They add up over a group.
	Importances(ctx context.Context, problem learner.Problem) ([]float64, error)
}
