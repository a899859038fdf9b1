package draft

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tandem-fs/tandem/internal/data/table"
	"github.com/tandem-fs/tandem/plan"
)

const madeRows = 100

func texts(name string, value func(row int) string) *table.Column {
	values := make([]string, madeRows)
	for row := range values {
		values[row] = value(row)
	}
	return table.NewTexts(name, values)
}

// cycle repeats some words down a column.
func cycle(name string, words ...string) *table.Column {
	return texts(name, func(row int) string { return words[row%len(words)] })
}

func numbers(name string, value func(row int) float64) *table.Column {
	values := make([]float64, madeRows)
	for row := range values {
		values[row] = value(row)
	}
	return table.NewNumbers(name, values)
}

func measures(names ...string) []*table.Column {
	var columns []*table.Column
	for _, name := range names {
		columns = append(columns, numbers(name, func(row int) float64 { return float64(row%7) / 4 }))
	}
	return columns
}

func tableOf(columns ...*table.Column) *table.Table {
	t := &table.Table{Rows: madeRows, Columns: columns}
	for _, c := range columns {
		t.Names = append(t.Names, c.Name)
	}
	return t
}

func parse(t *testing.T, d *Draft) *plan.Plan {
	t.Helper()
	p, err := plan.Parse("p.yaml", d.Text())
	if err != nil {
		t.Fatalf("%v\n%s", err, d.Text())
	}
	return p
}

// drafted returns the plan for one file, whose first column is the label.
func drafted(t *testing.T, columns ...*table.Column) *plan.Plan {
	t.Helper()
	return parse(t, studied(t, Given{Label: columns[0].Name}, columns...))
}

func studied(t *testing.T, given Given, columns ...*table.Column) *Draft {
	t.Helper()
	rows := tableOf(columns...)
	d, err := New([]File{{Path: "t.csv", Columns: rows.Names}}, given)
	if err == nil {
		err = d.Study(rows, func(string) int { return 0 })
	}
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func label() *table.Column { return cycle("y", "cat", "dog") }

func TestTheLabelIsFoundByName(t *testing.T) {
	for _, c := range []struct{ columns, given, want string }{
		{"x Class", "", "Class"},
		{"x target", "X", "x"},
		{"x X", "X", "X"},
		{"x y", "", ErrNoLabel.Error()},
		{"class label", "", ErrNoLabel.Error()},
		{"x outcome", "outcom", `there is no column "outcom" for --label: did you mean "outcome"?`},
	} {
		d, err := New([]File{{Path: "t.csv", Columns: strings.Fields(c.columns)}}, Given{Label: c.given})
		got := fmt.Sprint(err)
		if err == nil {
			got = parse(t, d).Data.Label
		}
		if got != c.want || errors.Is(err, ErrNoLabel) != (c.want == ErrNoLabel.Error()) {
			t.Errorf("%q with --label %q: got %s, want %s", c.columns, c.given, got, c.want)
		}
	}
}

func TestFilesBecomeSplitsOrViews(t *testing.T) {
	for paths, want := range map[string]string{
		"aTest.csv a_train.csv dev.csv": "a_train.csv dev.csv aTest.csv",
		"dna dna.t":                     "dna  dna.t",
		"train.csv valid.csv":           "train.csv valid.csv ",
		"a/x.csv b/x.csv":               "by id: x x., x2 x2.,",
		"train.csv a.csv test.csv":      "train.csv and a.csv both seem to hold train rows",
		"dev.csv test.csv":              "no file seems to hold the training rows",
	} {
		var files []File
		for path := range strings.FieldsSeq(paths) {
			files = append(files, File{Path: path, Columns: []string{"id", "label", "n"}})
		}
		d, err := New(files, Given{})
		got := fmt.Sprint(err)
		switch {
		case err != nil:
		case d.files == nil:
			got = strings.Join(d.splits[:], " ")
		default:
			data := parse(t, d).Data
			got = "by " + data.ID + ":"
			for _, f := range data.Files {
				got += fmt.Sprintf(" %s %s,", f.Name, f.Prefix)
			}
		}
		if !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %q, want %q", paths, got, want)
		}
	}
}

