package tablefile

import (
	"bytes"
	"errors"
	"slices"
)

// A dialect is how a delimited file is punctuated. Beyond RFC 4180, spaces may surround a cell
// and a quote inside an unquoted cell is an ordinary character.
type dialect struct {
	separator, newline byte
}

// A span is the place of a cell in a block.
type span struct{ start, end int32 }

var (
	errOpenQuote  = errors.New("a quote is never closed")
	errAfterQuote = errors.New("text follows a closing quote")
	errTooWide    = errors.New("too many cells")
)

func (d dialect) isSpace(c byte) bool {
	return c == ' ' || (c == '\t' || c == '\r') && c != d.separator && c != d.newline
}

// closingQuote returns the position of the quote that matches the one at open, or -1.
func closingQuote(text []byte, open int) int {
	for at := open + 1; ; at += 2 {
		n := bytes.IndexByte(text[at:], '"')
		if n < 0 {
			return -1
		}
		at += n
		if at+1 == len(text) || text[at+1] != '"' {
			return at
		}
	}
}

// wholeRows returns the length of text up to its last line end outside quotes.
func (d dialect) wholeRows(text []byte) int {
	whole := 0
	for at := 0; ; {
		stretch, _, quoted := bytes.Cut(text[at:], []byte{'"'})
		if n := bytes.LastIndexByte(stretch, d.newline); n >= 0 {
			whole = at + n + 1
		}
		if !quoted {
			return whole
		}
		at += len(stretch)
		before := at - 1
		for before >= 0 && text[before] != d.separator && d.isSpace(text[before]) {
			before--
		}
		if before < 0 || text[before] == d.separator || text[before] == d.newline {
			at = closingQuote(text, at)
			if at < 0 {
				return whole
			}
		}
		at++
	}
}

// splitRow appends the cells of the row that starts at text[at], and returns where the next
// starts. A quoted cell's span keeps its quotes.
func (d dialect) splitRow(cells []span, text []byte, at int) ([]span, int, error) {
	line, _, _ := bytes.Cut(text[at:], []byte{d.newline})
	next := min(at+len(line)+1, len(text))
	line = bytes.TrimSuffix(line, []byte("\r"))
	for _, c := range []byte("\" \t\r") {
		if (c != d.separator || c == ' ') && bytes.IndexByte(line, c) >= 0 {
			return d.splitAnyRow(cells, text, at)
		}
	}
	n := bytes.Count(line, []byte{d.separator}) + 1
	if n > maxColumns {
		return d.splitAnyRow(cells, text, at)
	}
	cells = slices.Grow(cells, n)[:len(cells)+n]
	splitBare(cells[len(cells)-n:], line, d.separator, int32(at))
	return cells, next, nil
}

// splitBare fills row with the cells of a line that starts at offset and has no quotes or spaces.
// It has no branch on a cell's length, which a processor cannot foresee.
func splitBare(row []span, line []byte, separator byte, offset int32) {
	n := 0
	for i, c := range line {
		row[n].end = int32(i)
		n += oneIf(c == separator)
	}
	row[n].end = int32(len(line))
	start := offset
	for i, cell := range row {
		row[i] = span{start, offset + cell.end}
		start = offset + cell.end + 1
	}
}

// oneIf compiles to no branch.
func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// splitAnyRow is splitRow without its shortcut.
func (d dialect) splitAnyRow(cells []span, text []byte, at int) ([]span, int, error) {
	for most := len(cells) + maxColumns; len(cells) <= most; {
		for at < len(text) && text[at] <= ' ' && d.isSpace(text[at]) {
			at++
		}
		start, quoteEnd := at, 0
		if at < len(text) && text[at] == '"' {
			at = closingQuote(text, at) + 1
			if at == 0 {
				return cells, 0, errOpenQuote
			}
			quoteEnd = at
		}
		for at < len(text) && text[at] != d.separator && text[at] != d.newline {
			at++
		}
		end := at
		for end > start && text[end-1] <= ' ' && d.isSpace(text[end-1]) {
			end--
		}
		if quoteEnd > 0 && end != quoteEnd {
			return cells, 0, errAfterQuote
		}
		cells = append(cells, span{int32(start), int32(end)})
		at++
		if at > len(text) || text[at-1] == d.newline {
			return cells, min(at, len(text)), nil
		}
	}
	return cells, 0, errTooWide
}

// in returns the value of a cell of text.
func (s span) in(text []byte) []byte {
	cell := text[s.start:s.end]
	if len(cell) == 0 || cell[0] != '"' {
		return cell
	}
	return unquote(cell)
}

func unquote(cell []byte) []byte {
	cell = cell[1 : len(cell)-1]
	if bytes.IndexByte(cell, '"') >= 0 {
		cell = bytes.ReplaceAll(cell, []byte(`""`), []byte(`"`))
	}
	if bytes.IndexByte(cell, '\r') >= 0 {
		cell = bytes.ReplaceAll(cell, []byte("\r\n"), []byte("\n"))
	}
	return cell
}

// filled returns how many of a row's cells remain once the empty ones at its end are dropped.
func filled(cells []span, text []byte) int {
	n := len(cells)
	for n > 0 && len(cells[n-1].in(text)) == 0 {
		n--
	}
	return n
}
