package table

import (
	"fmt"
	"math"
	"slices"
)

// noKey is the code of a missing string.
const noKey = -1

// A builder gathers a Column row by row. Until the end its codes are those of keys, in any order.
type builder struct {
	Column
	keys keys
}

// newBuilder makes a builder with room for about rows rows.
func newBuilder(name string, kind Kind, rows int) *builder {
	b := &builder{Column: Column{Name: name, Kind: kind}}
	b.reserve(rows)
	if kind != Number {
		b.endRow()
	}
	return b
}

// reserve makes room for rows more rows.
func (b *builder) reserve(rows int) {
	if b.Kind == Number {
		b.Numbers = slices.Grow(b.Numbers, rows)
		return
	}
	b.Offsets = slices.Grow(b.Offsets, rows+1)
	if b.Kind == Text {
		b.Codes = slices.Grow(b.Codes, rows)
	}
}

func (b *builder) endRow() { b.Offsets = append(b.Offsets, int32(len(b.Codes))) }

// padTo adds missing values until there are rows rows.
func (b *builder) padTo(rows int) {
	for range rows - b.Rows() {
		if b.Kind == Number {
			b.Numbers = append(b.Numbers, math.NaN())
		} else {
			b.endRow()
		}
	}
}

// addText adds a row to a Text column.
func (b *builder) addText(value []byte) {
	if len(value) > 0 {
		b.Codes = append(b.Codes, b.keys.code(value))
	}
	b.endRow()
}

// addEntry adds to the current row of a Bag column, unless key or value is missing.
func (b *builder) addEntry(code int32, value float64) {
	if code != noKey && !math.IsNaN(value) {
		b.Codes = append(b.Codes, code)
		b.Values = append(b.Values, value)
	}
}

// column returns the finished Column, and leaves the builder spent.
func (b *builder) column() *Column {
	c := b.Column
	c.Keys = b.keys.sorted(c.Codes)
	if c.Kind == Bag {
		c.sortEntries()
	}
	if len(c.Codes) == 0 {
		c.Codes, c.Values = nil, nil
	}
	*b = builder{}
	return &c
}

// sortEntries orders each row's entries by code, and adds up those that share one.
func (c *Column) sortEntries() {
	var sorter entrySorter
	start, kept := int32(0), int32(0)
	for row, end := range c.Offsets {
		if end-start > 1 {
			sorter.sort(c.Codes[start:end], c.Values[start:end])
		}
		for i := start; i < end; i++ {
			if i > start && c.Codes[i] == c.Codes[kept-1] {
				c.Values[kept-1] += c.Values[i]
			} else {
				c.Codes[kept], c.Values[kept] = c.Codes[i], c.Values[i]
				kept++
			}
		}
		start, c.Offsets[row] = end, kept
	}
	c.Codes, c.Values = c.Codes[:kept], c.Values[:kept]
}

// An entrySorter holds the scratch space of a stable sort of one row.
type entrySorter struct {
	order  []int64
	values []float64
}

func (s *entrySorter) sort(codes []int32, values []float64) {
	const short = 24
	if len(codes) <= short {
		insertionSort(codes, values)
		return
	}
	s.order, s.values = s.order[:0], append(s.values[:0], values...)
	for i, code := range codes {
		s.order = append(s.order, int64(code)<<32|int64(i))
	}
	slices.Sort(s.order)
	for i, item := range s.order {
		codes[i], values[i] = int32(item>>32), s.values[int32(item)]
	}
}

func insertionSort(codes []int32, values []float64) {
	for i, code := range codes {
		value, at := values[i], i
		for ; at > 0 && codes[at-1] > code; at-- {
			codes[at], values[at] = codes[at-1], values[at-1]
		}
		codes[at], values[at] = code, value
	}
}

// finish returns b's column as the kind that the caller wants, if any, having checked its values.
func (r *reading) finish(b *builder, want Kind) (*Column, error) {
	if len(b.Codes) > math.MaxInt32 {
		return nil, fmt.Errorf("%s: column %q has more than %d entries; split it in two", r.Path, b.Name, math.MaxInt32)
	}
	if b.Rows() != r.Rows {
		return nil, r.damaged(fmt.Sprintf("column %q has %d rows of %d", b.Name, b.Rows(), r.Rows))
	}
	if b.Name != r.verbatim {
		b.keys.compose()
	}
	c := b.column()
	if code := slices.IndexFunc(c.Keys, func(key string) bool { return !r.isDecoded(key) }); code >= 0 {
		return nil, r.cellError(c.firstRow(code), c.Name, "%s", r.undecoded(c.Keys[code]))
	}
	if want != "" && want != c.Kind {
		var err error
		if c, err = r.convert(c, want); err != nil {
			return nil, err
		}
	}
	c.drop(r.opts.Missing)
	if row := firstInfinite(c.Numbers); row >= 0 {
		return nil, r.cellError(row, c.Name, "the number is infinite; %s", fixInfinite)
	}
	for entry, value := range c.Values {
		if !(math.Abs(value) <= math.MaxFloat64) { // opposite infinities add up to NaN
			return nil, r.cellError(c.rowOf(entry), c.Name, "the value of %s is infinite; %s", quote(c.Keys[c.Codes[entry]]), fixInfinite)
		}
	}
	return c, nil
}

const fixInfinite = `give a finite number, or set data.missing: ["inf", "-inf"], or add the column to data.exclude`

// convert gives c another kind. Strings can become numbers, and a column without values anything.
func (r *reading) convert(c *Column, want Kind) (*Column, error) {
	if c.Kind == Text && want == Number {
		b := newBuilder(c.Name, want, r.Rows)
		for row := range r.Rows {
			text, _ := c.Text(row)
			number, ok := r.parseString(text)
			if !ok {
				return nil, r.notNumber(row, c.Name, text)
			}
			b.Numbers = append(b.Numbers, number)
		}
		return b.column(), nil
	}
	row := slices.IndexFunc(c.Numbers, func(x float64) bool { return !math.IsNaN(x) })
	if len(c.Codes) > 0 {
		row = c.rowOf(0)
	}
	if row >= 0 {
		return nil, r.wrongKind(row, c.Name, c.Kind, want)
	}
	return AllMissing(c.Name, want, r.Rows), nil
}
