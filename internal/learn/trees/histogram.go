package trees

import (
	"slices"

	"github.com/tandem-fs/tandem/internal/numeric"
)

// A histogram has a cell for each way to split a node, which holds the sum of the rows that would go left.
//
// A feature has a cell for each bin, for the rows in that bin and those before it, missing values among them.
// If it has missing values, a second run of cells follows, in which they go right. As cumulative sums
// still subtract, a node's histogram is its parent's less its sibling's, and one flat scan finds its best split.
type histogram []sum

// bins is a feature's part of a histogram, which any byte may index without a check.
type bins = [256]sum

// A layout places some features in a histogram.
type layout struct {
	features []*feature
	// Feature i owns the cells from starts[i] up to starts[i+1].
	starts []int
	// dense lists the dense features' places in features.
	dense []int
	// Training row r adds to cells[offsets[r]:offsets[r+1]] for the sparse features, if there are any.
	offsets []int
	cells   []int32
}

func (l *layout) reset(features []*feature, trainingRows int) {
	l.features = features
	l.starts = append(l.starts[:0], 0)
	l.dense = l.dense[:0]
	for i, f := range features {
		width := f.width()
		if f.hasMissing {
			width *= 2
		}
		l.starts = append(l.starts, l.starts[i]+width)
		if f.dense {
			l.dense = append(l.dense, i)
		}
	}
	if l.hasSparse() {
		l.listSparseCells(trainingRows)
	}
}

func (l *layout) hasSparse() bool { return len(l.dense) < len(l.features) }

func (l *layout) listSparseCells(trainingRows int) {
	training := func(f *feature) []int32 {
		end, _ := slices.BinarySearch(f.rows, int32(trainingRows))
		return f.rows[:end]
	}
	l.offsets = numeric.Zeros(l.offsets, trainingRows+2)
	for _, f := range l.features {
		for _, row := range training(f) {
			l.offsets[row+2]++
		}
	}
	for row := 2; row < len(l.offsets); row++ {
		l.offsets[row] += l.offsets[row-1]
	}
	l.cells = numeric.Resize(l.cells, l.offsets[trainingRows+1])
	next := l.offsets[1:] // moves from each row's start to its end
	for i, f := range l.features {
		for entry, row := range training(f) {
			l.cells[next[row]] = int32(l.starts[i] + int(f.bins[entry]))
			next[row]++
		}
	}
}

// resize returns a histogram of any contents, with room behind it for the last feature's bins.
func (l *layout) resize(h histogram) histogram {
	cells := l.starts[len(l.features)]
	return numeric.Resize(h, cells+len(bins{}))[:cells]
}

// fill makes the histogram of some training rows, whose gradients add up to total.
func (l *layout) fill(h histogram, rows []int32, gradients []sum, total sum) {
	clear(h)
	l.addDense(h, rows, gradients)
	if l.hasSparse() {
		for _, row := range rows {
			g := gradients[row]
			for _, cell := range l.cells[l.offsets[row]:l.offsets[row+1]] {
				h[cell] += g
			}
		}
	}
	for i, f := range l.features {
		f.accumulate(h[l.starts[i]:l.starts[i+1]], total)
	}
}

// addDense takes several features at a time, which share the loads of a row's number and gradient.
func (l *layout) addDense(h histogram, rows []int32, gradients []sum) {
	for group := range slices.Chunk(l.dense, 4) {
		var into [4]*bins
		var from [4][]uint8
		for j, i := range group {
			into[j] = (*bins)(h[l.starts[i]:cap(h)])
			from[j] = l.features[i].bins
		}
		switch len(group) {
		case 4:
			addFour(&into, &from, rows, gradients)
		case 3:
			addThree(&into, &from, rows, gradients)
		case 2:
			addTwo(&into, &from, rows, gradients)
		default:
			addOne(&into, &from, rows, gradients)
		}
	}
}

func addOne(into *[4]*bins, from *[4][]uint8, rows []int32, gradients []sum) {
	h, a := into[0][:], from[0][:len(gradients)]
	for _, row := range rows {
		h[a[row]] += gradients[row]
	}
}

func addTwo(into *[4]*bins, from *[4][]uint8, rows []int32, gradients []sum) {
	n := len(gradients)
	ha, hb := into[0][:], into[1][:]
	a, b := from[0][:n], from[1][:n]
	for _, row := range rows {
		g := gradients[row]
		ha[a[row]] += g
		hb[b[row]] += g
	}
}

func addThree(into *[4]*bins, from *[4][]uint8, rows []int32, gradients []sum) {
	n := len(gradients)
	ha, hb, hc := into[0][:], into[1][:], into[2][:]
	a, b, c := from[0][:n], from[1][:n], from[2][:n]
	for _, row := range rows {
		g := gradients[row]
		ha[a[row]] += g
		hb[b[row]] += g
		hc[c[row]] += g
	}
}

func addFour(into *[4]*bins, from *[4][]uint8, rows []int32, gradients []sum) {
	n := len(gradients)
	ha, hb, hc, hd := into[0][:], into[1][:], into[2][:], into[3][:]
	a, b, c, d := from[0][:n], from[1][:n], from[2][:n], from[3][:n]
	for _, row := range rows {
		g := gradients[row]
		ha[a[row]] += g
		hb[b[row]] += g
		hc[c[row]] += g
		hd[d[row]] += g
	}
}

// accumulate turns the sums of a feature's bins into its cells.
func (f *feature) accumulate(cells []sum, total sum) {
	missingLeft, missingRight := cells[:f.width()], cells[f.width():]
	if !f.dense {
		for _, s := range missingLeft {
			total -= s
		}
		missingLeft[f.zeroBin] = total
	}
	var running sum
	for bin, s := range missingLeft {
		running += s
		missingLeft[bin] = running
	}
	for bin := range missingRight {
		missingRight[bin] = missingLeft[bin] - missingLeft[missingBin]
	}
}

// subtract takes another histogram from this one.
func (h histogram) subtract(other histogram) {
	done := 0
	if numeric.AVX2 && len(h) >= lanes {
		done = len(h) &^ (lanes - 1)
		subtractAVX2(h[:done], other[:done])
	}
	for i := done; i < len(h); i++ {
		h[i] -= other[i]
	}
}