func TestEachColumnFindsItsUse(t *testing.T) {
	p := drafted(t, label(), measures("x")[0], cycle("colour", "red", "green", "blue"),
		numbers("n", func(row int) float64 { return float64(row + 1) }),
		texts("ticket", func(row int) string { return fmt.Sprint("t", row) }),
		numbers("patient_id", func(row int) float64 { return float64(row / 4) }),
		cycle("breed", "cat:tabby", "dog:pug", "cat:manx", "dog:lab"),
		cycle("set", "Train", "train", "dev", "test"),
		cycle("unclear", "01/02/2020", "03/04/2020"),
		cycle("born", "25/02/2020", "03/04/2020"),
		texts("title", func(row int) string { return fmt.Sprintf("<p>what is the number %d</p>", row) }),
	)
	if p.Data.ID != "n" || p.Split.Column != "set" || p.Split.By != "" {
		t.Errorf("the id is %q and the split column %q", p.Data.ID, p.Split.Column)
	}
	if want := []string{"ticket", "patient_id", "breed", "unclear"}; !slices.Equal(p.Data.Exclude, want) {
		t.Errorf("excluded %q, want %q", p.Data.Exclude, want)
	}
	want := []plan.Feature{{Name: "born", Date: "born", Layout: "DD/MM/YYYY"}, {Name: "title", Text: "title", HTML: true}}
	if !reflect.DeepEqual(p.Features, want) {
		t.Errorf("features are %+v, want %+v", p.Features, want)
	}
}

func TestTheLabelsSetTheirRules(t *testing.T) {
	for words, want := range map[string]string{
		"cat,dog":     "/",
		"cat,Cat,dog": "merge/",
		"a,A,b":       "keep/",
		"cat,dog,NA":  "/drop",
		"cat,dog,":    "/drop",
	} {
		p := drafted(t, cycle("y", strings.Split(words, ",")...), measures("x")[0])
		if got := p.Data.SimilarLabels + "/" + p.Data.Unlabeled; got != want {
			t.Errorf("%s: got %s, want %s", words, got, want)
		}
	}
}

func TestNamesThatStartAlikeMakeViews(t *testing.T) {
	for names, want := range map[string]string{
		"a.1 a.2 b.1 b.2":     "a[a.*] b[b.*] [sffs]",
		"p1 p2 q1 q2 age":     "p[p[0-9]*] q[q[0-9]*] other[age] [sffs]",
		"*_1 *_2 b_1 b_*":     "*[[*]_*] b[b_**] [sffs]",
		"a.1 a.2 height mass": "[sffs]",
	} {
		p := drafted(t, append([]*table.Column{label()}, measures(strings.Fields(names)...)...)...)
		got := ""
		for _, view := range p.Views {
			got += fmt.Sprintf("%s%v ", view.Name, view.Groups)
		}
		got += fmt.Sprint(p.Strategies)
		if got != want {
			t.Errorf("%s: got %s, want %s", names, got, want)
		}
	}
}

func TestVeryWideViewsDoNotVote(t *testing.T) {
	d := &Draft{views: []proposedView{{columns: 4000}, {columns: 4000}}}
	if got := d.strategies(); got.text != "strategies: [sffs]" || !strings.HasPrefix(got.remark, "dual-sffs tries") {
		t.Errorf("got %+v", got)
	}
}

func TestTheSearchIsLeftToTheDefaults(t *testing.T) {
	rare := cycle("y", strings.Split("a,a,a,a,a,a,a,a,a,b", ",")...)
	p := drafted(t, append([]*table.Column{rare}, measures(strings.Split("abcdefghijklmnopqrstuvwx", "")...)...)...)
	for _, key := range []string{"learners", "metric", "search", "split"} {
		if p.Has(key) || !p.FitsTable() {
			t.Errorf("the draft sets %s, or has the defaults %q", key, p.Defaults)
		}
	}
}

