package source

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tandem-fs/tandem/internal/data/advice"
	"github.com/tandem-fs/tandem/internal/data/table"
	"github.com/tandem-fs/tandem/internal/data/tablefile"
	"github.com/tandem-fs/tandem/plan"
)

type files = map[string]string

// sourceOf writes some files in a new working folder, and returns the source of a plan with this data section.
func sourceOf(t *testing.T, data string, contents files) Source {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range contents {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	p, err := plan.Parse("plan.yaml", []byte("data: {label: label, "+data+"}\n"))
	if err != nil {
		t.Fatal(err)
	}
	return Of(p)
}

// A whole is all that reading every column of a source gives.
type whole struct {
	*table.Table
	rows  [len(Splits)]int
	notes []string
}

func readAll(t *testing.T, s Source) (whole, error) {
	t.Helper()
	o, err := s.Open(t.Context(), nil)
	if err != nil {
		return whole{}, err
	}
	kinds := Texts(s.Shared...)
	read, rows, err := o.Read(t.Context(), tablefile.Options{
		Kind:     func(name string) table.Kind { return kinds[name] },
		Skip:     func(string) bool { return false },
		Verbatim: s.plan.Data.ID,
	})
	return whole{read, rows, o.Notes}, err
}

// show spells out each column, with a bar between rows.
func show(read *table.Table) string {
	var columns []string
	for _, c := range read.Columns {
		cells := make([]string, read.Rows)
		for row := range cells {
			cells[row], _ = c.Text(row)
		}
		columns = append(columns, c.Name+"="+strings.Join(cells, "|"))
	}
	return strings.Join(columns, " ")
}

const twoViews = "files: [a.csv, b.csv]"

func TestFilesMakeOneTable(t *testing.T) {
	for name, c := range map[string]struct {
		data     string
		contents files
		want     string
	}{
		"splits match columns by name, whatever their case and order": {
			"train: a.csv, test: b.csv",
			files{"a.csv": "label,Dose\np,1\nq,2\n", "b.csv": "dose,LABEL\n3,q\n"},
			"label=p|q|q Dose=1|2|3",
		},
		"names that differ only in case stay apart in one file": {
			"train: a.csv, test: b.csv",
			files{"a.csv": "label,x,X\np,1,2\n", "b.csv": "X,x,label\n4,3,q\n"},
			"label=p|q x=1|3 X=2|4",
		},
		"the first split settles a column's kind": {
			"train: a.csv, test: b.csv",
			files{"a.csv": "label,code\np,abc\n", "b.csv": "label,code\nq,007\n"},
			"label=p|q code=abc|007",
		},
		"an index that a sparse file never names is zero": {
			"train: a.svm, test: b.svm",
			files{"a.svm": "1 2:5 10:6\n", "b.svm": "0 3:7\n"},
			"label=1|0 2=5|0 3=0|7 10=6|0",
		},
		"views are joined by id, in the order of the first": {
			"id: id, " + twoViews,
			files{"a.csv": "id,label\nr,p\ns,q\n", "b.csv": "id,x\ns,2\nr,1\n"},
			"id=r|s label=p|q x=1|2",
		},
		"views without an id are joined by row order, and may spell a label differently": {
			twoViews,
			files{"a.csv": "label,x\n1,5\n0,6\n", "b.csv": "label,y\n1.0,7\n0.0,8\n"},
			"label=1|0 x=5|6 y=7|8",
		},
		"a prefix spares the shared columns": {
			"files: [a.csv, {path: b.csv, prefix: b.}]",
			files{"a.csv": "label,x\np,1\n", "b.csv": "label,x\np,2\n"},
			"label=p x=1 b.x=2",
		},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := readAll(t, sourceOf(t, c.data, c.contents))
			if err != nil {
				t.Fatal(err)
			}
			if show(got.Table) != c.want {
				t.Errorf("got %s, want %s", show(got.Table), c.want)
			}
		})
	}
}

