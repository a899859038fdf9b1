package tablefile

import "fmt"

// A locator tells a user where in a file a row is.
type locator struct {
	path string
	// lines gives the line on which each row of a text file starts.
	lines []int
	// sheet is set if the lines are the rows of a worksheet.
	sheet bool
}

// place is "data.csv line 12" or "data.parquet row 11", for a row counted from 0.
func (l locator) place(row int) string {
	if row < len(l.lines) {
		return l.at(l.lines[row])
	}
	return fmt.Sprintf("%s row %d", l.path, row+1)
}

// at is the place of a line of text.
func (l locator) at(line int) string { return l.path + " " + l.lineName(line) }

// lineName is "line 12", or "row 12" of a worksheet.
func (l locator) lineName(line int) string {
	if l.sheet {
		return fmt.Sprintf("row %d", line)
	}
	return fmt.Sprintf("line %d", line)
}
