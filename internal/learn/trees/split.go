package trees

import (
	"math"
	"slices"

	"github.com/tandem-fs/tandem/internal/numeric"
)

// A split sends left the rows in a feature's bins up to lastBin, and the missing values if missingLeft.
type split struct {
	feature     *feature
	lastBin     uint8
	missingLeft bool
	// left is the sum of the training rows that go left.
	left sum
}

// bestSplit returns the split that gains most among those that leave a Hessian of at least least on each side.
// Of equal gains it takes the first.
func (l *layout) bestSplit(h histogram, total sum, least int32) (_ split, found bool) {
	cell := bestCell(h, total, least)
	if cell < 0 {
		return split{}, false
	}
	after, _ := slices.BinarySearch(l.starts, cell+1)
	f, start := l.features[after-1], l.starts[after-1]
	bin := cell - start
	s := split{feature: f, lastBin: uint8(bin % f.width()), missingLeft: bin < f.width(), left: h[cell]}
	if h[start+missingBin] == 0 { // no row here is missing, so later ones follow the majority
		s.missingLeft = s.left.hessian() >= (total - s.left).hessian()
	}
	return s, true
}

// cut returns the largest number that goes left.
func (s split) cut() float64 {
	if s.lastBin == missingBin {
		return math.NaN() // no number is at most this
	}
	if int(s.lastBin) > len(s.feature.cuts) {
		return math.Inf(1)
	}
	return s.feature.cuts[s.lastBin-1]
}

// A candidates value holds the best cell so far in each lane of the scan, with its gain.
type candidates struct {
	gains [8]float32
	cells [8]int32
}

// bestCell returns the first cell with the largest gain, or −1 if none gains.
//
// With L and R for the sides, G_L²/H_L + G_R²/H_R − G²/H is H·(G_L − H_L·G/H)²/(H_L·H_R),
// which takes one division and cancels less.
func bestCell(h histogram, total sum, least int32) int {
	mean := float32(float64(total.gradient()) / float64(total.hessian()))
	var best candidates
	done := 0
	if numeric.AVX2 && len(h) >= len(best.cells) {
		done = len(h) &^ (len(best.cells) - 1)
		scanAVX2(&best, h[:done], mean, total.hessian(), least)
	}
	cell, gain := -1, float32(0)
	for lane, g := range best.gains {
		if c := int(best.cells[lane]); g > gain || g == gain && c < cell {
			cell, gain = c, g
		}
	}
	return scanFrom(done, cell, gain, h, mean, total.hessian(), least)
}

// scanFrom goes on with a scan whose best cell so far has some gain.
func scanFrom(from, cell int, gain float32, h histogram, mean float32, hessian, least int32) int {
	for i := from; i < len(h); i++ {
		left := h[i].hessian()
		right := hessian - left
		if left < least || right < least {
			continue
		}
		excess := float32(h[i].gradient()) - float32(float32(left)*mean)
		if g := float32(excess*excess) / float32(float32(left)*float32(right)); g > gain {
			cell, gain = i, g
		}
	}
	return cell
}

// A router tells on which side of a split each row falls.
type router struct {
	bins []uint8
	// A row goes right if its entry in bins plus shift, as a byte, is above limit.
	// Shifting by −1 wraps the bin of missing values round to the far right.
	shift, limit uint8
}

// side returns 0 for left and 1 for right, without a branch.
func (r router) side(row int32) int {
	return int((uint32(r.limit) - uint32(r.bins[row]+r.shift)) >> 31)
}

// partition moves the rows that go left to the front, keeps the order on each side, and counts the left.
func (r router) partition(rows, scratch []int32) (left int) {
	scratch = scratch[:len(rows)]
	right := 0
	for i, row := range rows {
		rows[i-right] = row
		scratch[right] = row
		right += r.side(row)
	}
	left = len(rows) - right
	copy(rows[left:], scratch)
	return left
}

// addLeaves adds to each row's score the value of its side.
func (r router) addLeaves(scores []float64, rows []int32, values *[2]float64) {
	for _, row := range rows {
		scores[row] += values[r.side(row)&1]
	}
}
