//go:build full && linux

package deploy

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/tandem-fs/tandem/internal/testkit/netlab"
)

const (
	coordinatorUnit = "systemd/tandem-coordinator.service"
	workerUnit      = "systemd/tandem-worker.service"
)

// install puts the binary where the units expect it, for the lab's eyes only.
func install(lab *netlab.Lab) {
	lab.Command("mount", "-t", "tmpfs", "lab", "/usr/local/bin")
	lab.Command("ln", "-s", netlab.Binary(), "/usr/local/bin/tandem")
}

func TestSystemdAcceptsTheUnits(t *testing.T) {
	t.Parallel()
	netlab.Run(t, func(lab *netlab.Lab) {
		verify := func(unit string) ([]byte, error) {
			return exec.Command("systemd-analyze", "verify", "--recursive-errors=no", unit).CombinedOutput()
		}
		install(lab)
		for _, unit := range []string{coordinatorUnit, workerUnit} {
			if output, err := verify(unit); err != nil {
				t.Errorf("%s: %v\n%s", unit, err, output)
			}
			misspelt := filepath.Join(t.TempDir(), filepath.Base(unit))
			text := strings.Replace(string(netlab.ReadFile(t, unit)), "RestartSec", "RestartSecs", 1)
			lab.WriteFile(misspelt, []byte(text))
			if _, err := verify(misspelt); err == nil {
				t.Errorf("a wrong key in %s passes too", unit)
			}
		}
	})
}

func TestTheUnitsCommandsRunAJob(t *testing.T) {
	t.Parallel()
	netlab.Run(t, func(lab *netlab.Lab) {
		certs, researcher := makeCerts(t, lab)
		_, storeEnv := lab.StartStore()
		hosts := map[string]*netlab.Host{}
		for _, id := range []string{"a", "b", "c"} {
			hosts[id] = lab.AddHost(id + ".example.org")
		}
		install(lab)
		var services []*netlab.Process
		for id, host := range hosts {
			env := slices.Concat(settings(t, "systemd/tandem.env"), storeEnv, []string{"TANDEM_ID=" + id})
			for _, unit := range []string{workerUnit, coordinatorUnit} {
				services = append(services, host.Start(env, commandOf(t, lab, unit, certs)...))
			}
		}
		submitExample(t, lab, append(researcher, "--coordinators", "b.example.org:7400")...)
		for _, service := range services {
			if code := service.Stop(syscall.SIGTERM); code != 0 {
				t.Errorf("SIGTERM ends a service with exit code %d", code)
			}
		}
	})
}

// settings returns the KEY=value lines of a unit or an environment file.
func settings(t *testing.T, path string) []string {
	return slices.DeleteFunc(strings.Split(string(netlab.ReadFile(t, path)), "\n"), func(line string) bool {
		return strings.HasPrefix(line, "#") || !strings.Contains(line, "=")
	})
}

// commandOf makes a unit's folders and credentials as systemd would, and returns its command.
func commandOf(t *testing.T, lab *netlab.Lab, unit, certs string) (command []string) {
	credentials, state, cache := t.TempDir(), t.TempDir(), t.TempDir()
	for _, line := range settings(t, unit) {
		switch key, value, _ := strings.Cut(line, "="); key {
		case "ExecStart":
			command = strings.Fields(strings.NewReplacer("%d", credentials, "%S", state, "%C", cache).Replace(value))
		case "StateDirectory":
			lab.Command("mkdir", filepath.Join(state, value))
		case "CacheDirectory":
			lab.Command("mkdir", filepath.Join(cache, value))
		case "LoadCredential":
			name, source, _ := strings.Cut(value, ":")
			lab.Command("install", "-m", "400",
				strings.Replace(source, "/etc/tandem", certs, 1), filepath.Join(credentials, name))
		}
	}
	return command
}
