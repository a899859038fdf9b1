//go:build full

package upgrade

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var commandLine = regexp.MustCompile(`(?m)^tandem .*$`)

// testReadmeCommands gives the release's README the two files that it speaks of, table.csv and new.csv.
func testReadmeCommands(t *testing.T, release, present program) {
	const rows = 300
	dir := t.TempDir()
	table := readFile(t, searches[0].write(t, rows).table)
	for _, name := range []string{"table.csv", "new.csv"} {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(table), 0o600))
	}
	predicted := 0
	for _, line := range commandLine.FindAllString(readFile(t, release.source, "README.md"), -1) {
		cmd := exec.CommandContext(t.Context(), "sh", "-c", line)
		cmd.Dir = dir
		cmd.Env = present.environment()
		printed := succeed(t, cmd).stdout
		if strings.HasPrefix(line, "tandem predict") {
			predicted = strings.Count(printed, "\n") - 1
		}
	}
	if predicted != rows {
		t.Errorf("the README's commands predicted %d rows of %d", predicted, rows)
	}
}
