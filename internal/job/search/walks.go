package search

import "slices"

// A walker is a search that may go on past its best selection.
type walker interface {
	// walks returns where each of its walks stands, with every step that it has taken.
	walks() []Outcome
}

func (f Floating) walks() []Outcome { return []Outcome{f.Walk.here()} }

func (p Priced) walks() []Outcome { return p.Path.walks() }

func (m Multi) walks() []Outcome { return m.Path.walks() }

func (b Budgeted) walks() []Outcome {
	return slices.Concat(b.ByGain.Search.(walker).walks(), b.ByGainPerCost.Search.(walker).walks())
}
