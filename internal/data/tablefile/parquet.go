package tablefile

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/tandem-fs/tandem/internal/data/table"

	"github.com/parquet-go/parquet-go"
)

func (r *reading) readParquet(ctx context.Context) error {
	var data io.ReaderAt = r.file
	if IsRemote(r.Path) && !r.namesOnly { // one request, and not one for each page
		whole, err := r.whole()
		if err != nil {
			return err
		}
		data = bytes.NewReader(whole)
	}
	file, err := parquet.OpenFile(data, r.size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	// The library has no error value for its limit, only these words.
	if err != nil && strings.Contains(err.Error(), "cannot represent parquet rows with more than") {
		return fmt.Errorf("%s has more than the limit of %d columns for Parquet; save it as Arrow or LIBSVM",
			r.Path, maxParquetColumns)
	} else if err != nil {
		return r.damaged(err)
	}
	columns := file.Root().Columns()
	fields, err := r.declareAll(len(columns), func(i int) string { return columns[i].Name() })
	if err != nil || r.namesOnly {
		return err
	}
	rows := int64(0)
	for _, group := range file.RowGroups() {
		rows += group.NumRows()
	}
	if rows != file.NumRows() || rows < 0 {
		return r.damaged(fmt.Sprintf("it claims both %d and %d rows", rows, file.NumRows()))
	}
	if err := cmp.Or(r.checkRows(rows), r.checkUnpacked(valueBytes*rows*int64(len(fields)), r.size)); err != nil {
		return err
	}
	limits := &parquetLimits{reading: r, groups: file.Metadata().RowGroups, data: data}
	for _, f := range fields {
		if err := cmp.Or(ctx.Err(), limits.check(columns[f.index], 1)); err != nil {
			return err
		}
	}
	r.Rows = int(rows)
	var done atomic.Int64
	return r.makeColumns(ctx, len(fields), func(i int) (*table.Column, error) {
		c := columns[fields[i].index]
		b, err := r.parquetColumn(c, fields[i].want)
		if errors.Is(err, errUnsupported) {
			return nil, r.unsupported(c.Name(), describeParquet(c))
		} else if err != nil {
			return nil, r.damaged(err)
		}
		r.advance(r.size * done.Add(1) / int64(len(fields)))
		return r.finishTyped(b, fields[i].want)
	})
}

var errUnsupported = errors.New("unsupported type")

func describeParquet(c *parquet.Column) string {
	if c.Leaf() {
		return c.Type().String()
	}
	var parts []string
	for _, child := range c.Columns() {
		parts = append(parts, describeParquet(child))
	}
	if c.Repeated() {
		return "list of " + strings.Join(parts, " and ")
	} else if len(parts) == 1 && c.Columns()[0].Repeated() {
		return parts[0]
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

// parquetColumn tells shapes apart by their repeated node, since writers name and annotate
// lists and maps in many ways.
func (r *reading) parquetColumn(c *parquet.Column, want table.Kind) (*table.Builder, error) {
	entry := c
	if !c.Repeated() && len(c.Columns()) == 1 && c.Columns()[0].Repeated() {
		entry = c.Columns()[0]
	}
	switch {
	case entry.Repeated():
		return r.parquetBag(c.Name(), entry)
	case c.Leaf():
		return r.parquetScalar(c, want)
	}
	return bagOfFields(c.Name(), r.Rows, len(c.Columns()), func(i int) (*table.Builder, error) {
		child := c.Columns()[i]
		if child.Repeated() || parquetScalars(child, noValues(child)).number == nil {
			return nil, errUnsupported
		}
		return r.parquetScalar(child, table.Number)
	})
}

func (r *reading) parquetScalar(c *parquet.Column, want table.Kind) (*table.Builder, error) {
	sample := parquetScalars(c, noValues(c))
	if sample.text == nil {
		return nil, errUnsupported
	}
	b := table.NewBuilder(c.Name(), sample.kind(want), r.Rows)
	present := byte(c.MaxDefinitionLevel())
	if b.Kind == table.Number {
		err := eachPage(c, numbersOf, func(page parquet.Page, numbers []float64) {
			if page.NumNulls() == 0 {
				b.Numbers = append(b.Numbers, numbers...)
				return
			}
			for _, level := range page.DefinitionLevels() {
				number := math.NaN()
				if level == present {
					number = numbers[0]
					numbers = numbers[1:]
				}
				b.Numbers = append(b.Numbers, number)
			}
		})
		return b, err
	}
	err := eachPage(c, codesIn(b), func(page parquet.Page, codes []int32) {
		levels := page.DefinitionLevels()
		for i := range page.NumValues() {
			if present == 0 || levels[i] == present {
				if codes[0] != table.NoKey {
					b.Codes = append(b.Codes, codes[0])
				}
				codes = codes[1:]
			}
			b.EndRow()
		}
	})
	return b, err
}

// parquetBag reads a list of strings or a map to numbers, given its repeated node.
func (r *reading) parquetBag(name string, entry *parquet.Column) (*table.Builder, error) {
	leaves := entry.Columns()
	if entry.Leaf() {
		leaves = []*parquet.Column{entry}
	}
	if len(leaves) == 0 || len(leaves) > 2 {
		return nil, errUnsupported
	}
	key, last := leaves[0], leaves[len(leaves)-1]
	isMap := len(leaves) == 2
	scalarKeys := parquetScalars(key, noValues(key)).text != nil
	nested := key.MaxRepetitionLevel() != 1 || last.MaxRepetitionLevel() != 1
	// A map's values must be numbers, and a list's items must not be. Nulls may be either.
	numeric := parquetScalars(last, noValues(last)).number != nil
	if !scalarKeys || nested || isMap != numeric && !isParquetNull(last) {
		return nil, errUnsupported
	}
	b := table.NewBuilder(name, table.Bag, r.Rows)
	if err := readParquetKeys(b, key, byte(entry.MaxDefinitionLevel())); err != nil {
		return nil, err
	}
	if !isMap {
		b.Values = slices.Repeat([]float64{1}, len(b.Codes))
	} else if err := readParquetValues(b, last, byte(entry.MaxDefinitionLevel())); err != nil {
		return nil, err
	}
	dropMissingEntries(b)
	return b, nil
}

// readParquetKeys fills Offsets and Codes. A definition level of exists or more marks an entry,
// and a repetition level of 0 the start of a row.
func readParquetKeys(b *table.Builder, c *parquet.Column, exists byte) error {
	present := byte(c.MaxDefinitionLevel())
	offsets := b.Offsets[:0]
	err := eachPage(c, codesIn(b), func(page parquet.Page, codes []int32) {
		levels := page.DefinitionLevels()
		repeats := page.RepetitionLevels()[:len(levels)]
		all := slices.Grow(b.Codes, len(codes))
		for i, level := range levels {
			if repeats[i] == 0 {
				offsets = append(offsets, int32(len(all)))
			}
			if level == present {
				all = append(all, codes[0])
				codes = codes[1:]
			} else if level >= exists {
				all = append(all, table.NoKey)
			}
		}
		b.Codes = all
	})
	b.Offsets = offsets
	b.EndRow()
	if err == nil && b.Offsets[0] != 0 {
		return fmt.Errorf("column %q starts within a row", b.Name)
	}
	return err
}

// readParquetValues gives each entry its value, NaN for a null.
func readParquetValues(b *table.Builder, c *parquet.Column, exists byte) error {
	present := byte(c.MaxDefinitionLevel())
	b.Values = make([]float64, 0, len(b.Codes))
	err := eachPage(c, numbersOf, func(page parquet.Page, numbers []float64) {
		if len(b.Values)+len(numbers) == len(b.Codes) && len(b.Values) == 0 { // one page and no nulls
			b.Values = append(b.Values, numbers...)
			return
		}
		for _, level := range page.DefinitionLevels() {
			if level == present {
				b.Values = append(b.Values, numbers[0])
				numbers = numbers[1:]
			} else if level >= exists {
				b.Values = append(b.Values, math.NaN())
			}
		}
	})
	if err == nil && len(b.Values) != len(b.Codes) {
		return fmt.Errorf("column %q has %d keys and %d values", b.Name, len(b.Codes), len(b.Values))
	}
	return err
}

// dropMissingEntries removes the entries that AddEntry would have refused.
func dropMissingEntries(b *table.Builder) {
	if !slices.Contains(b.Codes, table.NoKey) && !slices.ContainsFunc(b.Values, math.IsNaN) {
		return
	}
	codes, values, start := b.Codes, b.Values, int32(0)
	b.Codes, b.Values = codes[:0], values[:0]
	for row, end := range b.Offsets {
		for i := start; i < end; i++ {
			b.AddEntry(codes[i], values[i])
		}
		b.Offsets[row] = int32(len(b.Codes))
		start = end
	}
}
