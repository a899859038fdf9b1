package conformance_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tandem-fs/tandem/learner/conformance"
)

// pluginsVariable gives the folder of plugins to the second process, in which a failing check can be watched.
const pluginsVariable = "CONFORMANCE_TEST_PLUGINS"

// The example plugin ignores how much a whole class weighs.
const exampleFlaw = "follows weights"

var cases = map[string]struct {
	plugin string
	params map[string]any
	except []string
	// want has pieces of the output.
	want  []string
	fails bool
}{
	"sound": {
		plugin: "centroid", params: map[string]any{"softness": 2}, except: []string{exampleFlaw},
		want: []string{"PASS: TestCheckPlugin/sound/learns", "PASS: TestCheckPlugin/sound/damaged_model"},
	},
	"weightless": {
		plugin: "centroid", fails: true,
		want: []string{"FAIL: TestCheckPlugin/weightless/follows_weights", "PASS: TestCheckPlugin/weightless/learns"},
	},
	"guessing": {
		plugin: "uniform", fails: true,
		want: []string{"FAIL: TestCheckPlugin/guessing/learns", "easy rows"},
	},
	"refused": {
		plugin: "centroid", params: map[string]any{"softness": -1}, except: []string{exampleFlaw}, fails: true,
		want: []string{"softness must be above 0"},
	},
	"absent": {
		plugin: "forest", fails: true,
		want: []string{"tandem-plugin-forest"},
	},
	"misspelt": {
		plugin: "centroid", except: []string{"follow weights"}, fails: true,
		want: []string{`there is no check "follow weights"`},
	},
}

func TestCheckPlugin(t *testing.T) {
	if dir := os.Getenv(pluginsVariable); dir != "" {
		for name, c := range cases {
			t.Run(name, func(t *testing.T) { conformance.CheckPlugin(t, dir, c.plugin, c.params, c.except...) })
		}
		return
	}
	dir := t.TempDir()
	buildPlugin(t, dir, "centroid", "../../examples/plugin")
	buildPlugin(t, dir, "uniform", "./testdata/uniform")
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.run=^TestCheckPlugin$/^"+name+"$")
			cmd.Env = append(os.Environ(), pluginsVariable+"="+dir)
			output, err := cmd.CombinedOutput()
			if failed := err != nil; failed != c.fails {
				t.Errorf("the check ended with %v:\n%s", err, output)
			}
			for _, piece := range c.want {
				if !strings.Contains(string(output), piece) {
					t.Errorf("want %q in:\n%s", piece, output)
				}
			}
		})
	}
}

func buildPlugin(t *testing.T, dir, name, source string) {
	t.Helper()
	program := filepath.Join(dir, "tandem-plugin-"+name+".exe") // Windows needs the suffix
	build := exec.CommandContext(t.Context(), "go", "build", "-buildvcs=false", "-ldflags=-s", "-o", program, source)
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}
