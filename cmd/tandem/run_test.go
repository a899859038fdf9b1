package main_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const digitsPlan = "../../examples/digits/plan.yaml"

func TestResultIsTheSameOnAnyThreadCountAndProcessor(t *testing.T) {
	small := func(lines string) string { return writeJob(t, 120, 8, twoViews+"\n"+lines) }
	for name, plan := range map[string]string{
		"digits":  digitsPlan,
		"folds":   small("split: {test_folds: 2, repeats: 2, validation_folds: 2, by: unit}\nsearch: {max_steps: 2}"),
		"overlap": small("groups: [{name: aa, columns: [a0, a2]}, {name: ab, columns: [a2, a4]}]\nrefit: true\nmetric: accuracy"),
		"subsets": small(`strategies: [all]` + "\n" + `subsets: [{name: "A+B", groups: [a0, b1]}, {name: "only a", groups: ["a*"]}]`),
	} {
		t.Run(name, func(t *testing.T) {
			want := resultOf(t, plan, "--threads", "1")
			if resultOf(t, plan, "--threads", "8") != want {
				t.Error("eight threads give another result than one")
			}
			t.Setenv("GODEBUG", "cpu.avx2=off")
			if resultOf(t, plan) != want {
				t.Error("the portable code gives another result than the assembly")
			}
		})
	}
}

func TestAFinishedJobPrintsItsResultAndRestoresLostFiles(t *testing.T) {
	out := t.TempDir()
	first := tandem(t, "run", digitsPlan, "--out", out).expect(t, 0, "multinomial-nb/dual-sffs: step 1: add ")
	if !strings.Contains(first.stdout, "class frequencies") || strings.Contains(first.stdout+first.stderr, "\x1b") {
		t.Errorf("want plain tables with a baseline, got:\n%s%s", first.stderr, first.stdout)
	}
	again := tandem(t, "run", digitsPlan, "--out", out)
	if again != (outcome{stdout: first.stdout, stderr: "report: " + filepath.Join(out, "report.html") + "\n"}) {
		t.Errorf("the second command gave %+v", again)
	}
	want := readFile(t, out, "result.json")
	must(t, os.Remove(filepath.Join(out, "result.json")))
	got := tandem(t, "run", digitsPlan, "--out", out, "--json").expect(t, 0)
	if got.stdout != want || strings.Contains(got.stderr, "step") {
		t.Errorf("want the old result without any search, got %+v", got)
	}
}

func TestAChangedPlanOrTableIsRefusedUntilItIsUndone(t *testing.T) {
	plan, out := writeJob(t, 60, 4, twoViews), t.TempDir()
	want := tandem(t, "run", plan, "--out", out).expect(t, 0).stdout
	for name, edit := range map[string][2]string{"plan.yaml": {"views:", "seed: 2\nviews:"}, "table.csv": {",x", ",y"}} {
		text := readFile(t, beside(plan, name))
		writeFile(t, filepath.Dir(plan), name, strings.Replace(text, edit[0], edit[1], 1))
		tandem(t, "run", plan, "--out", out).expect(t, 2, "tandem resume "+out, "undo the change", "another --out")
		writeFile(t, filepath.Dir(plan), name, text)
	}
	if got := tandem(t, "run", plan, "--out", out).expect(t, 0).stdout; got != want {
		t.Errorf("the refusals changed the result to:\n%s", got)
	}
}

func TestBadInputExits2BeforeAnyWork(t *testing.T) {
	const (
		data  = "data: {path: t.csv, label: class}\n"
		bayes = "learners: [multinomial-nb]\n"
	)
	rows := strings.Repeat("a,1,2,train\nb,2,1,train\n", 10)
	for name, c := range map[string]struct{ plan, lastRow, place, fix string }{
		"wrong key":      {data + "metrc: mrr", "", "plan.yaml line 3", `did you mean "metric"`},
		"missing file":   {"data: {path: no.csv, label: class}", "", "no.csv", "data.path"},
		"missing column": {"data: {path: t.csv, label: clas}", "", "plan.yaml line 2", `did you mean "class"`},
		"no match":       {data + `views: [{name: v, groups: ["nothing*"]}]`, "", "plan.yaml line 3", "matches no group"},
		"two views":      {data + `views: [{name: v, groups: [x]}, {name: w, groups: ["*"]}]`, "", `"x"`, "narrow"},
		"single class":   {"data: {path: t.csv, label: part}", "", `"part"`, "two classes"},
		"empty split":    {"data: {path: t.csv, label: class}\nsplit: {column: part}", "", `"part"`, "test"},
		"missing label":  {data, ",1,2,train", "t.csv line 22", "fill it in"},
		"infinite":       {data, "a,inf,2,train", `t.csv line 22, column "x"`, "finite number"},
		"negative":       {data, "a,1,-2,train", `t.csv line 22, column "y"`, "another learner"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			writeFile(t, dir, "t.csv", "class,x,y,part\n"+rows+c.lastRow)
			out := filepath.Join(dir, "out")
			got := tandem(t, "run", writeFile(t, dir, "plan.yaml", bayes+c.plan), "--out", out).expect(t, 2, c.place, c.fix)
			if _, err := os.Stat(out); err == nil || got.stdout != "" {
				t.Errorf("the command left a folder or printed %q", got.stdout)
			}
		})
	}
}

func TestBadUsageExits2(t *testing.T) {
	out := t.TempDir()
	tandem(t, "rum").expect(t, 2, "run")
	tandem(t, "run", "--out", out).expect(t, 2, "name a table or a plan")
	tandem(t, "run", digitsPlan, "--out", "").expect(t, 2, "--out is empty")
	tandem(t, "run", digitsPlan, "--out", digitsPlan).expect(t, 2, "must name a folder")
	tandem(t, "run", digitsPlan, "--out", out, "--threads", "0").expect(t, 2, "whole number")
	cmd := command(t, "run", digitsPlan, "--out", out)
	cmd.Env = append(cmd.Env, "TANDEM_THREADS=many")
	watch(t, cmd, func(string) {}).expect(t, 2, "TANDEM_THREADS")
}

func TestAFailedRunExits1AndLeavesTheOthersUsable(t *testing.T) {
	dir, out := t.TempDir(), t.TempDir()
	table := writeFile(t, dir, "t.csv", "class,x,y\n"+strings.Repeat("a,1e308,0\nb,1e308,1\n", 10))
	plan := writeFile(t, dir, "plan.yaml", "data: {path: t.csv, label: class}\nlearners: [multinomial-nb, bernoulli-nb]")
	tandem(t, "run", plan, "--out", out).expect(t, 1, "multinomial-nb/sffs failed", "bernoulli-nb/sffs: done")
	tandem(t, "resume", out).expect(t, 1, "multinomial-nb/sffs: failed") // so it was tried again
	tandem(t, "predict", out, table).expect(t, 0)
}
