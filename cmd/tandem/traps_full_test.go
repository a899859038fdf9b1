//go:build full

package main_test

import (
	"os"
	"path/filepath"
	"testing"
)

func TestTheKnownTrapsHideNothing(t *testing.T) {
	for file, c := range map[string]struct {
		label        string
		needed, idle []string
		figure       string
		least        float64
	}{
		"plateau/t.csv":               {"class", numberedNames("x", 9), []string{"junk"}, "accuracy", 1},
		"plateau/flags14.csv":         {"class", numberedNames("x", 8), []string{"junk"}, "accuracy", 1},
		"missing-tells/t.csv":         {"class", []string{"lab"}, []string{"noise"}, "accuracy", 0.87},
		"constant/t.csv":              {"class", []string{"a", "b", "c"}, []string{"const_text", "const_num"}, "accuracy", 0.8},
		"text-hides-numbers/t.csv":    {"y", []string{"temp"}, nil, "accuracy", 0.83},
		"flags-hide-numbers/t.csv.gz": {"y", []string{"age"}, nil, "accuracy", 0.81},
		"numeric-target/t.csv":        {"price", []string{"x"}, []string{"b"}, "r2", 0.9},
	} {
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			table := filepath.Join(os.Getenv("TANDEM_TESTDATA"), "faults", "selection", file)
			want := trap{needed: c.needed, idle: c.idle, figure: c.figure, least: c.least}
			want.expectPassed(t, bestRun(t, t.TempDir(), table, "--label", c.label))
		})
	}
}
