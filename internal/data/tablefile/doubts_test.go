package tablefile

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tandem-fs/tandem/internal/data/table"
)

// inFormats saves columns as CSV, JSON Lines, Parquet and a workbook.
func inFormats(t *testing.T, columns ...*table.Column) []string {
	t.Helper()
	var lines, parquet bytes.Buffer
	if err := WriteJSONLines(&lines, columns); err != nil {
		t.Fatal(err)
	} else if err := WriteParquet(&parquet, columns); err != nil {
		t.Fatal(err)
	}
	rows := make([][]any, 1+columns[0].Rows())
	for _, c := range columns {
		rows[0] = append(rows[0], c.Name)
		for row := range c.Rows() {
			rows[row+1] = append(rows[row+1], jsonValue(c, row))
		}
	}
	var text strings.Builder
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			if cell != nil {
				cells[i] = fmt.Sprint(cell)
			}
		}
		text.WriteString(strings.Join(cells, ",") + "\n")
	}
	return []string{
		save(t, "a.csv", text.String()), save(t, "a.jsonl", lines.String()), save(t, "a.parquet", parquet.String()),
		saveWorkbook(t, worksheet{name: "data", rows: rows}),
	}
}

// series spells the numbers from 1 to n, and goes on with more.
func series(format string, n int, more ...string) (values []string) {
	for i := range n {
		values = append(values, fmt.Sprintf(format, i+1))
	}
	return append(values, more...)
}

func TestACodeForMissingIsRefusedInEveryFormat(t *testing.T) {
	paths := append(inFormats(t, table.NewNumbers("1", []float64{70, -999, 64, 81, -999})),
		save(t, "a.svm", "a 1:70\na 1:-999\na 1:64\na 1:81\na 1:-999\n"),
		save(t, "a.arff", "@relation r\n@attribute 1 numeric\n@data\n70\n-999\n64\n81\n-999\n"))
	for _, path := range paths {
		opts := only("1", "")
		opts.Header = 1
		expectError(t, path, opts, "-999 looks like a code", "64 to 81", `data.missing: ["1=-999"]`, `{"1": number}`)
		for _, word := range []string{"-999", "1=-999"} {
			opts.Missing = []string{word}
			expect(t, path, opts, "1 number: 70||64|81|")
		}
		opts.Missing = []string{"2=-999"}
		expectError(t, path, opts, "-999 looks like a code")

		opts = only("1", table.Number)
		opts.Header = 1
		expect(t, path, opts, "1 number: 70|-999|64|81|-999")
		opts.Inferred = func(string) bool { return true }
		expectError(t, path, opts, "-999 looks like a code")
	}
}

func TestAWordForMissingMayBeHeldToOneColumn(t *testing.T) {
	path := save(t, "a.csv", "Smoker,score,a=b,x,X\n9,9,<=5,9,9\nrefused,3,9,1,1\n2,4,k=v,2,2\n")
	for column, want := range map[string]string{
		"Smoker": "Smoker number: ||2", "score": "score number: 9|3|4", "a=b": "a=b number: |9|",
		"x": "x number: |1|2", "X": "X number: 9|1|2",
	} {
		opts := only(column, "")
		opts.Missing = []string{"smoker=9", "smoker=refused", "a=b=<=5", "k=v", "x=9"}
		expect(t, path, opts, want)
	}
}

func TestNearlyNumbersAreRefusedAndThenReadInEveryFormat(t *testing.T) {
	for name, c := range map[string]struct {
		values        []string
		problem, unit string
		first         float64
	}{
		"units":   {series("%d.5 kg", 12), `"1.5 kg" is a number with a unit`, "kg", 1.5},
		"degrees": {series("-%d°C", 12), `"-1°C" is a number with a unit`, "°C", -1},
		"months":  {[]string{"2021-07", "2021-08", "2022-01"}, `"2021-07" is a month`, "month", 2021.5},
		"named":   {[]string{"Apr-21", "May-21", "Jan-22"}, `"Apr-21" is a month`, "month", 2021.25},
		"limits":  {append(slices.Repeat([]string{"<3"}, 20), "4.5", "7", "12", ">90"), `"<3" is a limit`, "", 3},
	} {
		t.Run(name, func(t *testing.T) {
			for _, path := range inFormats(t, table.NewTexts("x", c.values)) {
				expectError(t, path, Options{}, c.problem, `data.types: {"x": number}`, `data.types: {"x": text}`)
				expect(t, path, only("x", table.Text), "x text: "+strings.Join(c.values, "|"))
				read, err := Read(t.Context(), path, only("x", table.Number))
				if err != nil {
					t.Fatal(err)
				} else if x := read.Columns[0]; x.Numbers[0] != c.first || x.Unit != c.unit {
					t.Errorf("%s: got %v in %q", path, x.Numbers[0], x.Unit)
				}
			}
		})
	}
}

