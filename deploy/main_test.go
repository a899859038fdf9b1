//go:build full && linux

package deploy

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/tandem-fs/tandem/internal/testkit/netlab"
)

const examplePlan = "../examples/digits/plan.yaml"

func TestMain(m *testing.M) { netlab.Main(m) }

// submitExample runs a job on the cluster that flags name, and holds it to the local run.
func submitExample(t *testing.T, lab *netlab.Lab, flags ...string) {
	t.Helper()
	local, submitted := filepath.Join(t.TempDir(), "out"), filepath.Join(t.TempDir(), "out")
	lab.Command(netlab.Binary(), "run", examplePlan, "--out", local)
	submit := []string{"timeout", "120", netlab.Binary(), "submit", examplePlan, "--wait", "--out", submitted}
	lab.Command(slices.Concat(submit, flags)...)
	got, want := netlab.ReadFile(t, submitted+"/result.json"), netlab.ReadFile(t, local+"/result.json")
	if !bytes.Equal(got, want) {
		t.Errorf("the cluster's result is\n%s\nand the local one is\n%s", got, want)
	}
}

// makeCerts returns a folder that `tandem certs` wrote, and the flags of a researcher who has it.
func makeCerts(t *testing.T, lab *netlab.Lab) (dir string, researcher []string) {
	dir = filepath.Join(t.TempDir(), "certs")
	lab.Command(netlab.Binary(), "certs", "--out", dir)
	return dir, []string{"--ca", dir + "/ca.crt", "--token-file", dir + "/tokens"}
}

func TestLaptopClusterRunsAJobAndStops(t *testing.T) {
	t.Parallel()
	netlab.Run(t, func(lab *netlab.Lab) {
		script := lab.Start([]string{"TANDEM=" + netlab.Binary()}, "./laptop.sh", t.TempDir())
		lab.Await("the script's advice", func() bool { return strings.Contains(script.Log(), "Ctrl-C") })
		_, advice, found := strings.Cut(script.Log(), "export TANDEM_COORDINATORS=")
		if !found {
			t.Fatal("the script names no coordinators")
		}
		submitExample(t, lab, "--coordinators", strings.Fields(advice)[0])

		second := exec.Command("timeout", "60", "./laptop.sh", t.TempDir())
		second.Env = append(os.Environ(), "TANDEM="+netlab.Binary())
		output, err := second.CombinedOutput()
		if err == nil || !strings.Contains(string(output), "address already in use") {
			t.Errorf("a second cluster on the same ports ends with %v after\n%s", err, output)
		}
		if n := countRunning(t); n != 5 {
			t.Errorf("%d processes run, want 5", n)
		}
		if code := script.Stop(syscall.SIGINT); code != 0 || countRunning(t) != 0 {
			t.Errorf("after Ctrl-C the exit code is %d and %d processes run", code, countRunning(t))
		}
	})
}

// countRunning counts the lab's tandem processes.
func countRunning(t *testing.T) (n int) {
	binary, err := filepath.EvalSymlinks(netlab.Binary())
	netlab.Check(t, err)
	links, err := filepath.Glob("/proc/[0-9]*/exe")
	netlab.Check(t, err)
	for _, link := range links {
		if target, _ := filepath.EvalSymlinks(link); target == binary {
			n++
		}
	}
	return n
}
