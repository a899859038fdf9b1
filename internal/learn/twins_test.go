package learn

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/tandem-fs/tandem/internal/numeric"
)

// mustPassDigests runs a command that runs TestDigests verbosely.
func mustPassDigests(t *testing.T, command *exec.Cmd, env ...string) {
	t.Helper()
	command.Env = append(os.Environ(), env...)
	if out, err := command.CombinedOutput(); err != nil || !strings.Contains(string(out), "--- PASS: TestDigests ") {
		t.Fatalf("%v\n%s", err, out)
	}
}

func TestSameBytesWithoutAssembly(t *testing.T) {
	if !numeric.AVX2 {
		t.Skip("TestDigests runs without assembly here")
	}
	command := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.run=^TestDigests$")
	mustPassDigests(t, command, "GODEBUG=cpu.avx2=off")
}