func TestManyTimesAreHoursInEveryFormat(t *testing.T) {
	inferred := only("x", table.Number)
	inferred.Inferred = func(string) bool { return true }
	for format, first := range map[string]float64{
		"%02d:30": 1.5, "%d:15:00 PM": 13.25, "%02d:45:00.000+02": 1.75, "-%02d:30:00": -1.5,
		"%d days 06:00:00": 30, "-%d days +06:00:00": -18, "PT%d800S": 0.5, "-P%dDT2H": -26,
	} {
		for _, path := range inFormats(t, table.NewTexts("x", series(format, many, "NA"))) {
			for _, opts := range []Options{{}, inferred} {
				if read, err := Read(t.Context(), path, opts); err != nil {
					t.Error(err)
				} else if x := read.Columns[0]; x.Kind != table.Number || x.Numbers[0] != first {
					t.Errorf("%s in %s: got %s, want %v first", format, path, show(t, read), first)
				}
			}
		}
	}
}

func TestListsWrittenAsTextAreRefused(t *testing.T) {
	path := save(t, "a.tsv", "x\ty\n"+strings.Join(series("[a, b%d]\t1\n", many), ""))
	expectError(t, path, Options{}, `line 2, column "x": "[a, b1]" is a list`, `{"x": text}`)
	records := series(`{"version":1,"hits":[%d]}`, many)
	path = save(t, "a.tsv", "x\ty\n"+strings.Join(records, "\t1\n")+"\t1\n")
	expect(t, path, only("x", ""), "x text: "+strings.Join(records, "|"))
}

func TestStrayWordsAreListedTogether(t *testing.T) {
	for _, values := range [][]string{
		series("2021-03-%02d", 6, "unknown", "0000-00-00"),
		series("%d/3/2021 08:00", 6, "unknown", "0000-00-00"),
		series("%d Mar 2021", 6, "unknown", "0000-00-00"),
		series("%d:30", many, "unknown", "0000-00-00"),
		series("%d.5", 6, "unknown", "0000-00-00"),
		series("%d.5", 12, append(slices.Repeat([]string{"unknown"}, 30), "0000-00-00")...),
	} {
		for _, path := range inFormats(t, table.NewTexts("x", values)) {
			expectError(t, path, Options{}, `"unknown" is not a`, `data.missing: ["unknown", "0000-00-00"]`)
		}
	}
}

func TestCategoriesThatHoldDigitsAreRead(t *testing.T) {
	for _, values := range [][]string{
		{"5 mg", "10 mg", "20 mg"}, {"<18", "18-65", ">65"}, {"<=50K", ">50K"}, {"09:00", "14:00"},
		{"1Story", "2Story", "1.5Fin", "SLvl"}, series("P%03d", 30), series("2021-03-%02d", 20), series("1.2.%d", 20, "dev"),
		series("%dth", 20, "21st", "22nd", "23rd"),
	} {
		for _, path := range inFormats(t, table.NewTexts("x", values)) {
			expect(t, path, Options{}, "x text: "+strings.Join(values, "|"))
		}
	}
}

func TestAColumnOfNumbersHasOneUnit(t *testing.T) {
	for problem, values := range map[string][]string{
		`"160 lb" has another unit than "70 kg"`:  {"70 kg", "160 lb"},
		`"5 €" has another unit than "$4"`:        {"$4", "5 €"},
		`"1:02:03" has another unit than "59:30"`: {"59:30", "1:02:03"},
		`"1O" is not a number like the others`:    {"12", "1O"},
	} {
		for _, path := range inFormats(t, table.NewTexts("x", values)) {
			expectError(t, path, only("x", table.Number), problem)
		}
	}
	inferred := only("x", table.Number)
	inferred.Inferred = func(string) bool { return true }
	for _, path := range inFormats(t, table.NewTexts("x", []string{"5%", "7%"})) {
		expectError(t, path, inferred, `"5%" is not a number`, `data.types: {"x": number}`)
	}
	expect(t, save(t, "a.csv", "x;c\n72,5 kg;a\n1.200 kg;b\nNA;c\n"), only("x", table.Number), "x number: 72.5|1200|")
}

