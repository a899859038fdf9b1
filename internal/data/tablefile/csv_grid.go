package tablefile

import (
	"bytes"
	"cmp"
	"context"
	"strings"
)

// gridDialect is made of control characters, so that a line break in a cell is not counted as a row.
var gridDialect = dialect{separator: 0x1f, newline: 0x1e}

// readGrid reads rows of cells, such as a worksheet's, by the rules for CSV. Their lines rise
// from 1, their numbers have the mark of Settings.Decimal or else a point, and they may leave out
// empty cells at their ends.
func (r *reading) readGrid(ctx context.Context, rows func(yield func(line int, cells []string) bool) error) error {
	var text []byte
	var stop error
	written := 1
	err := rows(func(line int, cells []string) bool {
		for ; written < line; written++ {
			text = append(text, gridDialect.newline)
		}
		text = appendGridRow(text, cells)
		stop = ctx.Err()
		if stop == nil {
			stop = r.checkUnpacked(int64(len(text)), r.size)
		}
		return stop == nil && (!r.namesOnly || len(text) < sampleBytes || r.opts.Footer > 0)
	})
	if err != nil {
		return err
	} else if stop != nil {
		return stop
	}
	r.opts.Decimal = cmp.Or(r.opts.Decimal, ".")
	return r.readDelimited(ctx, func() (*csvFile, error) {
		file := &textFile{reading: r, text: bytes.NewReader(text), line: 1}
		f := &csvFile{textFile: file, dialect: gridDialect, ragged: true}
		return f, f.skipToHeader()
	})
}

func appendGridRow(text []byte, cells []string) []byte {
	for i, cell := range cells {
		if i > 0 {
			text = append(text, gridDialect.separator)
		}
		cell = strings.TrimSpace(cell)
		if strings.ContainsAny(cell, "\"\r\x1e\x1f") {
			cell = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
		}
		text = append(text, cell...)
	}
	return text
}
