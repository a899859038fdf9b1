//go:build full

package main_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// A search through the columns allocates nothing, so this test counts the statements that a
// binary built for coverage runs.
func TestWorkGrowsWithTheColumns(t *testing.T) {
	counting := filepath.Join(t.TempDir(), "tandem")
	goTool(t, "build", "-cover", "-covermode=count", "-o", counting, ".")
	commands := []string{
		"predict results table.csv",
		"transform results table.csv --keep class --out selected.parquet",
		"predict results selected.parquet",
		"init table.csv",
		"check plan.yaml --budget 0",
	}
	statements := func(columns int) (counts []float64) {
		dir := filepath.Dir(writeJob(t, 15, columns, "strategies: [all]"))
		statementsRun(t, counting, dir, "run plan.yaml --out results")
		for _, command := range commands {
			counts = append(counts, statementsRun(t, counting, dir, command))
		}
		return counts
	}
	narrow, wide := statements(2000), statements(8000)
	for i, command := range commands {
		growth := wide[i] / narrow[i]
		t.Logf("%s: %.1f times the statements", command, growth)
		if !(growth > 2 && growth < 5) {
			t.Errorf("%s: four times the columns take %.1f times the statements", command, growth)
		}
	}
}

func statementsRun(t *testing.T, binary, dir, command string) (total float64) {
	t.Helper()
	counters := t.TempDir()
	cmd := exec.CommandContext(t.Context(), binary, strings.Fields(command)...)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "GOCOVERDIR="+counters)
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%.2000s", command, err, output)
	}
	profile := filepath.Join(counters, "profile")
	goTool(t, "tool", "covdata", "textfmt", "-i", counters, "-o", profile)
	for line := range strings.Lines(readFile(t, profile)) {
		if block := strings.Fields(line); len(block) == 3 { // its place, its statements, and how often it ran
			var statements, runs float64
			_, err := fmt.Sscan(block[1]+" "+block[2], &statements, &runs)
			must(t, err)
			total += statements * runs
		}
	}
	return total
}

func goTool(t *testing.T, args ...string) {
	t.Helper()
	if output, err := exec.CommandContext(t.Context(), "go", args...).CombinedOutput(); err != nil {
		t.Fatalf("go %s: %v\n%s", args[0], err, output)
	}
}
