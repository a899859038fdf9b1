package outrank

import (
	"slices"
	"sort"
)

// A Ranking is one view's values of some rows and of their rivals, ready for counting.
type Ranking struct {
	rows, rivals ranked
	// places inverts the order of the rows.
	places []int32
	// quads says how many quads of rivals have one ahead of some row in each group of Lanes, and tiles is their sum.
	quads []int32
	tiles int
}

// ranked are some values, the order in which they are paired, and the values in that order.
// The last two are padded with values that are never ahead of anything, or behind.
type ranked struct {
	values []float32
	order  []int32
	sorted []float32
}

// beyond is further from 0 than any probability.
const beyond = 4

// newRanking needs the rivals in descending order. It is quickest if the rows are in order too.
func newRanking(rows, rivals ranked) *Ranking {
	r := &Ranking{rows: rows, rivals: rivals, places: make([]int32, len(rows.order))}
	for place, row := range rows.order {
		r.places[row] = int32(place)
	}
	r.rows.arrange(Lanes, beyond)
	r.rivals.arrange(quad, -beyond)
	longest := 0
	for group := range slices.Chunk(r.rows.sorted, Lanes) {
		lowest := slices.Min(group)
		quads := sort.Search(len(r.rivals.sorted)/quad, func(i int) bool { return r.rivals.sorted[i*quad] <= lowest })
		r.quads = append(r.quads, int32(quads))
		r.tiles += quads
		longest = max(longest, quads)
	}
	r.rivals.order = r.rivals.order[:longest*quad]
	return r
}

// arrange fills sorted, and pads it to a multiple of some length.
func (r *ranked) arrange(multiple int, padding float32) {
	length := len(r.order)
	r.order = append(r.order[:length:length], make([]int32, -length&(multiple-1))...)
	r.sorted = make([]float32, len(r.order))
	gather(r.sorted[:length], r.values, r.order)
	for i := length; i < len(r.sorted); i++ {
		r.sorted[i] = padding
	}
}

// Place returns where Counter.Count puts the counts of a row.
func (r *Ranking) Place(row int) (group, lane uint) {
	place := uint(r.places[row])
	return place / Lanes, place % Lanes
}

// Pairs returns how many pairs of a row and a rival it takes to count.
func (r *Ranking) Pairs() int { return r.tiles * Lanes * quad }

func (r *Ranking) bytes() int64 { return int64(16*len(r.rows.sorted) + 12*len(r.rivals.sorted)) }
