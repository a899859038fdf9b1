package main_test

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestTransformWritesTheSelectedColumns(t *testing.T) {
	dir, out := writeMixedTable(t).dir, t.TempDir()
	plan := writeFile(t, dir, "plan.yaml", `
data: {path: table.jsonl, label: class, id: id}
split: {column: part}
defaults: paper
strategies: [all]
subsets: [{name: some, groups: [a0, a1, b0]}]`)
	tandem(t, "run", plan, "--out", out).expect(t, 0)

	rows := writeFile(t, dir, "few.jsonl", `{"b0":["x","y","x"],"a1":"=1+1","a0":0.5,"id":"r1","class":"c","other":1}`+"\n"+`{"id":"r2"}`)
	const wantCSV = `id,a0,a1,b0,class
r1,0.5,'=1+1,"{""x"":2,""y"":1}",c
r2,,,{},
`
	if got := tandem(t, "transform", out, rows, "--keep", "class", "--keep", "a0").expect(t, 0).stdout; got != wantCSV {
		t.Errorf("got\n%s", got)
	}
	const wantJSON = `{"id":"r1","a0":0.5,"a1":"=1+1","b0":{"x":2,"y":1}}` + "\n" + `{"id":"r2","a0":null,"a1":null,"b0":{}}` + "\n"
	for _, name := range []string{"selected.parquet", "selected.jsonl"} {
		file := filepath.Join(dir, name)
		tandem(t, "transform", out, rows, "--out", file).expect(t, 0)
		if got := tandem(t, "transform", out, file, "--json").expect(t, 0).stdout; got != wantJSON {
			t.Errorf("%s holds\n%s", name, got)
		}
	}

	tandem(t, "transform", out, rows, "--out", rows).expect(t, 2, "name another")
	tandem(t, "transform", out, rows, "--out", "selected.doc").expect(t, 2, ".parquet")
	tandem(t, "transform", out, rows, "--keep", "absent").expect(t, 2, `no column "absent"`)
	tandem(t, "transform", out, writeFile(t, dir, "one.csv", "a0\n1\n")).expect(t, 2, `"a1", "b0"`)
	tandem(t, "transform", out).expect(t, 2, "a data file")
}

func TestNewRowsAreReadAndExtractedAsTheJobsWere(t *testing.T) {
	dir, out := t.TempDir(), t.TempDir()
	writeFile(t, dir, "table.csv", "class|size|title\n"+strings.Repeat("a|1,5|caf\xe9 noir\nb|gone|green tea\n", 20))
	tandem(t, "run", writeFile(t, dir, "plan.yaml", `
data: {path: table.csv, label: class, encoding: windows-1252, delimiter: "|", decimal: ",", missing: [gone]}
features: [{text: title, families: [words]}]
views: [{name: some, groups: [size, title.words.all]}]
defaults: paper
strategies: [all]`), "--out", out, "--feature-cache", "off").expect(t, 0)

	const want = `{"size":2.5,"title.words.all":{"café":1}}` + "\n" + `{"size":null,"title.words.all":{"tea":1}}` + "\n"
	for _, args := range [][]string{
		{writeFile(t, dir, "alike.csv", "Title|SIZE\ncaf\xe9|2,5\ntea|gone\n")},
		{writeFile(t, dir, "other.jsonl", `{"title":"café","size":2.5}`+"\n"+`{"title":"tea"}`)},
		{
			writeFile(t, dir, "unlike.csv", "title\tsize\ncafé\t2.5\ntea\tlost\nend\t0\n"),
			"--encoding=utf-8", "--delimiter=tab", "--decimal=.", "--missing=lost", "--footer=1",
		},
	} {
		if got := tandem(t, append([]string{"transform", out, "--json"}, args...)...).expect(t, 0).stdout; got != want {
			t.Errorf("%s gave\n%s", args[0], got)
		}
	}
	tandem(t, "predict", out, writeFile(t, dir, "latin.tsv", "title\tsize\ncaf\xe9\t1\n")).expect(t, 2, "--encoding")
	for _, flag := range []string{"--format", "--delimiter", "--decimal", "--header"} {
		tandem(t, "predict", out, filepath.Join(dir, "alike.csv"), flag, "wrong").expect(t, 2, flag)
	}
}

func TestNewRowsComeInAFileForEachViewOrInOne(t *testing.T) {
	dir, out := t.TempDir(), t.TempDir()
	left := writeFile(t, dir, "left.csv", "class,x\n"+strings.Repeat("a,1\nb,2\n", 20))
	right := writeFile(t, dir, "right.csv", "x\n"+strings.Repeat("3\n4\n", 20))
	tandem(t, "run", writeFile(t, dir, "plan.yaml", `
data: {label: class, files: [{name: left, path: left.csv, prefix: l.}, {name: right, path: right.csv, prefix: r.}]}
defaults: paper
strategies: [all]`), "--out", out).expect(t, 0)

	joined := tandem(t, "transform", out, left, right).expect(t, 0).stdout
	if !strings.HasPrefix(joined, "l.x,r.x\n1,3\n2,4\n") {
		t.Errorf("got\n%s", joined)
	}
	apart := tandem(t, "predict", out, left, right).expect(t, 0).stdout
	if together := tandem(t, "predict", out, writeFile(t, dir, "both.csv", joined)).expect(t, 0).stdout; together != apart {
		t.Errorf("one file gave\n%s\nand two\n%s", together, apart)
	}
	tandem(t, "predict", out, left, right, left).expect(t, 2, "left, right")
}
