package numerics

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var binary = flag.String("binary", "", "check the tandem at this absolute `path` instead of building one")

// A program is the path of a tandem binary.
type program string

func findProgram(t *testing.T) program {
	t.Helper()
	if *binary != "" {
		return program(*binary)
	}
	path := filepath.Join(t.TempDir(), "tandem.exe") // Windows needs the suffix
	build := exec.CommandContext(t.Context(),
		"go", "build", "-buildvcs=false", "-ldflags=-s", "-o", path, "github.com/tandem-fs/tandem/cmd/tandem")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	build.Stderr = t.Output()
	must(t, build.Run())
	return program(path)
}

// decode runs a command and reads the JSON that it prints.
func (p program) decode(t *testing.T, into any, args ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), string(p), args...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "TANDEM_") })
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	printed, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, &stderr)
	}
	must(t, json.Unmarshal(printed, into))
}

func (p program) numerics(t *testing.T) int {
	t.Helper()
	var version struct{ Numerics int }
	p.decode(t, &version, "version", "--json")
	return version.Numerics
}

// A catalogue is what a plan may name. It comes from the program, so that nothing new can escape the test.
type catalogue struct {
	learners, metrics, strategies []string
}

func (p program) catalogue(t *testing.T) catalogue {
	t.Helper()
	var schema struct{ Properties map[string]any }
	p.decode(t, &schema, "schema")
	values := func(key string) []string {
		found := enumerated(schema.Properties[key])
		if len(found) == 0 {
			t.Fatalf("the schema lists no values for %s", key)
		}
		slices.Sort(found)
		return slices.Compact(found)
	}
	return catalogue{
		// "paper" only stands for other learners.
		learners:   slices.DeleteFunc(values("learners"), func(name string) bool { return name == "paper" }),
		metrics:    values("metric"),
		strategies: values("strategies"),
	}
}

// enumerated returns the strings of every enum within a piece of JSON Schema.
func enumerated(schema any) (values []string) {
	switch schema := schema.(type) {
	case []any:
		for _, item := range schema {
			values = append(values, enumerated(item)...)
		}
	case map[string]any:
		enum, _ := schema["enum"].([]any)
		for _, item := range enum {
			if text, ok := item.(string); ok {
				values = append(values, text)
			}
		}
		for _, child := range schema {
			values = append(values, enumerated(child)...)
		}
	}
	return values
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
