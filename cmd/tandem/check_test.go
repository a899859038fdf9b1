package main_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tandem-fs/tandem/internal/eval/estimate"
)

type checked struct {
	Problems []string
	Rows     struct{ Train, Validation, Test int }
	Views    []struct {
		Name   string
		Groups []string
	}
	Runs []estimate.Run
}

func checkJSON(t *testing.T, plan string, flags ...string) (found checked) {
	t.Helper()
	printed := tandem(t, append([]string{"check", plan, "--json"}, flags...)...)
	must(t, json.Unmarshal([]byte(printed.stdout), &found))
	printed.expect(t, 2*min(len(found.Problems), 1))
	return found
}

func TestCheckDescribesAJobAndWritesNothing(t *testing.T) {
	plan := writeJob(t, 300, 6, twoViews+"\nstrategies: [sffs, dual-sffs, sbfs, all]")
	found := checkJSON(t, plan, "--budget", "1m")
	got, want := fmt.Sprint(found.Rows, found.Views), "{180 60 60} [{left [a0 a2 a4]} {right [b1 b3 b5]}]"
	if got != want || len(found.Runs) != 4 {
		t.Fatalf("got %s and %d runs, want %s and 4", got, len(found.Runs), want)
	}
	for i, want := range []int{6, 6, 6, 1} {
		if run := found.Runs[i]; len(run.Steps) == 0 || run.Steps[0].Candidates != want || run.Steps[0].Bytes == 0 {
			t.Errorf("got %+v, want a first step of %d candidates", run, want)
		}
	}
	expectParts(t, tandemIn(t, filepath.Dir(plan), "check", plan).expect(t, 0).stdout,
		"180 train, 60 validation, 60 test", "cat (100)", "multinomial-nb/dual-sffs")
	if entries, err := os.ReadDir(filepath.Dir(plan)); len(entries) != 2 {
		t.Errorf("the folder holds %v (%v), want the table and the plan", entries, err)
	}
}

func TestCheckTimesTheWholeOfANestedSearch(t *testing.T) {
	plan := writeJob(t, 60, 4, twoViews+"\ndefaults: table\nstrategies: [sffs, dual-sffs, sbfs]")
	for _, run := range checkJSON(t, plan, "--budget", "1m").Runs {
		if run.Whole == nil || run.Whole.AtMost || run.Whole.Bytes == 0 || len(run.Steps) > 0 {
			t.Errorf("got %+v and %+v, want the cost of the whole alone", run, run.Whole)
		}
	}
	expectParts(t, tandem(t, "check", plan, "--budget", "1m").expect(t, 0).stdout, "processor time to search", " about ")
}

func TestCheckTakesATableAsRunDoes(t *testing.T) {
	dir := smallTable(t)
	check := func(args string) outcome { return tandemIn(t, dir, strings.Fields("check --budget 0 "+args)...) }
	ofTable := check("t.csv --label class --exclude noise").expect(t, 0, "t.csv: 60 rows").stdout
	expectParts(t, ofTable, "p (30), q (30)", "metric: log-loss", "not timed, since --budget is 0")
	check("t.csv").expect(t, 2, "t.csv is a table: name the column of classes with --label")
	expectParts(t, check("t.csv --label clas --json").expect(t, 2).stdout, `"problems"`, "did you mean")
	if entries, err := os.ReadDir(dir); len(entries) != 1 {
		t.Errorf("the folder holds %v (%v), want the table alone", entries, err)
	}

	tandemIn(t, dir, "init", "t.csv", "--exclude", "noise", "--out", "plan.yaml").expect(t, 0)
	if ofPlan := check("plan.yaml").expect(t, 0).stdout; ofPlan != ofTable {
		t.Errorf("the table gives\n%s\nand its plan\n%s", ofTable, ofPlan)
	}
	check("plan.yaml --label class").expect(t, 2, "--label is for a table")
}

func TestCheckListsProblemsTogether(t *testing.T) {
	plan := writeJob(t, 30, 2, "metrik: mrr\nstrategies: [sfs]\nviews: [{name: v, groups: [zz]}]")
	tandem(t, "check", plan).expect(t, 2, "line 3", "line 4", "line 5")
	if found := checkJSON(t, plan); len(found.Problems) != 3 {
		t.Errorf("got the problems %q, want three", found.Problems)
	}
}
