package fit

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"github.com/tandem-fs/tandem/internal/data/table"
	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/learn"
	"github.com/tandem-fs/tandem/internal/learn/encode"
	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/internal/numeric/dense"
	"github.com/tandem-fs/tandem/internal/numeric/metric"
	"github.com/tandem-fs/tandem/internal/sys/cache"
)

// partedRows lists the rows that a split's frames use, part after part. A sum over a frame's rows is then a sum of
// a few parts' sums. It has no frames unless they are unweighted, and scale a number by an affine map.
type partedRows struct {
	key  partsKey
	rows []int32
	// Part p has the rows from bounds[p] up to bounds[p+1].
	bounds []int
	frames []partedFrame
	// squares has all but the errors.
	squares      metric.Squares
	target, ones numberColumn
	// encodings has a place for each of the table's columns, filled when it is first read.
	encodings []atomic.Pointer[numberEncoding]
}

type partsKey string

// A partedFrame is a frame, and the parts that train and that are scored.
type partedFrame struct {
	*Frame
	trainParts, scoredParts []int
}

func (d *Data) partedRows(split search.Split, l job.Learner) *partedRows {
	key := partsKey(fmt.Sprint(d.Spec.Data.Key, split, learn.Scale(l)))
	parts, _ := cache.Get(d.Memory, key, func() (*partedRows, int64, error) {
		p := d.newPartedRows(split, l)
		p.key = key
		return p, int64(12*len(p.rows) + len(p.encodings)*(80+8*len(p.frames))), nil
	})
	return parts
}

func (d *Data) newPartedRows(split search.Split, l job.Learner) *partedRows {
	p := &partedRows{bounds: []int{0}}
	places := map[[2]int]int{}
	var targets []float64
	for _, of := range split.Frames() {
		frame := d.Frame(of, l)
		clips := frame.scale == encode.MinMax
		if clips || frame.Problem.Targets == nil || frame.Problem.Weights != nil || len(frame.trainRows) == 0 ||
			of.LeaveOneOut || of.Train.Categories != nil {
			return &partedRows{}
		}
		p.frames = append(p.frames, partedFrame{frame, p.place(d, places, of.Train), p.place(d, places, of.Score)})
		targets = append(targets, d.targetsOf(frame.Scored)...)
	}
	if len(targets) == 0 {
		return &partedRows{}
	}
	p.squares = metric.SquaresOf(targets)
	unscaled := slices.Repeat([]float64{1}, len(p.frames))
	centre := dense.Total(targets) / float64(len(targets))
	p.target = numberColumn{targetIndex, d.Rows.Targets, &numberEncoding{centre: centre, divisors: unscaled}}
	p.ones = numberColumn{onesIndex, slices.Repeat([]float64{1}, len(d.Rows.Targets)), &numberEncoding{divisors: unscaled}}
	p.encodings = make([]atomic.Pointer[numberEncoding], len(d.Manifest.Columns))
	return p
}

// place returns the places of some rows' parts, and appends those that have none yet.
func (p *partedRows) place(d *Data, places map[[2]int]int, rows search.Rows) (own []int) {
	for _, span := range rows.Parts {
		for part := span.From; part < span.To; part++ {
			id := [2]int{rows.Partition, part}
			place, seen := places[id]
			if !seen {
				place = -1
				alone := d.pick(search.Rows{Partition: rows.Partition, Parts: []search.Span{{From: part, To: part + 1}}})
				if len(alone) > 0 {
					place = p.count()
					p.rows = append(p.rows, alone...)
					p.bounds = append(p.bounds, len(p.rows))
				}
				places[id] = place
			}
			if place >= 0 {
				own = append(own, place)
			}
		}
	}
	return own
}

func (p *partedRows) count() int { return len(p.bounds) - 1 }

// part returns one part of values that are in the order of the rows.
func (p *partedRows) part(values []float64, part int) []float64 {
	return values[p.bounds[part]:p.bounds[part+1]]
}

// The target and the ones come before the table's columns.
const targetIndex, onesIndex = -2, -1

