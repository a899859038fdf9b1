package tablefile

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tandem-fs/tandem/internal/data/table"
)

func TestLIBSVMNamesColumnsByTheIndicesThatOccur(t *testing.T) {
	const text = "# zero-based\r\n-1\r\n+1 qid:7 10:2 0:1 # unsorted\r\n1.0 qid:8 2:0 4000000000:-3\r\n"
	want := []string{"label text: -1|1|1", "qid text: |7|8", "0 number: 0|1|0", "2 number: 0|0|0", "10 number: 0|2|0", "4000000000 number: 0|0|-3"}
	for _, name := range []string{"a.libsvm", "a.scale.t", "a.txt", "a"} {
		expect(t, save(t, name, text), Options{}, want...)
	}
}

func TestWordsForAMissingValueHoldInLIBSVMOfAnySize(t *testing.T) {
	for _, size := range []int{10, 3000} {
		var text strings.Builder
		text.WriteString("1 0:-999 1:lost\n")
		for row := range size {
			fmt.Fprintf(&text, "0 %d:1\n", row+2)
		}
		path := save(t, "a.svm", text.String())
		read, err := Read(t.Context(), path, Options{Settings: table.Settings{Missing: []string{"-999.0", "lost"}}})
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(read.Column("0").Dense()[:2], read.Column("1").Dense()[:2]); got != "[NaN 0] [NaN 0]" {
			t.Errorf("among %d rows, got %s", size, got)
		}
	}
}

var badLIBSVM = map[string]string{
	"1 1:1 1:2":       "the index 1 comes twice",
	"1,2 1:1":         "not one label",
	"1 1:":            "not an index and a value",
	"1 -1:2":          "not an index and a value",
	"1 2 3":           "not an index and a value",
	"1 1:1,5":         "is not a number",
	"1 1:1e999":       "infinite",
	"1 qid:1 qid:2":   "two qids",
	"1 cost:2 1:1 # ": "not an index and a value",
}

func TestBadLIBSVMIsRefusedByLine(t *testing.T) {
	for line, message := range badLIBSVM {
		expectError(t, save(t, "a.svm", "1 1:1\n\n"+line), Options{}, "line 3", message)
	}
}

func TestWideFilesStaySparse(t *testing.T) {
	const rows, columns, perRow = 2000, 100_000, 40
	random := rand.New(rand.NewPCG(1, 2))
	var libsvm, arff strings.Builder
	for index := range columns {
		fmt.Fprintf(&arff, "@attribute %d numeric\n", index)
	}
	arff.WriteString("@data\n")
	want := map[string]map[int]float64{}
	for row := range rows {
		var pairs []string
		for i := range perRow {
			name := fmt.Sprint(i*columns/perRow + random.IntN(columns/perRow))
			if want[name] == nil {
				want[name] = map[int]float64{}
			}
			want[name][row] = float64(1 + random.IntN(9))
			pairs = append(pairs, fmt.Sprint(name, ":", want[name][row]))
		}
		fmt.Fprintln(&libsvm, strings.Join(pairs, " "))
		fmt.Fprintf(&arff, "{%s}\n", strings.ReplaceAll(strings.Join(pairs, ","), ":", " "))
	}
	for name, text := range map[string]string{"wide.svm": libsvm.String(), "wide.arff": arff.String()} {
		read, err := Read(t.Context(), save(t, name, text), Options{Skip: func(name string) bool { return name == labelColumn }})
		if err != nil {
			t.Fatal(err)
		}
		bytes := int64(0)
		for _, c := range read.Columns {
			bytes += c.Bytes()
			for row, number := range want[c.Name] {
				if c.Number(row) != number || c.Rows() != rows {
					t.Fatalf("%s: row %d of %d of column %s is %v, want %v", name, row, c.Rows(), c.Name, c.Number(row), number)
				}
			}
		}
		if bytes != 12*rows*perRow {
			t.Errorf("%s: %d entries take %d bytes", name, rows*perRow, bytes)
		}
	}
}
