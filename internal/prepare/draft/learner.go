package draft

import (
	"math"
	"slices"

	"github.com/tandem-fs/tandem/internal/data/table"
)

// columnCounts says what the columns hold.
type columnCounts struct {
	numbers, texts, bags int
	// flags are the numbers that are only 0 or 1, and rare those that are 0 in nine rows of ten.
	flags, rare int
	negative    bool
}

func countColumns(columns []*table.Column) (m columnCounts) {
	for _, c := range columns {
		values := c.Numbers
		if c.Sparse != nil {
			values = c.Sparse.Values
		}
		isNegative := func(x float64) bool { return x < 0 }
		m.negative = m.negative || slices.ContainsFunc(values, isNegative) || slices.ContainsFunc(c.Values, isNegative)
		switch c.Kind {
		case table.Text:
			m.texts++
		case table.Bag:
			m.bags++
		case table.Number:
			m.addNumbers(values, c.Rows())
		}
	}
	return m
}

func (m *columnCounts) addNumbers(values []float64, rows int) {
	var ones, others int
	for _, x := range values {
		if x == 1 {
			ones++
		} else if x != 0 && !math.IsNaN(x) {
			others++
		}
	}
	m.numbers++
	if others == 0 {
		m.flags++
	} else if 10*(ones+others) <= rows {
		m.rare++
	}
}

// learner picks the default where a step is quick with it, and otherwise the Bayes learner that fits the values.
func (d *Draft) learner(m columnCounts) (name, why string) {
	const quickStep = 2e6 // rows × classes × candidates
	hasWords := m.bags > 0 || slices.ContainsFunc(d.features, func(f feature) bool { return f.Text != "" })
	measures := m.numbers - m.flags - m.rare
	switch {
	case d.Regression:
		return "ridge", "linear regression is quick on any table; boosted-trees and knn also find what is not linear"
	case hasWords && measures > 0:
		return "arow", "it takes counts of words and measurements alike, where multinomial-nb would miss the latter"
	case hasWords && !m.negative:
		return "multinomial-nb", "it suits counts of words, and its candidates need no training; " +
			"arow is often more accurate"
	case hasWords:
		return "arow", "it suits counts of words, and unlike multinomial-nb it takes negative numbers"
	case float64(d.rows)*float64(len(d.classes))*float64(d.groups()) <= quickStep:
		return "l2r-lr-dual", "logistic regression suits most tables, and is quick on one of this size"
	case !m.negative && measures == 0:
		return "bernoulli-nb", "the columns mark what is present, and its candidates need no training; " +
			"l2r-lr-dual is slower and often more accurate"
	case m.texts == 0 && d.features == nil && 2*measures > m.numbers:
		return "gaussian-nb", "the columns are measurements, and it is quick on a table of this size; " +
			"l2r-lr-dual is slower and often more accurate"
	}
	return "arow", "it takes numbers and categories alike, and trains in three passes over a table of this size"
}

// groups is about how many the search chooses from.
func (d *Draft) groups() int { return len(d.plain) + featureWeight*len(d.features) }