func TestRowsKeepTheirSplitAndPlace(t *testing.T) {
	got, err := readAll(t, sourceOf(t,
		"id: id, files: [{train: a.csv, test: a2.csv}, {train: b.jsonl, test: b2.jsonl}]", files{
			"a.csv": "id,label\nr,p\ns,q\n", "a2.csv": "id,label\n\nt,p\n",
			"b.jsonl": `{"id":"s","x":1}` + "\n" + `{"id":"r","x":2}`, "b2.jsonl": `{"id":"t"}`,
		}))
	if err != nil {
		t.Fatal(err)
	}
	if want := "id=r|s|t label=p|q|p x=2|1|"; show(got.Table) != want || got.rows != [...]int{2, 0, 1} {
		t.Errorf("got %s in splits of %v rows", show(got.Table), got.rows)
	}
	places := []string{got.Place(0), got.Place(2)}
	if !slices.Equal(places, []string{"a.csv line 2 with b.jsonl line 2", "a2.csv line 3 with b2.jsonl line 1"}) {
		t.Errorf("got the places %q", places)
	}
	if len(got.notes) != 1 || !strings.Contains(got.notes[0], `the test file never has the key "x"`) {
		t.Errorf("got the notes %q", got.notes)
	}
}

func TestFilesThatDoNotFitAreRefused(t *testing.T) {
	const first, byID = "id,label\nr,p\ns,q\n", "id: id, " + twoViews
	for _, c := range []struct {
		data, second, want string
		byRowOrder         bool
	}{
		{twoViews, "x\n1\n", "plan.yaml line 1: b.csv has 1 rows and a.csv has 2", true},
		{twoViews, "label\nq\np\n", `b.csv line 2: "label" is "q" here and "p" in a.csv line 2`, true},
		{twoViews, "id\nr\ns\n", `a.csv and b.csv both have a column "id": give the file a prefix`, false},
		{byID, "x\n1\n2\n", `b.csv has no column "id" to be joined by: add it, or run without data.id`, false},
		{byID, "id,x\nr,1\nr,2\n", `b.csv line 3: the id "r" is also that of b.csv line 2`, false},
		{byID, "id,x\nr,1\n,2\n", `b.csv line 3: the id "id" is missing`, false},
		{byID, "id,x\nr,1\n", `a.csv line 3: b.csv has no row with the id "s"`, false},
		{byID, "id,x\nr,1\ns,2\nt,3\nu,4\n", `a.csv has no row with the id "t" (likewise 1 other id)`, false},
		{byID, "id,label\ns,p\nr,p\n", `"label" is "p" here and "q" in a.csv line 3: correct one`, false},
		{"train: a.csv, test: b.csv", "label\np\n", `b.csv has no column "id", which the file of another`, false},
		{"train: a.csv, test: c.csv", "", "there is no file c.csv: correct data.test", false},
	} {
		_, err := readAll(t, sourceOf(t, c.data, files{"a.csv": first, "b.csv": c.second}))
		if err == nil || !strings.Contains(err.Error(), c.want) || errors.Is(err, ErrRowOrder) != c.byRowOrder {
			t.Errorf("got %v\nwant %s, and ErrRowOrder to be %t", err, c.want, c.byRowOrder)
		}
	}
}

func TestAdviceNamesTheFilesOwnKeyAndKeepsTheUsersWords(t *testing.T) {
	_, err := readAll(t, sourceOf(t, "files: [a.csv, data.sheet.csv]", files{
		"a.csv":          "label\np\nq\np\nq\n",
		"data.sheet.csv": "data.header\n1\nsee data.footer\n3\n4\n",
	}))
	const problem = `data.sheet.csv line 3, column "data.header": "see data.footer" is not a number, ` +
		"though most of the column is numbers; correct it, or set "
	want := problem + `data.files[1].missing: ["see data.footer"] or data.types: {"data.header": text}`
	if fmt.Sprint(err) != want {
		t.Errorf("got\n%v\nwant\n%s", err, want)
	}
	byName := advice.Wording{Setting: func(s advice.Setting) string { return s.Name }}
	if got := fmt.Sprint(byName.Apply(err)); got != problem+"missing or types" {
		t.Errorf("got\n%s", got)
	}
}

