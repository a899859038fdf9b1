//go:build full && linux

package main_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

const forest = `[{plugin: sklearn, estimator: sklearn.ensemble.RandomForestClassifier, params: {n_estimators: 8}, scale: none}]`

// A pythonPlugin is a folder with the scikit-learn plugin, each of whose processes logs its id.
type pythonPlugin struct{ dir, log string }

func newPythonPlugin(t *testing.T) pythonPlugin {
	source, err := filepath.Abs("../../python")
	must(t, err)
	p := pythonPlugin{t.TempDir(), writeFile(t, t.TempDir(), "log", "")}
	script := fmt.Sprintf("#!/bin/sh\necho $$ >> %q\nPYTHONPATH=%q exec python3 -m tandem.plugin.sklearn\n", p.log, source)
	must(t, os.Chmod(writeFile(t, p.dir, "tandem-plugin-sklearn", script), 0o700))
	return p
}

func (p pythonPlugin) processes(t *testing.T) []string { return strings.Fields(readFile(t, p.log)) }

// killMidway kills the first process once the folder temp shows that it is at work.
func (p pythonPlugin) killMidway(t *testing.T, temp string) {
	eventually(t, "the labels and the columns of a second candidate", func() bool {
		sent, _ := filepath.Glob(filepath.Join(temp, "*", "*.arrows"))
		return len(sent) > 3
	})
	pid, err := strconv.Atoi(p.processes(t)[0])
	must(t, err)
	must(t, syscall.Kill(pid, syscall.SIGKILL))
}

func TestKillingAPythonPluginOnAClusterChangesNothing(t *testing.T) {
	plan := writeJob(t, 150, 8, twoViews+"\ndefaults: paper\nstrategies: [dual-sffs]")
	writeFile(t, filepath.Dir(plan), "plan.yaml", strings.Replace(readFile(t, plan), "[multinomial-nb]", forest, 1))
	undisturbed, local := newPythonPlugin(t), t.TempDir()
	tandem(t, "run", plan, "--out", local, "--threads=1", "--plugins", undisturbed.dir).expect(t, 0)

	temp, err := os.MkdirTemp("", "") // t.TempDir is too long for a socket
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(temp) })
	t.Setenv("TMPDIR", temp)
	c, victim, fetched := newCluster(t), newPythonPlugin(t), t.TempDir()
	id := c.line("submit", plan)
	c.startWorker("--plugins", victim.dir)
	victim.killMidway(t, temp)
	c.line("watch", id)
	c.line("fetch", id, "--out", fetched)

	if n := len(victim.processes(t)); n != 2 {
		t.Errorf("%d processes served the worker, want the killed one and its successor", n)
	}
	if got, want := readFile(t, fetched, "result.json"), readFile(t, local, "result.json"); got != want {
		t.Errorf("the result is\n%s\nand undisturbed\n%s", got, want)
	}
	predict := func(dir string) string {
		return tandem(t, "predict", dir, beside(plan, "table.csv"), "--plugins", undisturbed.dir).expect(t, 0).stdout
	}
	if got := predict(fetched); got != predict(local) || strings.Count(got, "\n") != 151 {
		t.Errorf("the saved models differ, or do not predict every row:\n%s", got)
	}
}
