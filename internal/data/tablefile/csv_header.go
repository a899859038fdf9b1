package tablefile

import (
	"bytes"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"

	"github.com/tandem-fs/tandem/internal/data/advice"
)

// A sampleRow is one of the first rows of a file, which may be a title, the header or data.
type sampleRow struct {
	cells []span
	// start and end are its place in the block, and used counts the cells that are not empty.
	start, end, line, used int
}

// firstRows splits the first rows that are not blank, and leaves f.rest starting with them.
func (f *csvFile) firstRows() (rows []sampleRow, err error) {
	var block []byte
	for len(rows) == 0 {
		block, err = f.next(block, 1, f.wholeRows)
		if err != nil {
			return nil, err
		} else if len(block) == 0 {
			return nil, f.empty()
		}
		for at := 0; at < len(block) && len(rows) < sampleRows; {
			row := sampleRow{start: at, line: f.line}
			row.cells, at, err = f.row(nil, block, at)
			if err != nil && len(rows) == 0 {
				return nil, err
			} else if err != nil {
				break // the rows before it show the header, and reading will come to it
			}
			for _, cell := range row.cells {
				row.used += min(len(cell.in(block)), 1)
			}
			row.end = at
			if row.used > 0 {
				rows = append(rows, row)
			}
		}
	}
	f.rest = append(block, f.rest...)
	return rows, nil
}

// readHeader names the columns, and goes on to the first row of data.
func (f *csvFile) readHeader() error {
	rows, err := f.firstRows()
	if err != nil {
		return err
	}
	text, titles := f.rest, 0
	if f.opts.Header == 0 {
		titles = countTitles(rows, text)
	}
	head, data := rows[titles], rows[titles+1:]
	f.headerLine = head.line
	f.line = head.line
	f.rest = text[head.start:]
	if f.opts.Header < 0 {
		for column := range widest(rows, text) {
			f.header = append(f.header, strconv.Itoa(column+1))
		}
		return f.rename(len(f.header))
	}
	f.line += bytes.Count(text[head.start:head.end], []byte{f.newline})
	f.rest = text[head.end:]
	f.header = head.names(text)
	if len(f.header) > 1 {
		f.headerText = string(bytes.TrimSpace(text[head.start:head.end]))
	}
	if f.opts.Header == 0 && (looksLikeData(f.header, titles > 0) || f.namesRecur(data, text)) {
		return f.lineError(head.line, "%s looks like data, not like the names of columns; "+
			"set %v if the file has no header, or else to the header's line",
			f.quoteRow(head.cells, text), advice.Set("header", "none"))
	}
	width := widest(data, text)
	if width == len(f.header)+1 && (f.opts.Rename[1] != "" || !f.ragged && hasRowNames(head, data, text)) {
		f.header = slices.Insert(f.header, 0, "")
	}
	return f.rename(max(width, len(f.header)))
}

func (r sampleRow) names(text []byte) (names []string) {
	for _, cell := range r.cells[:filled(r.cells, text)] {
		names = append(names, string(bytes.TrimSpace(cell.in(text))))
	}
	if text[r.start] == '#' && len(names[0]) > 2 && names[0][1] == ' ' { // as NumPy writes a header
		names[0] = names[0][2:]
	}
	return names
}

func (r sampleRow) startsQuoted(text []byte) bool {
	return r.cells[0].end > r.cells[0].start && text[r.cells[0].start] == '"'
}

func widest(rows []sampleRow, text []byte) (width int) {
	for _, row := range rows {
		width = max(width, filled(row.cells, text))
	}
	return width
}

// countTitles counts the rows above the header: titles and notes, which fill no more than half
// as many cells as a row of data does, and comments. It leaves a header and a row.
func countTitles(rows []sampleRow, text []byte) int {
	var used []int
	for _, row := range rows[len(rows)/2:] {
		used = append(used, row.used)
	}
	slices.Sort(used)
	usual := used[3*len(used)/4]
	for i, row := range rows[:max(len(rows)-2, 0)] {
		next := rows[i+1]
		indexed := row.used == usual-1 && len(row.cells[0].in(text)) == 0
		// A header may start with # too. It is then the last such line, and no wider than the next.
		inComments := text[next.start] == '#' && text[rows[len(rows)-1].start] != '#'
		wider := row.used > 1 && len(row.cells) > len(next.cells)
		comment := text[row.start] == '#' && (inComments || wider)
		if !comment && (2*row.used > usual || indexed) {
			return i
		}
	}
	return max(len(rows)-2, 0)
}

// looksLikeData reports whether names are mostly numbers, other than a rising series such as
// years or wavelengths. Below a title, where the header is less sure, any such number counts.
func looksLikeData(names []string, belowTitle bool) bool {
	var numbers []float64
	for _, name := range names {
		if number, ok := parseCell([]byte(name)); ok && !math.IsNaN(number) {
			numbers = append(numbers, number)
		}
	}
	if len(numbers) < 2 {
		return belowTitle && len(numbers) == 1
	}
	rising := slices.IsSorted(numbers) && len(slices.Compact(slices.Clone(numbers))) == len(numbers)
	return !rising && (belowTitle || 2*len(numbers) > len(names))
}

// namesRecur reports whether most names are numbers, or words that turn up below as one category among others.
func (f *csvFile) namesRecur(data []sampleRow, text []byte) bool {
	var numbers, categories int
	for column, name := range f.header {
		if _, ok := parseCell([]byte(name)); ok {
			numbers += min(len(name), 1)
			continue
		}
		var same, other bool
		for _, row := range data {
			if column < len(row.cells) && string(bytes.TrimSpace(text[row.start:row.end])) != f.headerText {
				cell := row.cells[column].in(text)
				same = same || string(cell) == name
				other = other || len(cell) > 0 && string(cell) != name
			}
		}
		categories += oneIf(same && other)
	}
	return len(f.header) > 1 && categories > 0 && 2*(numbers+categories) > len(f.header)
}

// hasRowNames recognises R's write.table, whose header has no cell above the quoted row names.
func hasRowNames(head sampleRow, data []sampleRow, text []byte) bool {
	seen := map[string]bool{}
	for _, row := range data {
		if len(row.cells) != len(head.cells)+1 || !row.startsQuoted(text) {
			return false
		}
		seen[string(row.cells[0].in(text))] = true
	}
	return head.startsQuoted(text) && len(seen) == len(data)
}

// rename applies Settings.Rename to a table of so many columns.
func (f *csvFile) rename(width int) error {
	for _, position := range slices.Sorted(maps.Keys(f.opts.Rename)) {
		if position < 1 || position > width {
			return advice.Errorf("%s has the columns 1 to %d, but %v names column %d; correct it",
				f.Path, width, advice.Key("rename"), position)
		}
		f.header = append(f.header, make([]string, max(position-len(f.header), 0))...)
		f.header[position-1] = f.opts.Rename[position]
	}
	return nil
}

// indexName matches no name at all, and those that pandas and readr give an index which they read back.
var indexName = regexp.MustCompile(`^(Unnamed: 0(\.\d+)?|\.\.\.1|)$`)
