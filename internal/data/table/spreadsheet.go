package table

import (
	"strconv"
	"strings"
)

// SpreadsheetText returns a cell for some text: with an apostrophe in front, if a spreadsheet would
// evaluate it. Plain numbers such as -1 are left alone.
func SpreadsheetText(text string) string {
	if text == "" || !strings.ContainsRune("=+-@\t\r", rune(text[0])) || text == "+" || text == "-" {
		return text
	}
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		return text
	}
	return "'" + text
}
