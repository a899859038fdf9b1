//go:build full

package upgrade

import (
	"os/exec"
	"path/filepath"
	"testing"
)

func testPickledSelectors(t *testing.T, release, present program) {
	pickle := filepath.Join(t.TempDir(), "selectors.pickle")
	want := release.describeSelectors(t, "fit", pickle)
	got := present.describeSelectors(t, "load", pickle)
	if len(want) == 0 {
		t.Fatal("the script described no selector")
	}
	for name := range want {
		expectEqual(t, name, got[name], want[name])
	}
}

// describeSelectors runs the script with this version's Python package and program.
func (p program) describeSelectors(t *testing.T, verb, pickle string) map[string]any {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "python3", "-B", filepath.Join("testdata", "pickled.py"), verb, pickle)
	cmd.Env = append(p.environment(), "PYTHONPATH="+filepath.Join(p.source, "python"), "OPENBLAS_NUM_THREADS=1")
	return decode[map[string]any](t, succeed(t, cmd).stdout)
}
