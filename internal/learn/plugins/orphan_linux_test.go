package plugins

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func alive(pid int) bool {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return err == nil && !strings.Contains(string(stat), ") Z ")
}

func TestNothingOutlivesAKilledHost(t *testing.T) {
	self, err := os.Executable()
	must(t, err)
	temp, err := os.MkdirTemp("", "") // t.TempDir is too long for a socket
	must(t, err)
	defer os.RemoveAll(temp)
	log := filepath.Join(temp, "log")
	host := exec.CommandContext(t.Context(), self, "host", installFake(t, t.TempDir(), "1"), log)
	host.Env = append(os.Environ(), "TMPDIR="+temp)
	host.Stdout = os.Stdout
	must(t, host.Start())
	eventually(t, "the plugin has a child", func() bool { return len(logged(log)) == 2 })
	plugin, child := logged(log)[0], logged(log)[1]
	if !alive(plugin) || !alive(child) {
		t.Fatal("they died early")
	}
	must(t, host.Process.Kill())
	wantError(t, host.Wait(), "killed")
	eventually(t, "the plugin and its child are dead", func() bool { return !alive(plugin) && !alive(child) })
}
