// Package outrank counts, for each of some rows, the rivals that surely outrank it in two views' vote
// throughout a span of α. Those counts bound ROC AUC and average precision without sorting any vote.
//
// A rival outranks a row at some α only if it does in one view alone. So it is among the first of that view's
// rivals in descending order, and the work follows the pairs that each view gets wrong, which for a good view are
// few. Such a pair changes places at most once as α grows. Its lead is the number of steps, from that view's end
// of the scale, for which the rival stays ahead. Every rounding shortens a lead, so no count is too high.
package outrank

import (
	"slices"

	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/internal/numeric/vote"
)

const (
	// Batch is how many spans are counted at once.
	Batch = 8
	// Lanes is how many rows are, and quad how many rivals: their leads fill a vector register.
	Lanes = 8
	quad  = 4
)

// Counts has a count for each span of a batch, and each of Lanes rows.
type Counts [Batch][Lanes]int32

// A tile holds the leads of a quad of rivals over Lanes rows.
type tile [Lanes][quad]int8

// leadsNeeded has, for each span, the lead that a rival must exceed to be ahead throughout, in every place of a tile.
type leadsNeeded [Batch]tile

// A Counter counts for one pair of candidates at a time. It serves one thread.
type Counter struct {
	needs [2]leadsNeeded
	// kept has up to mostKept tiles that earlier batches found, of which this batch has passed so many.
	kept     []tile
	mostKept int
	passed   int

	spare   []tile
	others  []float32
	tallies []int32
}

// NewCounter returns a counter that keeps up to 16 MiB of leads, and finds any others again for each batch.
func NewCounter() *Counter { return &Counter{mostKept: 1 << 19} }

// Reset starts on another pair of candidates.
func (c *Counter) Reset() { c.kept = c.kept[:0] }

// Start begins a batch of spans, none of which reaches an end of the scale. Every batch of a pair must count
// the same rankings in the same order, but may stop early.
func (c *Counter) Start(spans []vote.Span) {
	c.passed = 0
	for i, span := range spans {
		c.needs[0][i] = justBelow[vote.Steps-span.First]
		c.needs[1][i] = justBelow[span.Last]
	}
}

// justBelow[n] holds n−1 in every place.
var justBelow = func() (table [vote.Steps]tile) {
	for n := range table {
		for lane := range Lanes {
			table[n][lane] = [quad]int8{int8(n - 1), int8(n - 1), int8(n - 1), int8(n - 1)}
		}
	}
	return table
}()

// Count counts the rivals that one view has ahead. Those that both have are counted for the first.
// The counts of each row are at its Place in that view's ranking. It overwrites dst, which it returns.
func (c *Counter) Count(dst []Counts, views [2]*Ranking, view int) []Counts {
	dst = numeric.Zeros(dst, len(views[view].quads))
	c.eachGroup(views, view, func(group int, leads []tile) { countLeads(&dst[group], leads, &c.needs[view]) })
	return dst
}

// Total is Count summed over the rows.
func (c *Counter) Total(views [2]*Ranking, view int) (totals [Batch]int64) {
	var counts Counts
	if end := c.passed + views[view].tiles; end <= len(c.kept) {
		countLeads(&counts, c.kept[c.passed:end], &c.needs[view])
		c.passed = end
	} else {
		c.eachGroup(views, view, func(_ int, leads []tile) { countLeads(&counts, leads, &c.needs[view]) })
	}
	for span, lanes := range counts {
		for _, count := range lanes {
			totals[span] += int64(count)
		}
	}
	return totals
}

// eachGroup passes on the leads over each group of Lanes rows that has any.
func (c *Counter) eachGroup(views [2]*Ranking, view int, use func(group int, leads []tile)) {
	own, other := views[view], views[1-view]
	gathered := false
	for group, quads := range own.quads {
		if quads == 0 {
			continue
		}
		leads, known := c.next(int(quads))
		if !known {
			if !gathered {
				c.others = numeric.Resize(c.others, len(own.rivals.order))
				gather(c.others, other.rivals.values, own.rivals.order)
				gathered = true
			}
			var rows [2][Lanes]float32
			copy(rows[0][:], own.rows.sorted[group*Lanes:])
			gather(rows[1][:], other.rows.values, own.rows.order[group*Lanes:])
			findLeads(leads, &rows, own.rivals.sorted, c.others, view == 0)
		}
		use(group, leads)
	}
}

// next returns the batch's next tiles, and whether an earlier batch has filled them.
func (c *Counter) next(tiles int) (leads []tile, known bool) {
	from := c.passed
	c.passed += tiles
	switch {
	case c.passed <= len(c.kept):
		return c.kept[from:c.passed], true
	case c.passed <= c.mostKept:
		c.kept = slices.Grow(c.kept, tiles)[:c.passed]
		return c.kept[from:], false
	}
	c.spare = numeric.Resize(c.spare, tiles)
	return c.spare, false
}

func gather(dst, values []float32, order []int32) {
	for i, index := range order[:len(dst)] {
		dst[i] = values[index]
	}
}
