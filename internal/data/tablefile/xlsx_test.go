package tablefile

import (
	"archive/zip"
	"bytes"
	"io"
	"regexp"
	"testing"
	"time"

	"github.com/tandem-fs/tandem/internal/data/table"

	"github.com/xuri/excelize/v2"
)

// A styled value has a number format: a built-in one by number, or a code.
type styled struct {
	value, format any
}

type formula string

// A number in digits is stored as it is, where the library would round it.
type digits string

type worksheet struct {
	name   string
	hidden bool
	rows   [][]any
	// merged lists ranges by their corners.
	merged [][2]string
}

func workbookOf(t testing.TB, from1904 bool, sheets ...worksheet) []byte {
	t.Helper()
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	book := excelize.NewFile()
	check(book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &from1904}))
	check(book.SetSheetName("Sheet1", sheets[0].name))
	for _, s := range sheets {
		_, err := book.NewSheet(s.name)
		check(err)
		check(book.SetSheetVisible(s.name, !s.hidden))
		for row, cells := range s.rows {
			for column, value := range cells {
				cell, _ := excelize.CoordinatesToCellName(column+1, row+1)
				check(setCell(book, s.name, cell, value))
			}
		}
		for _, corners := range s.merged {
			check(book.MergeCell(s.name, corners[0], corners[1]))
		}
	}
	data, err := book.WriteToBuffer()
	check(err)
	return data.Bytes()
}

func setCell(book *excelize.File, sheet, cell string, value any) error {
	switch value := value.(type) {
	case formula:
		return book.SetCellFormula(sheet, cell, string(value))
	case digits:
		return book.SetCellDefault(sheet, cell, string(value))
	case styled:
		var style excelize.Style
		if code, custom := value.format.(string); custom {
			style.CustomNumFmt = &code
		} else {
			style.NumFmt = value.format.(int)
		}
		id, err := book.NewStyle(&style)
		if err != nil {
			return err
		}
		defer func() { _ = book.SetCellStyle(sheet, cell, cell, id) }() // a failure shows in the values
		return setCell(book, sheet, cell, value.value)
	}
	return book.SetCellValue(sheet, cell, value)
}

func rowsWorkbook(t testing.TB) []byte {
	leapDay := time.Date(2024, 2, 29, 0, 0, 0, 0, time.UTC)
	return workbookOf(t, false, worksheet{name: "rows", rows: [][]any{
		{"dose", "visits", "price", "smoker", "city", "day", "seen"},
		{styled{1.5, "0"}, 3, styled{0.1, "0%"}, true, "Zürich", styled{leapDay, 14}, "2024-02-29T08:30:00Z"},
		{nil, 0, styled{-7.25, `#,##0.0 "days";[Red](0)`}, false, nil, styled{25568, "d mmm yy"}},
		{-2.25, "NA", nil, nil, `Oslo, "N"`},
		{0, 250, 12, true, styled{"Zürich", 14}, styled{leapDay, "[$-F800]dddd\\,\\ mmmm\\ dd"}},
	}})
}

func saveWorkbook(t *testing.T, sheets ...worksheet) string {
	return save(t, "book.xlsx", string(workbookOf(t, false, sheets...)))
}

func TestSheetCellsKeepTheirValues(t *testing.T) {
	moment := time.Date(2024, 2, 29, 8, 30, 15, 0, time.UTC)
	data := worksheet{name: "data", rows: [][]any{
		{"exact", "sum", "when", "clock", "span", "flag"},
		{digits("0.30000000000000004"), formula("E2*2"), styled{moment, 22}, styled{0.75, "h:mm AM/PM"}, styled{1.5, "[h]:mm"}, true},
		{1e-9, formula(`IF(E3>0,"",1)`), nil, nil, 2, false},
	}}
	flagAsText := Options{Kind: func(name string) table.Kind { return map[string]table.Kind{"flag": table.Text}[name] }}
	for _, from1904 := range []bool{false, true} {
		expect(t, save(t, "book.xlsx", string(workbookOf(t, from1904, data))), flagAsText,
			"exact number: 0.30000000000000004|1e-09", "sum number: 3|", "when text: 2024-02-29T08:30:15|",
			"clock text: 18:00:00|", "span number: 1.5|2", "flag text: TRUE|FALSE")
	}
	broken := worksheet{name: "data", rows: [][]any{{"x", "y"}, {1, formula("NOSUCH(A2)")}}}
	expectError(t, saveWorkbook(t, broken), Options{}, "cell B2", "no saved value")
}

func TestSheetsFollowTheRulesOfCSV(t *testing.T) {
	rows := [][]any{{"Trial of May"}, {}, {nil, " dose ", "note"}, {nil, 1, "two\nlines"}, {}, {nil, 2}, {nil, 3, "x"}}
	expect(t, saveWorkbook(t, worksheet{name: "data", rows: rows}), Options{}, "dose number: 1|2|3", "note text: two\nlines||x")
	rows = append(rows, []any{nil, "#DIV/0!", "y"})
	expectError(t, saveWorkbook(t, worksheet{name: "data", rows: rows}), Options{}, "row 8", "#DIV/0!")
}

