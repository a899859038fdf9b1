// Package metric defines every metric in plain loops, as whole points of which more is better.
// Package vote is the fast way to the same points for the two that it knows.
package metric

import (
	"math"
	"slices"

	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/internal/numeric/vote"
)

// The names of the metrics.
const (
	MRR              = vote.MRR
	Accuracy         = vote.Accuracy
	BalancedAccuracy = "balanced-accuracy"
	MacroF1          = "macro-f1"
	LogLoss          = "log-loss"
	ROCAUC           = "roc-auc"
)

// Names lists the metrics.
var Names = []string{MRR, Accuracy, BalancedAccuracy, MacroF1, LogLoss, ROCAUC}

const (
	// leastProbability keeps a row's log loss finite.
	leastProbability = 1e-15
	// lossCeiling is above any row's log loss. A row earns the difference.
	lossCeiling = 35
)

// A Metric is one of Names.
type Metric struct {
	Name string
	// Positive is the class that roc-auc ranks against the rest, or nil for the mean over all.
	Positive *int
}

// SumsRanks reports whether a row's points depend on its rank alone, so that package vote applies.
func (m Metric) SumsRanks() bool { return m.Name == MRR || m.Name == Accuracy }

// Value turns the points of some rows into the metric as people read it.
func (m Metric) Value(points int64, rows int) float64 {
	if m.Name == LogLoss {
		return vote.Mean(lossCeiling*vote.Unit*int64(rows)-points, rows)
	}
	return vote.Mean(points, rows)
}

// Better reports whether one value is better than another.
func (m Metric) Better(x, y float64) bool {
	if m.Name == LogLoss {
		return x < y
	}
	return x > y
}

// Of returns the value of a card.
func (m Metric) Of(c *Card) float64 { return m.Value(m.Points(c), len(c.Rows)) }

// Points scores a card. A figure of all rows together is rounded to 1/Unit, and every row earns it.
func (m Metric) Points(c *Card) int64 {
	switch m.Name {
	case BalancedAccuracy:
		return Whole(c.balancedAccuracy()) * int64(len(c.Rows))
	case MacroF1:
		return Whole(c.macroF1()) * int64(len(c.Rows))
	case ROCAUC:
		return Whole(c.rocAUC(m.Positive)) * int64(len(c.Rows))
	}
	var points int64
	for r, row := range c.Rows {
		switch {
		case m.Name == LogLoss:
			points += Whole(lossCeiling + numeric.Log(max(c.Probabilities[r*c.Classes+int(row.Label)], leastProbability)))
		case m.Name == MRR || row.Ahead == 0:
			points += vote.Unit / int64(row.Ahead+1)
		}
	}
	return points
}

// Whole turns an amount of a metric into points per row.
func Whole(value float64) int64 { return int64(math.Round(value * vote.Unit)) }

// Sweep returns the best points of two ballots' vote and the first α that reaches them. It overwrites scratch.
func (m Metric) Sweep(scratch *Card, labels []int32, a, b Ballot) (best int64, alpha int) {
	for t := 0; t <= vote.Steps; t++ {
		scratch.Reset()
		scratch.Add(labels, []Ballot{a, b}, t)
		if points := m.Points(scratch); points > best {
			best, alpha = points, t
		}
	}
	return best, alpha
}

// A tally counts a class's rows, its predictions, and the rows that are both.
type tally struct{ rows, predicted, right float64 }

func (c *Card) tallies() []tally {
	tallies := make([]tally, c.Classes)
	for _, row := range c.Rows {
		tallies[row.Label].rows++
		tallies[row.Predicted].predicted++
		if row.Predicted == row.Label {
			tallies[row.Label].right++
		}
	}
	return tallies
}

// meanOver averages a figure over the classes for which it is defined.
func meanOver(classes int, figure func(class int) float64, otherwise float64) float64 {
	var sum, defined float64
	for class := range classes {
		if x := figure(class); !math.IsNaN(x) {
			sum, defined = sum+x, defined+1
		}
	}
	if defined == 0 {
		return otherwise
	}
	return sum / defined
}

func (c *Card) balancedAccuracy() float64 {
	t := c.tallies()
	return meanOver(c.Classes, func(k int) float64 { return t[k].right / t[k].rows }, 0)
}

func (c *Card) macroF1() float64 {
	t := c.tallies()
	return meanOver(c.Classes, func(k int) float64 { return 2 * t[k].right / (t[k].rows + t[k].predicted) }, 0)
}

func (c *Card) rocAUC(positive *int) float64 {
	if positive == nil && c.Classes == 2 {
		positive = new(1) // the other class would give the same area
	}
	if positive != nil {
		return meanOver(1, func(int) float64 { return c.areaOf(*positive) }, 0.5)
	}
	return meanOver(c.Classes, c.areaOf, 0.5)
}

// areaOf returns how often a row of the class has a higher probability of it than another row has. A tie is half.
func (c *Card) areaOf(class int) float64 {
	var inside, outside []float64
	for r, row := range c.Rows {
		if p := c.Probabilities[r*c.Classes+class]; int(row.Label) == class {
			inside = append(inside, p)
		} else {
			outside = append(outside, p)
		}
	}
	slices.Sort(inside)
	slices.Sort(outside)
	halves, below, notAbove := 0, 0, 0
	for _, p := range inside {
		for below < len(outside) && outside[below] < p {
			below++
		}
		for notAbove < len(outside) && outside[notAbove] <= p {
			notAbove++
		}
		halves += below + notAbove
	}
	return float64(halves) / (2 * float64(len(inside)) * float64(len(outside)))
}
