package vote

import (
	"math"
	"math/bits"

	"github.com/tandem-fs/tandem/internal/numeric"
)

// smallestMargin keeps a tiny lead from rounding to a tie.
const smallestMargin = 0x1p-100

// Margin returns how far a rival's probability is above the true class's. It is never −0.
func Margin(rival, truth float64) float32 {
	d := rival - truth
	switch {
	case d == 0:
		return 0
	case math.Abs(d) < smallestMargin:
		return float32(math.Copysign(smallestMargin, d))
	}
	return float32(d)
}

// FromRows writes the margins of probabilities that lie row after row.
// Margins always lie row after row, each row's rivals in class order.
func FromRows(dst []float32, probabilities []float64, labels []int32, classes int) {
	fromStrides(0, dst, probabilities, labels, classes, classes, 1)
}

// FromPlanes is FromRows for probabilities that lie class after class.
func FromPlanes(dst []float32, planes []float64, labels []int32, classes int) {
	rows := len(labels)
	done := 0
	if numeric.AVX2 && rows >= 4 {
		done = rows &^ 3
		fromPlanesAVX2(dst[:rows*(classes-1)], planes[:rows*classes], labels[:done], classes-1, rows)
	}
	fromStrides(done, dst, planes, labels, classes, 1, rows)
}

func fromStrides(from int, dst []float32, p []float64, labels []int32, classes, rowStride, classStride int) {
	i := from * (classes - 1)
	for row := from; row < len(labels); row++ {
		label := int(labels[row])
		truth := p[row*rowStride+label*classStride]
		for rival := range classes - 1 {
			class := rival + int(uint(label-rival-1)>>(bits.UintSize-1)) // steps over the label, without a branch
			dst[i] = Margin(p[row*rowStride+class*classStride], truth)
			i++
		}
	}
}

// A Voter is one candidate's margins, with a bit for each that says whether the rival is ahead.
// Few are, and the sweeps visit only those.
type Voter struct {
	Margins []float32
	ahead   []uint64
}

// NewVoter indexes margins, which it keeps.
func NewVoter(margins []float32) Voter {
	v := Voter{margins, make([]uint64, (len(margins)+63)/64)}
	v.Reindex()
	return v
}

// Reindex brings the voter up to date after its margins were overwritten.
func (v Voter) Reindex() {
	done := 0
	if numeric.AVX2 && len(v.Margins) >= 64 {
		done = len(v.Margins) / 64
		aheadAVX2(v.ahead[:done], v.Margins)
	}
	aheadFrom(done, v.ahead, v.Margins)
}

func aheadFrom(from int, ahead []uint64, margins []float32) {
	for word := from; word < len(ahead); word++ {
		var set uint64
		for bit, margin := range margins[word*64 : min(word*64+64, len(margins))] {
			set |= uint64(^math.Float32bits(margin)>>31) << (bit & 63)
		}
		ahead[word] = set
	}
}

// Score returns the score of one view alone.
func (p Points) Score(v Voter) int64 {
	rivals := p.rivals()
	score := int64(len(v.Margins)/rivals) * p[0]
	rowEnd, ahead := 0, 0
	for word, set := range v.ahead {
		for ; set != 0; set &= set - 1 {
			if i := word*64 + bits.TrailingZeros64(set); i >= rowEnd {
				rowEnd = (i/rivals + 1) * rivals
				ahead = 0
			}
			score += p[ahead+1] - p[ahead]
			ahead++
		}
	}
	return score
}