func TestNewRowsAreReadAsTheJobsWere(t *testing.T) {
	if saved, err := sourceOf(t, "path: a.csv, footer: 1", nil).Saved(); saved != nil || err != nil {
		t.Errorf("one plain file is saved as %s, with the error %v", saved, err)
	}
	saved, err := sourceOf(t, `path: a.csv, decimal: ",", footer: 1, missing: [gone]`, files{
		"new.csv": "X;y\n1,234;a\ngone;b\n", "new.svm": "1 1:1.5\n",
	}).Saved()
	var s Source
	if err := errors.Join(err, json.Unmarshal(saved, &s)); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{"new.csv": "x=1.234|", "new.svm": "1=1.5 9=0"} {
		kinds := map[string]table.Kind{"x": table.Number, "1": table.Number, "9": table.Number}
		got, err := s.Read(t.Context(), []string{path}, "", kinds, 1)
		if err != nil {
			t.Fatal(err)
		}
		if show(got) != want {
			t.Errorf("%s gives %s, want %s", path, show(got), want)
		}
	}
	other, err := s.For([]string{"new.tsv"})
	if want := (table.Settings{Missing: []string{"gone"}}); err != nil || !reflect.DeepEqual(other.Files[0].Settings, want) {
		t.Errorf("another kind of file gets %+v, with the error %v", other.Files, err)
	}
	if _, err := s.For([]string{"a", "b"}); err == nil {
		t.Error("two files stood for the job's one")
	}
}

func TestBlankRowsKeepFilesInStep(t *testing.T) {
	s := sourceOf(t, twoViews, files{"a.csv": "a,b\n1,1\n,\n3,3\n4,4\n", "b.csv": "c,d\n1,1\n2,2\n,\n4,4\n"})
	got, err := readAll(t, s)
	if err != nil {
		t.Fatal(err)
	}
	if want := "a=1||3|4 b=1||3|4 c=1|2||4 d=1|2||4"; show(got.Table) != want {
		t.Errorf("got %s, want %s", show(got.Table), want)
	}
}

func TestALaterSplitIsReadAsStrictlyAsTheFirst(t *testing.T) {
	s := sourceOf(t, "train: a.csv, test: b.csv", files{"a.csv": "label,x\np,96\n", "b.csv": "label,x\np,96%\n"})
	if _, err := readAll(t, s); !strings.Contains(fmt.Sprint(err), `b.csv line 2, column "x"`) {
		t.Errorf("a percentage among plain numbers gave %v", err)
	}
	s = sourceOf(t, "train: a.csv, test: b.csv", files{"a.csv": "x\n70 kg\n", "b.csv": "x\n154 lb\n"})
	_, err := s.Read(t.Context(), nil, "", map[string]table.Kind{"x": table.Number}, 1)
	if !strings.Contains(fmt.Sprint(err), "one unit") {
		t.Errorf("two units gave %v", err)
	}
}

func TestMemoryGrowsWithTheColumns(t *testing.T) {
	allocated := func(columns int) float64 {
		var header, row strings.Builder
		for i := range columns {
			fmt.Fprintf(&header, ",x%d", i)
			row.WriteString(",1")
		}
		text := "label" + header.String() + "\np" + row.String() + "\n"
		s := sourceOf(t, "train: a.csv, test: b.csv", files{"a.csv": text, "b.csv": text})
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		if _, err := readAll(t, s); err != nil {
			t.Fatal(err)
		}
		runtime.ReadMemStats(&after)
		return float64(after.TotalAlloc - before.TotalAlloc)
	}
	if growth := allocated(8000) / allocated(2000); growth > 5 {
		t.Errorf("four times the columns take %.1f times the memory", growth)
	}
}

func TestManyKindsOfWordsAmongNumbersAreNotCalledMissing(t *testing.T) {
	text := "ticket\n"
	for i := range 10 {
		text += fmt.Sprintf("%d\n%d\nPC %d\n", 100+i, 200+i, i)
	}
	_, err := readAll(t, sourceOf(t, "path: a.csv", files{"a.csv": text}))
	const want = `a.csv line 4, column "ticket": "PC 0" is not a number, nor are 9 more cells of many kinds, ` +
		`though most of the column is numbers; set data.types: {"ticket": text} or data.exclude: ["ticket"]`
	if fmt.Sprint(err) != want {
		t.Errorf("got\n%v\nwant\n%s", err, want)
	}
}
