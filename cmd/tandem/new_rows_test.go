package main_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// A trainedJob has every column of its table in its model.
type trainedJob struct {
	t   *testing.T
	dir string
	// want is what it predicts of its own table.
	want string
}

// trainOn runs a job on a table, with these keys of data and these further lines in its plan.
func trainOn(t *testing.T, table, data, more string) trainedJob {
	t.Helper()
	dir := t.TempDir()
	writeFile(t, dir, "table.csv", table)
	if !strings.Contains(more, "strategies") {
		more += "\nstrategies: [all]"
	}
	writeFile(t, dir, "plan.yaml", "data: {path: table.csv, "+data+"}\ndefaults: paper\n"+more+"\n")
	tandemIn(t, dir, "run", "plan.yaml", "--out", "job", "--feature-cache", "off").expect(t, 0)
	return trainedJob{t, dir, tandemIn(t, dir, "predict", "job", "table.csv").expect(t, 0).stdout}
}

func (j trainedJob) apply(command, table string, flags ...string) outcome {
	j.t.Helper()
	path := writeFile(j.t, j.dir, "new.csv", table)
	return tandem(j.t, append([]string{command, filepath.Join(j.dir, "job"), path}, flags...)...)
}

func (j trainedJob) predictsAlike(table string, flags ...string) {
	j.t.Helper()
	if got := j.apply("predict", table, flags...).expect(j.t, 0).stdout; got != j.want {
		j.t.Errorf("other predictions for %.60q with %q", table, flags)
	}
}

func (j trainedJob) refuses(table string, parts ...string) {
	j.t.Helper()
	j.apply("predict", table).expect(j.t, 2, parts...)
	j.apply("transform", table).expect(j.t, 2, parts...)
}

// patients returns 60 rows under a header, if there is one. In the pattern of a row, C stands for the class,
// A and B for two numbers that tell of it, and W for one of two words that do.
func patients(header, pattern string, words ...string) string {
	words = append(words, "", "")
	return strings.TrimPrefix(sixtyRows(header, func(i int) string {
		class := i % 2
		return strings.NewReplacer(
			"C", []string{"ill", "well"}[class], "W", words[(class+min(i%7, 1))%2],
			"A", fmt.Sprint(20+10*class+i%13), "B", fmt.Sprint(230+20*class+i%31),
		).Replace(pattern)
	}), "\n")
}

func TestColumnsWithoutAHeaderNeverShift(t *testing.T) {
	first := trainOn(t, patients("", "C,A,B"), `header: none, label: "1"`, "")
	first.refuses(patients("", "A,B"), "2 columns", `--without "1"`)
	first.refuses(patients("", "A,B,C"), "where the job's file had the label")
	first.predictsAlike(patients("", "A,B"), "--without", "1")
	first.predictsAlike(patients("", "?,A,B"))
	first.refuses(patients("", "A,C,A,B"), "may have moved")
	first.apply("predict", patients("0,1,2", "C,A,B"), "--header", "1").expect(t, 2, "from 0")

	last := trainOn(t, patients("", "A,B,C"), `header: none, label: class, rename: {3: class}`, "")
	last.predictsAlike(patients("", "A,B"))
	last.refuses(patients("", "B,C"), "may be the label")
}

func TestRenamedColumnsNeverShift(t *testing.T) {
	j := trainOn(t, patients("class,,b", "C,A,B"), "label: class, rename: {2: a}", "")
	j.refuses(patients(",b", "A,B"), `--rename "N=a"`)
	j.refuses(patients("class,b,", "C,B,A"), "may have moved")
	j.predictsAlike(patients(",b", "A,B"), "--rename", "1=a")
	j.predictsAlike(patients("a,b", "A,B"))
	j.apply("predict", `{"a": 1, "b": 2}`, "--format", "jsonl", "--rename", "1=b").expect(t, 2, "for delimited text")

	index := trainOn(t, patients(",b,class", "A,B,C"), "label: class, rename: {1: a}", "")
	index.predictsAlike(patients(",b", "A,B"))
}

