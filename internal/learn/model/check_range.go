package model

import (
	"fmt"
	"math"
)

// A fence lies some way outside the range of a column's training rows. It says how many new rows must pass it
// before they are taken for a fault: the nearer it is, the more, since honest rows drift and come in batches.
type fence struct {
	// above and below are the factors by which it exceeds the largest size and falls short of the smallest.
	// Counters and dates grow, so there is more room above.
	above, below float64
	leastShare   float64
	leastRows    int
	// countsZeros is false where few rows suffice, since an instrument may give 0 a few times in a row.
	countsZeros bool
}

var fences = []fence{
	{above: 1.4, below: 1.25, leastShare: 0.2, leastRows: 11, countsZeros: true},
	{above: 1.4, below: 1.25, leastShare: 0.2, leastRows: 6},
	{above: 3, below: 3, leastShare: 0.1, leastRows: 3},
}

// checkRange refuses numbers of which far more lie well outside the training rows' range than chance explains.
func (c Column) checkRange(numbers []float64, found *Profile, rows NewRows) error {
	p := c.Profile
	if p == nil || c.trainedSizes() == 0 {
		return nil
	}
	outside := p.rowsOutOfRange(numbers, found.Rows-found.Missing)
	if outside == nil {
		return nil
	}
	was := fmt.Sprintf("%.6g to %.6g", p.leastSize(), p.Sizes.Max)
	if p.Negative {
		was = "sizes of " + was
	}
	return fmt.Errorf("%d of %d numbers, such as %.6g in %s, lie far outside the range of the training rows, %s: "+
		"see that it is the same column, in the same unit%s", len(outside), found.Rows-found.Missing,
		numbers[outside[0]], rows.Place(outside[0]), was, c.decimalAdvice(numbers))
}

// rowsOutOfRange returns the rows that pass a fence, if they are too many of those with a number.
func (p *Profile) rowsOutOfRange(numbers []float64, present int) []int {
	for _, f := range fences {
		outside := rowsWhere(numbers, func(x float64) bool { return p.passes(f, x) })
		k := len(outside)
		// There are k+1 ways to deal k rows to the two ends.
		chance := float64(k+1) * chanceOfExtremes(k, present, p.Rows-p.Missing)
		if k >= f.leastRows && share(k, present) >= f.leastShare && chance < improbable {
			return outside
		}
	}
	if outside := rowsWhere(numbers, p.isRemote); 2*len(outside) > present {
		return outside
	}
	return nil
}

func rowsWhere(numbers []float64, holds func(float64) bool) (rows []int) {
	for row, x := range numbers {
		if holds(x) {
			rows = append(rows, row)
		}
	}
	return rows
}

func (p *Profile) leastSize() float64 {
	if p.Zeros > 0 {
		return 0
	}
	return p.Sizes.Min
}

// passes reports whether a number lies beyond a fence. NaN does not.
func (p *Profile) passes(f fence, x float64) bool {
	if x == 0 && !f.countsZeros {
		return false
	}
	least := p.leastSize()
	if p.Negative {
		x = math.Abs(x)
	}
	// Near 0 a large factor is a short way, and past 0 it says nothing. So the distance counts too.
	distance := (p.Sizes.Median - least) / 10
	if x <= 0 {
		distance *= 3
	}
	return x > f.above*p.Sizes.Max || x < min(least/f.below, least-distance)
}

// isRemote reports whether a number is so far out that it is no chance even in a file of one row: it is ten times
// beyond the range, or more where the training rows had a long tail on that side.
func (p *Profile) isRemote(x float64) bool {
	const leastFactor, enoughRows = 10, 30
	if p.Rows-p.Missing < enoughRows || p.Zeros > 0 || x == 0 {
		return false
	}
	size, s := math.Abs(x), p.Sizes
	upperTail, lowerTail := s.Max/s.Median, s.Median/s.Min
	return size > s.Max*max(leastFactor, upperTail*upperTail) || size < s.Min/max(leastFactor, lowerTail*lowerTail)
}

// decimalAdvice offers --decimal if the numbers that left the range may be such as 1,234, read with the wrong mark.
// Those are a thousand times too large or too small, and have three digits after the mark.
func (c Column) decimalAdvice(numbers []float64) string {
	was := c.sizes()
	isWhole := func(x float64) bool { return math.Abs(x-math.Round(x)) < 1e-6 }
	tooLarge := rowsWhere(numbers, func(x float64) bool {
		size := math.Abs(x)
		return size > was.Max && size >= 1000 && isWhole(size) && was.Min <= size/1000 && size/1000 <= min(was.Max, 1000)
	})
	tooSmall := rowsWhere(numbers, func(x float64) bool {
		size := math.Abs(x)
		return size < was.Min && size >= 1 && isWhole(size*1000) && was.Min <= size*1000 && size*1000 <= was.Max
	})
	if 2*(len(tooLarge)+len(tooSmall)) <= countBeyond(numbers, was.Min, was.Max) {
		return ""
	}
	return ", or set --decimal if the file has another decimal mark"
}
