//go:build unix

package main_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// awkwardNames would run, or break a table, in one format or another.
var awkwardNames = []string{"<script>alert(1)</script>", "=1+1", "a_b%", "a|b", "質問の種類", strings.Repeat("long_", 20)}

// writeAwkwardJob writes a plan whose classes, categories and columns have awkwardNames, and whose labels had judges.
func writeAwkwardJob(t *testing.T, planLines string) string {
	t.Helper()
	random := rand.New(rand.NewPCG(3, 4))
	table, labels := "id,topic,"+strings.Join(awkwardNames, ","), "item,label,judges,status"
	for row := range 180 {
		class := row % len(awkwardNames)
		table += fmt.Sprintf("\nr%d,%s", row, awkwardNames[random.IntN(3)])
		for column := range awkwardNames {
			table += fmt.Sprint(",v", []int{class + column, random.IntN(6)}[random.IntN(2)]%6)
		}
		labels += fmt.Sprintf("\nr%d,%s,%s", row, awkwardNames[class],
			[]string{"2,decided", "5,decided", "14,drawn"}[random.IntN(3)])
	}
	dir := t.TempDir()
	writeFile(t, dir, "table.csv", table+"\n")
	writeFile(t, dir, "labels.csv", labels+"\n")
	return writeFile(t, dir, "plan.yaml", fmt.Sprintf(`name: %[1]q
data: {path: table.csv, id: id, label: label, labels: labels.csv, category: topic}
views: [{name: %[1]q, groups: [%[1]q, %[2]q, %[3]q]}, {name: %[2]q, groups: [%[4]q, %[5]q, "long*"]}]
%[6]s
`, awkwardNames[0], awkwardNames[1], awkwardNames[2], awkwardNames[3], awkwardNames[4], planLines))
}

func TestEveryResultHasAReportInWhichNamesStayText(t *testing.T) {
	plan, out := writeAwkwardJob(t, "learners: [multinomial-nb]\nstrategies: [sffs, dual-sffs, cbtl]"), t.TempDir()
	tandem(t, "run", plan, "--out", out).expect(t, 0)
	page := readFile(t, out, "report.html")
	wantIn(t, page, "Best on validation", "95% interval", "MRR by step", "MRR against α", "Runners-up", "Experts",
		"By class", "By category", "By judges needed", "Confusion on test rows", "Work done", "SHA-256")
	wantIn(t, readFile(t, out, "tables", "steps.csv"), "'=1+1 alone")
	wantIn(t, readFile(t, out, "tables", "classes.csv"), ",'=1+1,", ",a_b%,")
	wantIn(t, readFile(t, out, "tables", "classes.md"), `| a\|b |`, "| &lt;script&gt;")
	wantIn(t, readFile(t, out, "tables", "classes.tex"), `& a\_b\% &`)
	if strings.Contains(page, "<script") {
		t.Error("a name became a script")
	}

	for _, restore := range [][]string{{"report", out}, {"run", plan, "--out", out}} {
		must(t, os.Remove(filepath.Join(out, "report.html")))
		must(t, os.RemoveAll(filepath.Join(out, "tables")))
		tandem(t, restore...).expect(t, 0)
		if readFile(t, out, "report.html") != page || readFile(t, out, "tables", "judges.csv") == "" {
			t.Errorf("tandem %s wrote another report", restore[0])
		}
	}
	writeFile(t, out, "details.json", `{"format": 1}`)
	tandem(t, "report", out).expect(t, 2, "details.json is damaged")
	must(t, os.RemoveAll(filepath.Join(out, "state")))
	tandem(t, "report", out).expect(t, 2, "not of one job")
	tandem(t, "report", filepath.Dir(plan)).expect(t, 2, "nothing to report", "--out")
}

func TestAJobOfFormat1IsReported(t *testing.T) {
	out := t.TempDir()
	must(t, os.CopyFS(out, os.DirFS("testdata/job-1")))
	tandem(t, "report", out).expect(t, 0)
	wantIn(t, readFile(t, out, "report.html"), "Confusion on", "Work done")
}

func TestAJobIsReportedWhileItRunsAndAfterItWasStopped(t *testing.T) {
	// The folds make the job last for seconds, but it is only let run to its first steps.
	plan, out := writeJob(t, 6000, 200, "split: {validation_folds: 10}\nstrategies: [dual-sffs]\n"+twoViews), t.TempDir()
	report := func() string {
		t.Helper()
		wantIn(t, tandem(t, "report", out).expect(t, 0).stdout, filepath.Join(out, "report.html"))
		return readFile(t, out, "report.html")
	}
	// atStep runs the job, holds it still once it has taken a step, and ends it by a signal.
	atStep := func(signal os.Signal, meanwhile func()) {
		cmd := command(t, "run", plan, "--out", out, "--threads", "1")
		watch(t, cmd, func(line string) {
			if meanwhile != nil && strings.Contains(line, ": add ") {
				must(t, cmd.Process.Signal(syscall.SIGSTOP))
				meanwhile()
				meanwhile = nil
				must(t, cmd.Process.Signal(signal))
				_ = cmd.Process.Signal(syscall.SIGCONT) // it may be dead by now
			}
		})
	}
	var running string
	atStep(os.Kill, func() { running = report() })
	wantIn(t, running, "This job has not ended", "Still to end: 1 of 1 run")
	if report() != running {
		t.Error("the kill changed the report")
	}
	atStep(os.Interrupt, func() {})
	wantIn(t, report(), "This job has not ended", "MRR by step")
	wantIn(t, readFile(t, out, "tables", "steps.csv"), "multinomial-nb/dual-sffs,1,add,")
}

func TestASearchThatVisitsEverySizeShowsNoPatience(t *testing.T) {
	const endless = "2147483647"
	for _, floating := range []string{"pudil", "mlxtend", "none"} {
		plan, out := writeJob(t, 60, 4, "search: {floating: "+floating+"}"), t.TempDir()
		ran := tandem(t, "run", plan, "--out", out).expect(t, 0)
		checked := tandem(t, "check", plan, "--budget", "0", "--json").expect(t, 0)
		details, page := readFile(t, out, "details.json"), readFile(t, out, "report.html")
		if strings.Contains(ran.stdout+ran.stderr+checked.stdout+details+page, endless) {
			t.Errorf("%s: the patience is shown as %s", floating, endless)
		}
		wantIn(t, details, `"patience":null`)
		wantIn(t, page, "patience: none")

		// The first release wrote the number, and kept no checksums in state.
		must(t, os.RemoveAll(filepath.Join(out, "state")))
		for stored, shown := range map[string]string{endless: "none", "0": "0", "3": "3"} {
			writeFile(t, out, "details.json", strings.Replace(details, `"patience":null`, `"patience":`+stored, 1))
			tandem(t, "report", out).expect(t, 0)
			wantIn(t, readFile(t, out, "report.html"), "patience: "+shown+",")
		}
	}
}