func TestTheDecimalSettingSettlesNumbersTypedAsText(t *testing.T) {
	path := saveWorkbook(t, worksheet{name: "data", rows: [][]any{{"x", "y"}, {"0,5", 1.234}, {2.25, "1.234"}}})
	expectError(t, path, Options{}, "row 2", `"0,5"`)
	expect(t, path, Options{Settings: table.Settings{Decimal: ","}}, "x number: 0.5|2.25", "y number: 1.234|1234")
}

func TestTheSheetIsNamedOrTheOnlyTable(t *testing.T) {
	notes := worksheet{name: "Notes", rows: [][]any{{"About"}, {"Made by", "hand"}}}
	first := worksheet{name: "May", rows: [][]any{{"x", "y"}, {1, 2}}}
	second := worksheet{name: "June", rows: [][]any{{"x", "y"}, {3, 4}}}
	both := saveWorkbook(t, notes, first, second)
	expectError(t, both, Options{}, "data.sheet", `one of "May", "June"`)
	expect(t, both, Options{Settings: table.Settings{Sheet: "june"}}, "x number: 3", "y number: 4")
	expectError(t, both, Options{Settings: table.Settings{Sheet: "July"}}, `no sheet "July"`, `"Notes", "May", "June"`)
	second.hidden = true
	expect(t, saveWorkbook(t, notes, second, first), Options{}, "x number: 1", "y number: 2")
}

func TestMergedCellsHoldTheValueThatTheyShow(t *testing.T) {
	data := worksheet{name: "data", rows: [][]any{
		{"Trial of May"},
		{"left", "right", "note", "site"},
		{1, 2, "a", "North"},
		{3, nil, "b"},
		{4, 5, "tall"},
		{},
		{6, 7, "c"},
	}, merged: [][2]string{{"A1", "D1"}, {"D3", "D6"}, {"A4", "B4"}, {"A5", "A6"}, {"B5", "B6"}, {"C5", "C6"}}}
	expect(t, saveWorkbook(t, worksheet{name: "Notes"}, data), Options{},
		"left number: 1|3|4|6", "right number: 2|3|5|7", "note text: a|b|tall|c", "site text: North|North|North|")
}

// withSavedValues gives a workbook's formulas these values, in order.
func withSavedValues(t *testing.T, requestCalculation bool, sheet worksheet, values ...string) string {
	t.Helper()
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	data := workbookOf(t, false, sheet)
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	check(err)
	var saved bytes.Buffer
	out := zip.NewWriter(&saved)
	for _, file := range archive.File {
		part, err := file.Open()
		check(err)
		text, err := io.ReadAll(part)
		check(err)
		text = regexp.MustCompile(`( t="str")?><f>[^<]*</f>`).ReplaceAllFunc(text, func(cell []byte) []byte {
			value := values[0]
			values = values[1:]
			return []byte(string(bytes.TrimPrefix(cell, []byte(` t="str"`))) + "<v>" + value + "</v>")
		})
		if requestCalculation {
			text = bytes.Replace(text, []byte("<calcPr"), []byte(`<calcPr fullCalcOnLoad="1"`), 1)
		}
		w, err := out.Create(file.Name)
		check(err)
		_, err = w.Write(text)
		check(err)
	}
	check(out.Close())
	return save(t, "book.xlsx", saved.String())
}

func TestZerosThatStandInForAFormulasValueAreCalculated(t *testing.T) {
	data := worksheet{name: "data", rows: [][]any{
		{"x", "half", "day"},
		{3, formula("A2/2"), styled{formula("45000+B2*2"), 14}},
		{0, formula("B2+1")},
	}}
	want := []string{"x number: 3|0", "half number: 1.5|2.5", "day text: 2023-03-18|"}
	expect(t, withSavedValues(t, false, data, "0", "0", "0"), Options{}, want...)
	expect(t, withSavedValues(t, true, data, "1.5", "0", "0"), Options{}, want...)

	unknown := worksheet{name: "data", rows: [][]any{{"x", "y"}, {1, formula("NOSUCH(A2)")}, {2, formula("NOSUCH(A3)")}}}
	expectError(t, withSavedValues(t, true, unknown, "0", "0"), Options{}, "cell B2", "no saved value")
	expect(t, withSavedValues(t, false, unknown, "0", "4"), Options{}, "x number: 1|2", "y number: 0|4")
}

func TestASheetsRowIsShownWithCommas(t *testing.T) {
	path := saveWorkbook(t, worksheet{name: "data", rows: [][]any{{0.5, 0.25, "a"}, {1, 2, "b"}}})
	expectError(t, path, Options{}, `row 1: "0.5, 0.25, a" looks like data`)
}
