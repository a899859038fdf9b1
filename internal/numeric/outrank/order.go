package outrank

import (
	"iter"
	"math"
	"slices"

	"github.com/tandem-fs/tandem/internal/numeric"
)

// An Order is how one view ranks the rows inside a class and those outside it, by their probability of that class.
type Order struct {
	// Above has the outside rows as rivals of the inside ones. Below has the inside rows as rivals of each other,
	// with the order reversed, so that it counts those that a row outranks. It is nil unless it was asked for.
	Above, Below *Ranking

	inside int32
	// ties lists each set of rows that have one probability, if it has rows both inside and outside.
	ties [][]int32
	// tieOf numbers each row's set from 1, and is 0 if it is in none.
	tieOf []int32
}

// A Standing is what the metrics know of one inside row.
type Standing struct {
	// Above and Level count the outside rows with a higher probability, and with the same.
	Above, Level int32
	// Below counts the inside rows with a lower probability.
	Below int32
}

// NewOrder ranks some probabilities, of which the first so many are of inside rows. It also returns those rows'
// standings in this view alone.
func NewOrder(probabilities []float64, inside int, withBelow bool) (*Order, []Standing) {
	o := &Order{inside: int32(inside), tieOf: make([]int32, len(probabilities))}
	standings := make([]Standing, inside)
	insiders, outsiders := make([]int32, 0, inside), make([]int32, 0, len(probabilities)-inside)
	// A weak view gives most rows one probability. Measured from that, they stay all but level as float32 values.
	var centre float64
	for run := range descendingRuns(probabilities) {
		if 2*len(run) > len(probabilities) {
			centre = probabilities[run[0]]
		}
		first, above := len(insiders), len(outsiders)
		for _, row := range run {
			if row < o.inside {
				insiders = append(insiders, row)
			} else {
				outsiders = append(outsiders, row-o.inside)
			}
		}
		level := len(outsiders) - above
		for _, row := range insiders[first:] {
			standings[row] = Standing{int32(above), int32(level), int32(inside - len(insiders))}
		}
		if level > 0 && level < len(run) {
			o.ties = append(o.ties, run)
			for _, row := range run {
				o.tieOf[row] = int32(len(o.ties))
			}
		}
	}

	low, high := bracket(probabilities, centre)
	o.Above = newRanking(ranked{values: high[:inside], order: insiders}, ranked{values: low[inside:], order: outsiders})
	if withBelow {
		ascending := slices.Clone(insiders)
		slices.Reverse(ascending)
		o.Below = newRanking(
			ranked{values: negated(low[:inside]), order: insiders}, ranked{values: negated(high[:inside]), order: ascending},
		)
	}
	return o, standings
}

// bracket puts each probability, less centre, between two float32 values, with more room than the vote can round away.
// So if a low value is level with a high one in an exact vote, its row is ahead in the real one.
func bracket(probabilities []float64, centre float64) (low, high []float32) {
	low, high = make([]float32, len(probabilities)), make([]float32, len(probabilities))
	for i, p := range probabilities {
		// The terms are for the conversion, the vote and underflow.
		room := float64(0x1p-23*math.Abs(p-centre)) + float64(0x1p-44*p) + 0x1p-100
		low[i], high[i] = float32(p-centre-room), float32(p-centre+room)
	}
	return low, high
}

func negated(values []float32) []float32 {
	result := make([]float32, len(values))
	for i, value := range values {
		result[i] = 0 - value // never −0
	}
	return result
}

// Bytes returns its size in memory.
func (o *Order) Bytes() int64 {
	size := o.Above.bytes() + int64(8*len(o.tieOf))
	if o.Below != nil {
		size += o.Below.bytes()
	}
	return size
}

// Level appends to dst how many outside rows are level with each inside row in both views, and so at every α.
func (c *Counter) Level(dst []int32, first, second *Order) []int32 {
	dst = append(dst, make([]int32, first.inside)...)
	if len(second.ties) == 0 {
		return dst
	}
	level := dst[len(dst)-int(first.inside):]
	c.tallies = numeric.Zeros(c.tallies, len(second.ties)+1)
	for _, rows := range first.ties {
		// The rows ascend, so the inside ones come first.
		split, _ := slices.BinarySearch(rows, first.inside)
		for _, row := range rows[split:] {
			c.tallies[second.tieOf[row]]++
		}
		c.tallies[0] = 0
		for _, row := range rows[:split] {
			level[row] = c.tallies[second.tieOf[row]]
		}
		for _, row := range rows[split:] {
			c.tallies[second.tieOf[row]] = 0
		}
	}
	return dst
}

// descendingRuns yields each set of rows that have one value, from the highest down. The rows of a set ascend.
func descendingRuns(values []float64) iter.Seq[[]int32] {
	return func(yield func([]int32) bool) {
		rows := numeric.Ascending(values)
		for end := len(rows); end > 0; {
			start := end - 1
			for start > 0 && values[rows[start-1]] == values[rows[start]] {
				start--
			}
			if !yield(rows[start:end]) {
				return
			}
			end = start
		}
	}
}