func TestStudyRefusesWhatWouldMislead(t *testing.T) {
	ids := func(name string, step int) *table.Column {
		return texts(name, func(row int) string { return fmt.Sprint("s", row*step%madeRows) })
	}
	for want, rows := range map[string]*table.Table{
		"is it an id or a measurement?":            tableOf(ids("y", 1), ids("a", 1), ids("b", 1)),
		"hold the same values in different orders": tableOf(label(), ids("a", 1), ids("b", 3)),
		"<nil>": tableOf(label(), ids("a", 1), ids("b", 1)),
	} {
		d, err := New([]File{{"a.csv", []string{"y", "a"}}, {"b.csv", []string{"b"}}}, Given{Label: "y"})
		if err == nil {
			err = d.Study(rows, func(column string) int { return strings.Count(column, "b") })
		}
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestUsersTextStaysText(t *testing.T) {
	for _, text := range []string{"no", "007", "a: b", "x\nseed: 9", "# c", `"q"`, "*", "[a]", "é\t", "a\u2028seed: 9"} {
		p := drafted(t, cycle(text, text, "other"), numbers(text+"2", func(row int) float64 { return float64(row) }),
			measures(text + "3")[0])
		if p.Data.Label != text || p.Data.ID != text+"2" || p.Seed != 1 {
			t.Errorf("%q gives the label %q, the id %q and the seed %d", text, p.Data.Label, p.Data.ID, p.Seed)
		}
	}
}

func TestTheUsersSettingsReachThePlan(t *testing.T) {
	d, err := New([]File{{"t.txt", []string{"label"}}}, Given{
		Settings: table.Settings{
			Format: "csv", Delimiter: "\t", Decimal: ",", Header: -1, Subheader: -1, Footer: 2,
			Missing: []string{"-", "n/a"}, Rename: map[int]string{2: "a b"},
		},
		Types: map[string]string{"zip": "text"}, Exclude: []string{"x"},
	})
	if err != nil {
		t.Fatal(err)
	}
	want := plan.Data{
		Paths: plan.Paths{Path: "t.txt"}, Label: "label",
		Reading: plan.Reading{
			Format: "csv", Delimiter: "\t", Decimal: ",", Header: plan.NoHeader, Subheader: -1, Footer: 2,
			Missing: []string{"-", "n/a"}, Rename: map[int]string{2: "a b"},
		},
		Types: map[string]string{"zip": "text"}, Exclude: []string{"x"},
	}
	if got := parse(t, d).Data; !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
}

func TestCandidatesListTextsFirstAndTheLastColumnFirst(t *testing.T) {
	got := Candidates(tableOf(cycle("first", "a", "b"), cycle("set", "train", "test"), measures("x")[0],
		cycle("constant", "a"), numbers("grade", func(row int) float64 { return float64(row % 3) }), label()))
	if want := "\n  y has 2 values: cat, dog\n  first has 2 values: a, b\n  grade has 3 values: \"0\", \"1\", \"2\""; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestDraftingIsLinearInTheColumns(t *testing.T) {
	allocations := func(n int) float64 {
		columns := []*table.Column{label()}
		for i := range n {
			columns = append(columns, cycle(fmt.Sprintf("v%d.%d", i%2, i), "a", "b", "c"))
		}
		return testing.AllocsPerRun(1, func() { drafted(t, columns...) })
	}
	if small, large := allocations(500), allocations(2000); large > 5*small {
		t.Errorf("500 columns take %v allocations and 2,000 take %v", small, large)
	}
}

func TestFewUnitsAreEachTestedInTurn(t *testing.T) {
	for patients, want := range map[int]int{5: 5, 20: 5, 50: 0} {
		ids := numbers("patient_id", func(row int) float64 { return float64(row % patients) })
		s := drafted(t, label(), measures("x")[0], ids).Split
		if s.TestFolds != want || s.By != ids.Name {
			t.Errorf("%d patients: got %+v", patients, s)
		}
	}
}

func TestAColumnWithAGivenTypeIsNoUnit(t *testing.T) {
	rows := tableOf(label(), measures("x")[0], numbers("subject", func(row int) float64 { return float64(row / 4) }))
	d, err := New([]File{{"t.csv", rows.Names}}, Given{Label: "y", Types: map[string]string{"subject": "number"}})
	if err == nil {
		err = d.Study(rows, func(string) int { return 0 })
	}
	if err != nil {
		t.Fatal(err)
	}
	if p := parse(t, d); p.Split.By != "" || p.Data.Exclude != nil {
		t.Errorf("got\n%s", d.Text())
	}
}
