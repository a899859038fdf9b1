package tablefile

import (
	"regexp"
	"strings"

	"github.com/xuri/excelize/v2"
)

// The number formats that show ISO 8601.
const (
	sheetDate  = `yyyy\-mm\-dd`
	sheetClock = `hh:mm:ss`
	sheetBoth  = sheetDate + `"T"` + sheetClock
)

// restyle has the workbook show dates and times in ISO 8601, and every other cell without its format.
// A date is only a number whose format says so.
func (w *workbook) restyle() {
	styles := w.book.Styles
	if styles.CellXfs == nil {
		return
	}
	codes := map[int]string{}
	if styles.NumFmts != nil {
		for _, custom := range styles.NumFmts.NumFmt {
			codes[custom.NumFmtID] = custom.FormatCode
		}
	}
	own, unknown := len(styles.CellXfs.Xf), -1
	ids := map[string]*int{"": &unknown}
	for _, code := range []string{sheetDate, sheetClock, sheetBoth} {
		if style, err := w.book.NewStyle(&excelize.Style{CustomNumFmt: &code}); err == nil {
			ids[code] = styles.CellXfs.Xf[style].NumFmtID
		}
	}
	for i, style := range styles.CellXfs.Xf[:own] {
		if style.NumFmtID != nil {
			styles.CellXfs.Xf[i].NumFmtID = ids[isoFormat(*style.NumFmtID, codes[*style.NumFmtID])]
		}
	}
}

var (
	// formatLiteral is what a number format shows as it is, or takes for a colour or a language.
	formatLiteral = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]]*\]|general|am/pm`)
	elapsedTime   = regexp.MustCompile(`\[(h+|m+|s+)\]`)
)

// isoFormat returns the ISO 8601 counterpart of a format, or "" if it shows no date or time.
// Formats without a code are the numbered ones of ECMA-376, part 1, 18.8.30.
func isoFormat(id int, code string) string {
	code = strings.ToLower(code)
	letters := formatLiteral.ReplaceAllString(code, "")
	clock := strings.ContainsAny(letters, "hs")
	date := strings.ContainsAny(letters, "yd") || !clock && strings.Contains(letters, "m")
	if code == "" {
		clock = 18 <= id && id <= 22 || 32 <= id && id <= 35 || id == 45 || id == 47
		date = 14 <= id && id <= 17 || id == 22 || 27 <= id && id <= 31 || id == 36 || 50 <= id && id <= 58
	}
	switch {
	case elapsedTime.MatchString(code): // a duration is a number of days
		return ""
	case date && clock:
		return sheetBoth
	case date:
		return sheetDate
	case clock:
		return sheetClock
	}
	return ""
}
