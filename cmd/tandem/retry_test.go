//go:build full && unix

package main_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheSameCommandRetriesARunOnceItsPluginIsMended(t *testing.T) {
	program, plugins := filepath.Join(t.TempDir(), "fickle"), t.TempDir()
	output, err := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s", "-o", program,
		"./testdata/fickle").CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	plan := writeJob(t, 90, 4, `views: [{name: letters, groups: ["[ab]*"]}]`)
	writeFile(t, filepath.Dir(plan), "plan.yaml",
		strings.Replace(readFile(t, plan), "multinomial-nb", "multinomial-nb, {plugin: fickle}", 1))
	run := func(out, version string, featureLimit int) outcome {
		script := fmt.Sprintf("#!/bin/sh\nexec %q %s %d\n", program, version, featureLimit)
		must(t, os.Chmod(writeFile(t, plugins, "tandem-plugin-fickle", script), 0o700))
		return tandem(t, "run", plan, "--out", out, "--plugins", plugins)
	}
	const atOnce, inStepTwo, never = 0, 4, 100 // a column has three features

	mended := t.TempDir()
	run(mended, "1", atOnce).expect(t, 1, "too many features")
	run(mended, "2", never).expect(t, 0)
	if stats := readFile(t, mended, "stats.json"); strings.Contains(stats, "failure") {
		t.Errorf("the first command's statistics remain:\n%s", stats)
	}

	begun := t.TempDir()
	run(begun, "1", inStepTwo).expect(t, 1, "too many features")
	run(begun, "2", never).expect(t, 2, `began with plugin "fickle"`)
	run(begun, "1", never).expect(t, 0)
	if got, want := readFile(t, begun, "result.json"), readFile(t, mended, "result.json"); got != want {
		t.Errorf("a run that was retried midway gave\n%s\nwant\n%s", got, want)
	}
}
