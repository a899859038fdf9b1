// Package metric scores predictions as whole points, of which more is better. Whole numbers add up alike
// in any order and on any processor. table.go lists the metrics; the other files compute them.
package metric

import (
	"cmp"
	"math"

	"github.com/tandem-fs/tandem/internal/numeric/vote"
)

// A Metric is a definition as one job applies it.
type Metric struct {
	*Definition
	// Positive is the class that is set against the rest, or nil for the mean over all classes.
	Positive *int
	// Unit is what UnitOf gives for the job's targets. Errors are scored in it, so that points are as fine for
	// grams as for tons.
	Unit float64
}

// IsLoss reports whether less of the metric is better.
func (m Metric) IsLoss() bool { return m.Ceiling != 0 }

// Better reports whether one value is better than another.
func (m Metric) Better(x, y float64) bool {
	if m.IsLoss() {
		return x < y
	}
	return x > y
}

// SumsRanks reports whether a row's points depend on its rank alone.
func (m Metric) SumsRanks() bool { return m.ByRank != nil }

// ReadsMargins reports whether margins are all that a sweep of α needs to know of a candidate.
func (m Metric) ReadsMargins() bool { return m.SumsRanks() || m.OfRecalls != nil }

// ReadsClasses reports whether a metric that does not sum ranks may read which class each row was given.
func (m Metric) ReadsClasses() bool { return m.Overall != nil && m.Target == Classes }

// RankPoints returns the points of a metric that sums ranks, as package vote takes them.
func (m Metric) RankPoints(classes int) vote.Points {
	points := make(vote.Points, classes)
	for ahead := range points {
		points[ahead] = m.ByRank(ahead + 1)
	}
	return points
}

// Of returns the metric of some predictions, as people read it. An error counts in full, though points stop at 0.
func (m Metric) Of(p *Predictions) float64 {
	value := m.Value(m.Points(p), len(p.Rows))
	if m.Target != Numbers {
		return value
	}
	if m.Overall != nil {
		return value + m.excess(m.Overall(p, m.Positive))
	}
	var excess float64
	for row := range p.Rows {
		excess += m.excess(m.ByRow(p, row))
	}
	return value + excess/float64(len(p.Rows))
}

// excess returns how far a value lies beyond the one that earns no points.
func (m Metric) excess(value float64) float64 {
	if m.IsLoss() {
		return max(value-float64(m.Ceiling*m.unit()), 0)
	}
	return min(value-m.Low, 0)
}

// Least returns a bound that Of never falls below.
func (m Metric) Least() float64 {
	if m.Target == Numbers && !m.IsLoss() {
		return -largestFigure
	}
	return m.Low
}

// Points scores some predictions. A figure of all rows together is rounded to 1/Unit, and every row earns it.
func (m Metric) Points(p *Predictions) int64 {
	if m.Overall != nil {
		return m.earned(m.Overall(p, m.Positive)) * int64(len(p.Rows))
	}
	if m.ByBatch != nil {
		return m.batchPoints(p)
	}
	var points int64
	for row := range p.Rows {
		points += m.rowPoints(p, row)
	}
	return points
}

func (m Metric) rowPoints(p *Predictions, row int) int64 {
	if m.ByRank != nil {
		return m.ByRank(int(p.Rows[row].Ahead) + 1)
	}
	return m.earned(m.ByRow(p, row))
}

// earned returns the points of a row that has some value. A value beyond the metric's range earns none.
func (m Metric) earned(value float64) int64 {
	if m.IsLoss() {
		return Whole(m.Ceiling - min(value/m.unit(), m.Ceiling))
	}
	return Whole(max(value, m.Low) - m.Low)
}

// Value turns the points of some rows into the metric as people read it.
func (m Metric) Value(points int64, rows int) float64 {
	if m.IsLoss() {
		return vote.Mean(Whole(m.Ceiling)*int64(rows)-points, rows) * m.unit()
	}
	return vote.Mean(Whole(m.Low)*int64(rows)+points, rows)
}

// Gain returns the points per row that an amount of the metric is worth.
func (m Metric) Gain(amount float64) int64 {
	return Whole(min(amount/m.unit(), cmp.Or(m.Ceiling, amount)))
}

func (m Metric) unit() float64 {
	if m.InTargetUnits && m.Unit != 0 {
		return m.Unit
	}
	return 1
}

// Whole turns an amount of a metric into points per row.
func Whole(value float64) int64 { return int64(math.Round(value * vote.Unit)) }

// Sweep returns the best points of two views' vote and the first α that reaches them. It overwrites scratch.
func (m Metric) Sweep(scratch *Predictions, truth Truth, a, b Posterior) (best int64, alpha int) {
	for t := 0; t <= vote.Steps; t++ {
		scratch.Reset()
		scratch.Add(truth, []Posterior{a, b}, t)
		if points := m.Points(scratch); t == 0 || points > best {
			best, alpha = points, t
		}
	}
	return best, alpha
}