func TestCodesWithLeadingZerosNeedAType(t *testing.T) {
	path := save(t, "a.csv", "zip,row,month\n10001,001,01\n02139,002,01\n10001,003,02\n")
	expectError(t, path, Options{}, `line 3, column "zip": "02139"`, `{"zip": text}`)
	expect(t, path, only("zip", table.Number), "zip number: 10001|2139|10001")
	expect(t, path, only("row", ""), "row number: 1|2|3")
	expect(t, path, only("month", ""), "month number: 1|1|2")
}

func TestBlankRowsAreKeptWhereRowsMustLineUp(t *testing.T) {
	keep := Options{KeepBlankRows: true}
	texts := table.NewTexts("c", []string{"", "a", "", "", "b"})
	for _, path := range inFormats(t, texts, table.NewTexts("d", []string{"", "x", "", "", "y"})) {
		expect(t, path, keep, "c text: |a|||b", "d text: |x|||y")
	}
	for _, path := range inFormats(t, texts) {
		expect(t, path, keep, "c text: |a|||b")
	}
	path := save(t, "a.csv", ",\nx,c\n,\nmg,\n1,a\n\n,\n2,b\n,\nSum,\n,\n")
	keep.Settings = table.Settings{Subheader: 1, Footer: 1}
	expect(t, path, keep, "x number: 1||2", "c text: a||b")
	expect(t, path, Options{Settings: keep.Settings}, "x number: 1|2", "c text: a|b")

	const pairs = blockBytes / 3 // some blank row ends a block
	read, err := Read(t.Context(), save(t, "a.csv", "x,c\n"+strings.Repeat(",\n1,ab\n", pairs)), Options{KeepBlankRows: true})
	if err != nil || read.Rows != 2*pairs || read.Columns[0].Numbers[2*pairs-1] != 1 || len(read.Columns[1].Codes) != pairs {
		t.Errorf("rows were lost, with the error %v", err)
	}
}

// expectProblems wants one line for each part, in order, on any number of threads.
func expectProblems(t *testing.T, path string, parts ...string) {
	t.Helper()
	for _, threads := range []int{1, 7} {
		_, err := Read(t.Context(), path, Options{Threads: threads})
		lines := strings.Split(fmt.Sprint(err), "\n")
		if !slices.EqualFunc(lines, parts, strings.Contains) {
			t.Errorf("got\n%v\nwant lines with %q", err, parts)
		}
	}
}

func TestAllProblemsAreReportedAtOnce(t *testing.T) {
	var columns []*table.Column
	var parts []string
	for _, name := range series("x%02d", maxBadColumns+2) {
		columns = append(columns, table.NewNumbers(name, []float64{1, 2, -999, -999}))
		parts = append(parts, fmt.Sprintf("column %q", name))
	}
	for _, path := range inFormats(t, columns...) {
		expectProblems(t, path, append(parts[:maxBadColumns:maxBadColumns], "problems in 2 more columns")...)
	}
	expectProblems(t, save(t, "a.csv", "x,y,z\n1,5%,a\n2,6%\n?!,7%,\xe9\n3,8%,b,c\n4,9%,d\n5,1%,e\n6,2%,f\n"),
		"line 3: ", "line 5: ", `line 4, column "x"`, `line 2, column "y"`, `line 4, column "z"`)
	expectProblems(t, save(t, "a.csv", "x,x,y,y\n1,2,3,4\n"), `both named "x"`, `both named "y"`)
	expectProblems(t, save(t, "a.jsonl", `{"x":1,"y":[[1]]}`+"\n"+`{"x":2,"z"`+"\n"+`{"x":["a"],"z":1,"z":2}`),
		"line 2: ", `line 3, column "z"`, `line 3, column "x"`, `line 1, column "y"`)
	expectProblems(t, save(t, "a.svm", "a 1:1\na 1:x\nb 2\nb 1:inf\n"), "line 2: ", "line 3: ", `line 4, column "1"`)
	expectProblems(t, save(t, "a.arff", "@relation r\n@attribute c {a}\n@data\nb\na\nd\n"), "line 4", "line 6")

	short := strings.Repeat("1\n", maxBadRows+3)
	expectProblems(t, save(t, "a.csv", "x,y\n1,2\n"+short+strings.Repeat("1,2\n", 40)),
		append(slices.Repeat([]string{"has 1 cell"}, maxBadRows), "problems in 3 more rows")...)
	expectProblems(t, save(t, "a.csv", "x,y\n"+short), "line 2: ")
}
