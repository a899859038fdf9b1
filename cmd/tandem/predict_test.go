package main_test

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func parseCSV(t *testing.T, text string) [][]string {
	t.Helper()
	records, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	must(t, err)
	return records
}

func TestPredictOnNewRows(t *testing.T) {
	plan, out, dir := writeJob(t, 90, 2, twoViews+"\nstrategies: [all]"), t.TempDir(), t.TempDir()
	tandem(t, "run", plan, "--out", out).expect(t, 0)

	// Another format and column order, no label, a new value, a missing one, and awkward ids.
	rows := writeFile(t, dir, "new.jsonl", `{"b1":"new","id":"=1+1","a0":null}`+"\n"+`{"id":"e\u0301","a0":"x","b1":"y"}`)
	records := parseCSV(t, tandem(t, "predict", out, rows).expect(t, 0).stdout)
	if got, want := fmt.Sprint(records[1][:2], records[2][:2]), "['=1+1 cat] [e\u0301 cat]"; got != want {
		t.Errorf("got %+q, want %+q", got, want)
	}
	if got := tandem(t, "predict", out, rows, "--json").expect(t, 0).stdout; !strings.HasPrefix(got, `{"id":"=1+1","prediction":"cat","p":{"cat":0.333`) {
		t.Errorf("a row without known values should get the class frequencies, got %s", got)
	}

	tandem(t, "predict", out, writeFile(t, dir, "few.csv", "a0\nx\n")).expect(t, 2, `"b1"`)
	tandem(t, "predict", out, rows, "--run", "other").expect(t, 2, "multinomial-nb/all")
	tandem(t, "predict", rows, out).expect(t, 2, "no finished job")
	must(t, os.RemoveAll(filepath.Join(out, "models")))
	tandem(t, "predict", out, rows).expect(t, 2, "restores its models")
	tandem(t, "run", plan, "--out", out).expect(t, 0)
	tandem(t, "predict", out, rows).expect(t, 0)
}

func TestAJobOfFormat1StillPredicts(t *testing.T) {
	const job = "testdata/job-1"
	table := filepath.Join(job, "table.jsonl")
	if got := tandem(t, "predict", job, table).expect(t, 0).stdout; got != readFile(t, job, "predictions.csv") {
		t.Errorf("got\n%s", got)
	}
	for _, name := range []string{"result.json", "models/1-multinomial-nb.dual-sffs.json"} {
		dir := t.TempDir()
		must(t, os.CopyFS(dir, os.DirFS(job)))
		writeFile(t, dir, name, `{"format": 99}`)
		tandem(t, "predict", dir, table).expect(t, 2, "format 99")
	}
}

func TestAFetchedJobPredictsAndTransformsAtAnotherSize(t *testing.T) {
	plan := writeJob(t, 150, 4, "rivals: true\nsearch: {floating: pudil, max_groups: 3}")
	c, out, data := newCluster(t), t.TempDir(), beside(plan, "table.csv")
	c.startWorker()
	wantIn(t, c.do("submit", plan, "--wait", "--out", out).expect(t, 0).stdout, "loss without it", "lasso's selection")
	var result struct {
		Runs []struct{ Sizes []struct{ Groups []string } }
	}
	must(t, json.Unmarshal([]byte(readFile(t, out, "result.json")), &result))
	predictions := map[string]bool{}
	for _, size := range result.Runs[0].Sizes {
		flag := fmt.Sprint("--size=", len(size.Groups))
		columns := parseCSV(t, tandem(t, "transform", out, data, flag).expect(t, 0).stdout)[0][1:]
		if !slices.Equal(slices.Sorted(slices.Values(columns)), slices.Sorted(slices.Values(size.Groups))) {
			t.Errorf("%s gives %v, not %v", flag, columns, size.Groups)
		}
		predictions[tandem(t, "predict", out, data, flag).expect(t, 0).stdout] = true
	}
	if len(predictions) != 3 || !predictions[tandem(t, "predict", out, data).expect(t, 0).stdout] {
		t.Errorf("three sizes give %d different predictions, which must include the run's own", len(predictions))
	}
	tandem(t, "predict", out, data, "--size", "9").expect(t, 2, "choose from 1, 2, 3")
	tandem(t, "predict", "testdata/job-1", data, "--size", "99").expect(t, 2, "rivals: true")
}
