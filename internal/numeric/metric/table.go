package metric

import (
	"math"
	"slices"

	"github.com/tandem-fs/tandem/internal/numeric/vote"
)

// The names of the metrics that other code asks for by name.
const (
	MRR              = "mrr"
	Accuracy         = "accuracy"
	BalancedAccuracy = "balanced-accuracy"
	MacroF1          = "macro-f1"
	LogLoss          = "log-loss"
	ROCAUC           = "roc-auc"
	RMSE             = "rmse"
	MAE              = "mae"
	R2               = "r2"
)

// definitions is the one list of metrics. Plans, searches, results, intervals and reports all read it,
// and results list their figures in this order.
var definitions = []*Definition{
	{
		Name: MRR, Title: "MRR", Target: Classes, High: 1, Counts: true,
		ByRank: func(rank int) int64 { return vote.Unit / int64(rank) },
	},
	{
		Name: Accuracy, Title: "accuracy", Target: Classes, High: 1, Counts: true,
		ByRank: firstRankOnly,
	},
	{
		Name: BalancedAccuracy, Title: "balanced accuracy", Target: Classes, High: 1, Counts: true,
		Overall: ofCounts(balancedAccuracy), LeaveOut: ofCountsWithout(balancedAccuracy), OfRecalls: balancedAccuracy,
	},
	{
		Name: MacroF1, Title: "macro F1", Target: Classes, High: 1, Counts: true,
		Overall: ofCounts(macroF1), LeaveOut: ofCountsWithout(macroF1), Sweeper: sweepCounts(macroF1),
	},
	{
		Name: LogLoss, Title: "log loss", Target: Classes, High: math.Inf(1),
		Ceiling: logLossCeiling, ByRow: logLoss, ByBatch: logLosses, Sweeper: sweepLogLoss,
	},
	{
		Name: ROCAUC, Title: "ROC AUC", Target: Classes, High: 1,
		Overall: rocAUC, LeaveOut: rocAUCWithout, Sweeper: sweepArea,
	},
	{
		Name: "brier", Title: "Brier score", Target: Classes, High: 2,
		Ceiling: 3, ByRow: brier, Sweeper: sweepBrier,
	},
	{
		Name: "f1", Title: "F1", Target: Classes, High: 1, Counts: true,
		Overall: ofCounts(positiveF1), LeaveOut: ofCountsWithout(positiveF1), Sweeper: sweepCounts(positiveF1),
	},
	{
		Name: "mcc", Title: "Matthews correlation", Target: Classes, Low: -1, High: 1, Counts: true,
		Overall: ofCounts(matthews), LeaveOut: ofCountsWithout(matthews),
		Sweeper: sweepCountsUnder(matthews, matthewsBound),
	},
	{
		Name: "average-precision", Title: "average precision", Target: Classes, High: 1,
		Overall: averagePrecision, LeaveOut: averagePrecisionWithout, Sweeper: sweepPrecision,
	},
	{
		Name: RMSE, Title: "RMSE", Target: Numbers, High: math.Inf(1), InTargetUnits: true,
		Ceiling: errorCeiling, Overall: ofSquares(rmse), LeaveOut: ofSquaresWithout(rmse), OfSquares: rmse,
		Sweeper: sweepSquares,
	},
	{
		Name: MAE, Title: "MAE", Target: Numbers, High: math.Inf(1), InTargetUnits: true,
		Ceiling: errorCeiling, ByRow: absoluteError, ByBatch: absoluteErrors, Sweeper: sweepAbsoluteErrors,
	},
	{
		Name: R2, Title: "R²", Target: Numbers, Low: -errorCeiling, High: 1,
		Overall: ofSquares(r2), LeaveOut: ofSquaresWithout(r2), OfSquares: r2, Sweeper: sweepSquares,
	},
}

// A Target is the kind of value that a model predicts.
type Target string

// The kinds of target.
const (
	Classes Target = "classes"
	Numbers Target = "numbers"
)

// A Definition says all that there is to know of a metric.
type Definition struct {
	// Name is the word in plans and results, and Title the one in reports.
	Name, Title string
	Target      Target
	// Low and High bound its values, and so its intervals. Low is finite, since points are counted from it:
	// a search starts at 0 points, and takes a step only for more. A figure of Numbers may lie beyond Low or Ceiling.
	Low, High float64
	// Ceiling makes the metric a loss, of which less is better. It lies above every value, and a row
	// earns the difference. The points of 100 million rows must fit 63 bits, which they do below 390.
	Ceiling float64
	// InTargetUnits says that its values are amounts of the target. Ceiling is then counted in Metric.Unit.
	InTargetUnits bool
	// Counts says that it changes only when the order of a row's classes does, and so is often flat.
	Counts bool

	// Exactly one of these three computes it.
	//
	// ByRank gives a row's points from the rank of its true class, counted from 1. They must never rise with the rank.
	// Package vote then sweeps α in one pass.
	ByRank func(rank int) int64
	// ByRow gives one row's value. The metric is their mean.
	ByRow func(p *Predictions, row int) float64
	// Overall gives the value of all rows together. Positive is Metric.Positive.
	Overall func(p *Predictions, positive *int) float64

	// ByBatch gives ByRow of a loss for as many rows as dst holds, from one on. It is an optional shortcut.
	ByBatch func(dst []float64, p *Predictions, from int)
	// LeaveOut gives Overall without each block of rows in turn, for the intervals. It is an optional
	// shortcut, which must agree with scoring the other rows again.
	LeaveOut func(p *Predictions, positive *int, blocks Blocks) []float64
	// OfSquares is set if Overall needs no more than the sum of squared errors, which some learners
	// know without predicting a row.
	OfSquares func(Squares) float64
	// OfRecalls is set if Overall needs only each class's rows and how many are right, and never falls when more are.
	// Package vote then sweeps α as it does for ByRank.
	OfRecalls countsFigure
	// Sweeper makes Metric.NewSweeper. It is an optional shortcut, without which every α of every pair is scored.
	Sweeper func(m Metric, truth Truth, classes int) Sweeper
}

// Names lists every metric.
func Names() []string {
	names := make([]string, len(definitions))
	for i, d := range definitions {
		names[i] = d.Name
	}
	return names
}

// For lists the metrics of one kind of target.
func For(target Target) []Metric {
	var metrics []Metric
	for _, d := range definitions {
		if d.Target == target {
			metrics = append(metrics, Metric{Definition: d})
		}
	}
	return metrics
}

// Exists reports whether a metric has this name.
func Exists(name string) bool { return slices.Contains(Names(), name) }

// Named returns a metric, and panics if there is none: a name from outside is checked where it is read.
func Named(name string) Metric {
	for _, d := range definitions {
		if d.Name == name {
			return Metric{Definition: d}
		}
	}
	panic("metric: there is none named " + name)
}