func TestLayoutFlagsGoByTheFormatThatTheJobGave(t *testing.T) {
	dir, table := t.TempDir(), patients("class,a", "C,A")
	writeFile(t, dir, "table.svm", table)
	writeFile(t, dir, "new.svm", strings.TrimSpace(table)+"\na note\n")
	writeFile(t, dir, "plan.yaml", "data: {path: table.svm, format: csv, label: class}\ndefaults: paper\nstrategies: [all]")
	tandemIn(t, dir, "run", "plan.yaml", "--out", "job", "--feature-cache", "off").expect(t, 0)
	want := tandemIn(t, dir, "predict", "job", "table.svm").expect(t, 0).stdout
	if got := tandemIn(t, dir, "predict", "job", "new.svm", "--footer", "1").expect(t, 0).stdout; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestANewFileHasItsOwnEncoding(t *testing.T) {
	j := trainOn(t, patients("class,city", "C,W", "K\xf6ln", "Z\xfcrich"), "label: class, encoding: windows-1252", "")
	j.predictsAlike(patients("city", "W", "Köln", "Zürich"))
	macRoman := patients("city", "W", "K\x9aln", "Z\x9frich")
	j.refuses(macRoman, `column "city"`, "--encoding")
	j.predictsAlike(macRoman, "--encoding", "macintosh")
}

func TestANewFileHasItsOwnDecimalMark(t *testing.T) {
	fractions := trainOn(t, patients("class;x", "C;1,B"), `label: class, decimal: ","`, "")
	fractions.predictsAlike(patients("class;x", "C;1.B"))
	fractions.predictsAlike(patients("class,x", "C,1.B0"))
	fractions.apply("predict", patients("class;x", "C;1.B"), "--decimal", ",").expect(t, 2, `column "x"`, "--decimal")

	thousands := trainOn(t, patients("class;x", "C;1.B"), `label: class, decimal: ","`, "")
	thousands.predictsAlike(patients("class;x", "C;1B"))
	thousands.predictsAlike(patients("class;x", "C;1,B"))
}

func TestNumbersKeepTheirUnit(t *testing.T) {
	j := trainOn(t, patients("class,x", "C,A"), "label: class", "")
	j.refuses(patients("x", "A%"), `column "x"`, "%")
	j.refuses("x\n25%\n", `column "x"`, "%")
	j.refuses(patients("x", "A000"), `--allow-shift "x"`)
	j.apply("predict", patients("x", "A000"), "--allow-shift", "x").expect(t, 0)
	j.apply("predict", patients("x", "A000"), "--allow-shift", "y").expect(t, 2, "no such column")

	j.refuses(patients("x", "A kg"), `"kg"`, "no named unit")

	masses := trainOn(t, patients("class,x", "C,A kg"), "label: class, types: {x: number}", "")
	masses.predictsAlike(patients("x", "A"))
	masses.predictsAlike(patients("x", "Akg"))
	masses.refuses("x\n55 lb\n", `"lb"`, "in kg")

	shares := trainOn(t, patients("class,x", "C,A%"), "label: class, types: {x: number}", "")
	shares.predictsAlike(patients("x", "0.A"))
	shares.refuses(patients("x", "A"), "same unit")
}

func TestCategoriesGoByTheirValue(t *testing.T) {
	j := trainOn(t, patients("class,smokes", "C,W", "No", "Yes"), "label: class", "")
	for _, words := range [][]string{{"no", "YES"}, {"No\u00a0", "Yes\u00a0"}, {"0", "1"}, {"False", "True"}} {
		j.predictsAlike(patients("smokes", "W", words...))
	}
	j.refuses(patients("class,smokes", "C,W"), `column "smokes"`, "empty")
	j.refuses(patients("smokes", "W", "1", "2"), `column "smokes"`, "never occurred")
	if got := j.apply("transform", "smokes\nyes\n").expect(t, 0).stdout; got != "smokes\nYes\n" {
		t.Errorf("transform wrote %q", got)
	}

	codes := trainOn(t, patients("class,ward", "C,W", "11", "12"), "label: class, types: {ward: text}", "")
	codes.predictsAlike(patients("ward", "W", "11.0", "12.0"))
}

func TestTheCategoryOfExpertsGoesByItsValue(t *testing.T) {
	// The two sites disagree on what x means, so only their experts can tell the classes apart.
	sites := func(one, other string) string {
		text := "class,site,x\n"
		for i := range 240 {
			class, site := i%2, i/2%2
			text += fmt.Sprintf("%c,%s,%c\n", "pq"[class], []string{one, other}[site], "uv"[class^site])
		}
		return text
	}
	j := trainOn(t, sites("North", "South"), "label: class, category: site", "strategies: [cbtl]")
	j.predictsAlike(sites("north", "SOUTH"))
	j.refuses(sites("N", "S"), `column "site"`, "never occurred")
	j.refuses(sites("", ""), `column "site"`, "empty")
}

func TestTheSourcesOfFeaturesAreHeldToo(t *testing.T) {
	const header = "class,note,day"
	j := trainOn(t, patients(header, "C,W,2023-01-05", "red sore throat", "fine and fit"), "label: class",
		"features: [{text: note, families: [words]}, {date: day}]")
	j.apply("predict", patients(header, "C,W,2031-07-09", "sore knee", "fit again")).expect(t, 0)
	j.refuses(patients(header, "C,,2023-01-05"), `column "note"`, "empty")
	j.refuses(patients(header, "C,W,", "red sore throat", "fine and fit"), `column "day"`, "empty")
	j.refuses(patients(header, "C,W,2023-01-05", "Hals tut weh", "alles gut"), `column "note"`, "never occurred")
}

func TestRowsFromAPrivateFileStayPrivate(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no modes")
	}
	j := trainOn(t, patients("class,x", "C,A"), "label: class", "")
	for _, command := range []string{"predict", "transform"} {
		out := filepath.Join(j.dir, command+".csv")
		j.apply(command, "x\n25\n", "--out", out).expect(t, 0)
		info, err := os.Stat(out)
		must(t, err)
		if mode := info.Mode().Perm(); mode != 0o600 {
			t.Errorf("%s wrote a file of mode %v", command, mode)
		}
	}
}

func TestPredictNamesTheWayBackToAModel(t *testing.T) {
	j := trainOn(t, patients("class,x", "C,A"), "label: class", "")
	models, err := filepath.Glob(filepath.Join(j.dir, "job", "models", "*"))
	must(t, err)
	must(t, os.WriteFile(models[0], []byte(strings.Replace(readFile(t, models[0]), "ill", "ilk", 1)), 0o600))
	j.refuses("x\n25\n", "tandem resume")
	must(t, os.Remove(filepath.Join(j.dir, "job", "result.json")))
	j.refuses("x\n25\n", "no finished job", "tandem resume")
}

func TestARowOfMissingValuesIsPredictedInItsPlace(t *testing.T) {
	j := trainOn(t, patients("class,a,b", "C,A,B"), "label: class", "")
	want := j.apply("predict", "a,b\n21,240\nNA,NA\n40,270\n").expect(t, 0).stdout
	if got := j.apply("predict", "a,b\n21,240\n,\n40,270\n").expect(t, 0).stdout; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
