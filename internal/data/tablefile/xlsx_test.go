package tablefile

import (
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
