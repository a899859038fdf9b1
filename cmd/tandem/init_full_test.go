//go:build full

package main_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/tandem-fs/tandem/internal/output/jobdir"
)

func TestClassicFilesGoFromInitToAResult(t *testing.T) {
	for _, names := range [][]string{{"dna.scale", "dna.scale.t"}, {"sonar.arff"}, {"wine.arff"}} {
		t.Run(names[0], func(t *testing.T) {
			plan := filepath.Join(t.TempDir(), "plan.yaml")
			args := []string{"init", "--out", plan}
			for _, name := range names {
				args = append(args, filepath.Join(os.Getenv("TANDEM_TESTDATA"), "data", "classic", name))
			}
			tandem(t, args...).expect(t, 0)
			writeFile(t, filepath.Dir(plan), "plan.yaml", readFile(t, plan)+"defaults: paper\n")
			tandem(t, "check", plan, "--budget", "200ms").expect(t, 0)
			tandem(t, "run", plan, "--out", beside(plan, "results")).expect(t, 0)
			r, err := jobdir.LoadResult(beside(plan, "results"))
			must(t, err)
			if got, baseline := r.Runs[0].Test.Of("accuracy"), r.Baseline.Test.Of("accuracy"); got <= baseline {
				t.Errorf("the test accuracy is %v, and the commonest class gives %v", got, baseline)
			}
		})
	}
}

func TestInitStaysShortOnAWideTable(t *testing.T) {
	var text []byte
	for row := range 100 {
		text = fmt.Append(text, row%2)
		for column := range 1000 {
			text = fmt.Appendf(text, " %d:1", 1+100*column+row)
		}
		text = append(text, '\n')
	}
	plan := tandem(t, "init", writeFile(t, t.TempDir(), "wide.svm", string(text))).expect(t, 0).stdout
	if expectParts(t, plan, "100,000 columns"); len(plan) > 1500 {
		t.Errorf("the plan has %d bytes", len(plan))
	}
}
