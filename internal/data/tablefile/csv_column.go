package tablefile

import (
	"bytes"
	"cmp"

	"github.com/tandem-fs/tandem/internal/data/table"
)

// A csvColumn takes its cells for numbers until it meets a word.
type csvColumn struct {
	field
	*table.Builder
	// lateText is set when the first word came after the first batch.
	lateText bool
	// ambiguous counts the numbers such as 1,234 whose mark was taken to separate thousands.
	// grouped is set by one such as 1,234.5, whose mark can do nothing else.
	ambiguous      int
	firstAmbiguous *cellExample
	grouped        bool
}

func newCSVColumn(f field) *csvColumn {
	if f.want == table.Text {
		return &csvColumn{field: f, Builder: table.NewBuilder(f.name, table.Text, 0)}
	}
	return &csvColumn{field: f, Builder: table.NewBuilder(f.name, table.Number, 0)}
}

func (c *csvColumn) restartAsText() {
	*c = csvColumn{field: c.field, Builder: table.NewBuilder(c.name, table.Text, 0)}
}

// add takes the column's cells from a batch, in a file of about expected rows.
func (c *csvColumn) add(f *csvFile, b *csvBatch, expected int) error {
	if c.lateText {
		return nil
	}
	before, width := c.Rows(), len(f.header)
	if c.Kind == table.Number {
		if cap(c.Numbers) < f.Rows {
			c.Reserve(expected - before)
		}
		word := c.addNumbers(f, b)
		switch {
		case word == nil:
			return nil
		case c.want == table.Number:
			return f.notNumber(c.Rows(), c.name, string(word))
		case before > 0:
			c.lateText = true
			return nil
		}
		c.restartAsText()
	}
	if cap(c.Offsets) <= f.Rows {
		c.Reserve(expected - before)
	}
	for i := c.index; i < len(b.cells); i += width {
		c.AddText(b.cells[i].in(b.text))
	}
	return nil
}

// addNumbers stops at the first word, and returns it.
func (c *csvColumn) addNumbers(f *csvFile, b *csvBatch) (word []byte) {
	numbers, width, n := c.Numbers, len(f.header), f.notation(cmp.Or(f.mark, '.'), c.want)
	for row, line := range b.lines {
		cell := b.cells[row*width+c.index].in(b.text)
		number, ok := parseShortDecimal(cell, n.mark)
		if !ok {
			number, ok = n.parse(cell)
			if !ok {
				word = cell
				break
			}
			if !c.grouped && bytes.IndexByte(cell, n.thousandsMark()) >= 0 && bytes.ContainsAny(cell, numerals) {
				c.noteThousands(cell, line)
			}
		}
		numbers = append(numbers, number)
	}
	c.Numbers = numbers
	return word
}

func (c *csvColumn) noteThousands(cell []byte, line int) {
	c.grouped = isSurelyGrouped(cell)
	if c.firstAmbiguous == nil {
		c.firstAmbiguous = &cellExample{line, c.name, string(cell)}
	}
	c.ambiguous++
}

// done finishes the column. Text that no one asked for has to show that it is not numbers.
func (c *csvColumn) done(f *csvFile) (*table.Column, error) {
	column, err := f.finish(c.Builder, c.want)
	if err != nil || column.Kind != table.Text || c.want != "" {
		return column, err
	}
	if err := f.checkText(column, f.notation(cmp.Or(f.mark, '.'), "")); err != nil {
		return nil, err
	}
	return column, f.dropMarks(column)
}
