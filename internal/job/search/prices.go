package search

import "strconv"

// Prices says what each group costs to measure.
type Prices []Price

// A Price is what one group costs by itself.
type Price struct {
	// Own is the cost of the columns that no other group has.
	Own float64 `json:"own,omitempty"`
	// Shared lists the others. A selection pays for each once, at the highest price that its groups put on it.
	Shared []ColumnPrice `json:"shared,omitempty"`
}

// A ColumnPrice is the part of a group's cost that falls on one of its columns.
type ColumnPrice struct {
	Column int     `json:"column"`
	Cost   float64 `json:"cost"`
}

// slack allows for the rounding of a sum, so that three groups at 0.1 fit a budget of 0.3.
const slack = 1e-11

// Cost returns what some groups cost together, to the twelve digits that the rounding of the sum leaves alone.
func (p Prices) Cost(groups []int) float64 {
	text := strconv.FormatFloat(p.bill(groups).total, 'g', 12, 64)
	cost, _ := strconv.ParseFloat(text, 64) // it is a number
	return cost
}

// Affords reports whether a budget covers a cost. A budget of 0 is no bound.
func Affords(budget, cost float64) bool { return budget == 0 || cost <= budget*(1+slack) }

// A bill is what a selection costs, and what it has paid for each shared column.
type bill struct {
	total float64
	paid  map[int]float64
}

func (p Prices) bill(groups []int) bill {
	b := bill{paid: map[int]float64{}}
	for _, group := range groups {
		b.total += b.extra(p[group])
		for _, shared := range p[group].Shared {
			b.paid[shared.Column] = max(b.paid[shared.Column], shared.Cost)
		}
	}
	return b
}

// extra returns what one more group would add.
func (b bill) extra(price Price) float64 {
	extra := price.Own
	for _, shared := range price.Shared {
		extra += max(shared.Cost-b.paid[shared.Column], 0)
	}
	return extra
}