// A numberColumn has a number for each of the table's rows.
type numberColumn struct {
	index   int
	numbers []float64
	*numberEncoding
}

// A numberEncoding is how each frame encodes a number column, but for a shift.
type numberEncoding struct {
	// centre is taken from every value, so that sums of products keep their digits.
	centre   float64
	divisors []float64
	// fills holds what stands for a missing value, less the centre. It is nil if none is missing.
	fills []float64
}

// numberColumn returns one of the table's columns, if it is dense.
func (d *Data) numberColumn(ctx context.Context, p *partedRows, index int) (_ numberColumn, ok bool, _ error) {
	column, err := d.Column(ctx, index)
	if err != nil || column.Kind != table.Number || column.Sparse != nil {
		return numberColumn{}, false, err
	}
	encoding := p.encodings[index].Load()
	if encoding == nil {
		encoding = p.encode(column)
		p.encodings[index].Store(encoding)
	}
	return numberColumn{index, column.Numbers, encoding}, true, nil
}

// encode takes a plain column's standard deviations from the parts' sums, and asks the encoder about any other.
func (p *partedRows) encode(column *table.Column) *numberEncoding {
	var sum float64
	var zeros, missing int
	for _, row := range p.rows {
		switch x := column.Numbers[row]; {
		case x == 0:
			zeros++
		case math.IsNaN(x):
			missing++
		default:
			sum += x
		}
	}
	e := &numberEncoding{centre: sum / float64(max(1, len(p.rows)-missing)), divisors: make([]float64, len(p.frames))}
	if missing > 0 {
		e.fills = make([]float64, len(p.frames))
	}
	sums, squares := p.moments(column.Numbers, e.centre)
	for i, frame := range p.frames {
		// A column of mostly zeros is not standardised.
		if frame.scale == encode.Standard && missing == 0 && 2*zeros <= len(frame.trainRows) {
			e.divisors[i] = frame.deviation(sums, squares)
		}
		if e.divisors[i] > 0 {
			continue
		}
		e.divisors[i] = 1
		if frame.scale == encode.None && missing == 0 {
			continue
		}
		encoding := frame.encoder(column).Encoding()
		if encoding.Divisors != nil {
			e.divisors[i] = encoding.Divisors[0]
		}
		if missing > 0 {
			e.fills[i] = encoding.Median - e.centre
		}
	}
	return e
}

// moments returns the sum of each part's values less a centre, and the sum of their squares.
func (p *partedRows) moments(numbers []float64, centre float64) (sums, squares []float64) {
	sums, squares = make([]float64, p.count()), make([]float64, p.count())
	for part := range sums {
		var sum, square float64
		for _, row := range p.rows[p.bounds[part]:p.bounds[part+1]] {
			x := numbers[row] - centre
			sum += x
			square += float64(x * x)
		}
		sums[part], squares[part] = sum, square
	}
	return sums, squares
}

// deviation returns the standard deviation in the training rows, or 0 if the parts' moments hold too little of it.
func (f partedFrame) deviation(sums, squares []float64) float64 {
	var sum, square float64
	for _, part := range f.trainParts {
		sum += sums[part]
		square += squares[part]
	}
	rows := float64(len(f.trainRows))
	centred := square - sum*sum/rows
	if !(centred > 1e-3*square) {
		return 0
	}
	return math.Sqrt(centred / rows)
}

// vectors returns how many vectors stand for a column: its values, with 0 for a missing one, and then,
// if there are any, 1 for each that is missing. A frame's feature is the first plus its fill times the second.
func (c numberColumn) vectors() int {
	if c.fills == nil {
		return 1
	}
	return 2
}

// gather returns one of a column's vectors in the order of the rows, in dst's memory if that is large enough.
func (p *partedRows) gather(dst []float64, c numberColumn, vector int) []float64 {
	dst = numeric.Resize(dst, len(p.rows))
	dense.Gather(dst, c.numbers, p.rows, -c.centre)
	if c.fills == nil {
		return dst
	}
	for i, x := range dst {
		if math.IsNaN(x) {
			dst[i] = float64(vector)
		} else if vector == 1 {
			dst[i] = 0
		}
	}
	return dst
}
