//go:build full

package upgrade

import (
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"
)

// A cluster is one coordinator on loopback. Its folder holds log/ and store/.
type cluster struct {
	program
	dir, address string
	coordinator  *exec.Cmd
}

func (p program) startCluster(t *testing.T, dir string) cluster {
	t.Helper()
	c := cluster{program: p, dir: dir, address: freeAddress(t)}
	var log string
	c.coordinator, log = c.start(t, "coordinator", "--listen", c.address, "--dir", filepath.Join(dir, "log"))
	eventually(t, "a ready coordinator", func() bool {
		if said := readFile(t, log); strings.Contains("\n"+said, "\ntandem") {
			t.Fatal("the coordinator has given up")
		}
		return c.get("/readyz") != ""
	})
	return c
}

func (c cluster) start(t *testing.T, role string, flags ...string) (*exec.Cmd, string) {
	t.Helper()
	log, err := os.Create(filepath.Join(t.TempDir(), role+".log"))
	must(t, err)
	defer log.Close()
	cmd := c.command(t, append([]string{role, "--store", filepath.Join(c.dir, "store"), "--log-level=warn"}, flags...)...)
	cmd.Stderr = log
	must(t, cmd.Start())
	t.Cleanup(func() {
		kill(cmd)
		if t.Failed() {
			t.Logf("%s said:\n%.4000s", cmd, readFile(t, log.Name()))
		}
	})
	return cmd, log.Name()
}

// kill is kill -9. It does no harm to a process that has ended.
func kill(cmd *exec.Cmd) {
	_ = cmd.Process.Kill()
	_ = cmd.Wait()
}

// do runs a researcher's command and returns what it prints.
func (c cluster) do(t *testing.T, args ...string) string {
	t.Helper()
	return strings.TrimSpace(c.run(t, append(args, "--coordinators", c.address)...).stdout)
}

// get returns a page of the coordinator's, or nothing if it fails.
func (c cluster) get(page string) string {
	response, err := http.Get("http://" + c.address + page)
	if err != nil {
		return ""
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != http.StatusOK {
		return ""
	}
	return string(text)
}

// order calls a method of the JSON API on a job, which is far quicker than a command.
func (c cluster) order(t *testing.T, method, id string) {
	t.Helper()
	body := strings.NewReader(`{"job": "` + id + `"}`)
	response, err := http.Post("http://"+c.address+"/tandem.v1.JobService/"+method, "application/json", body)
	must(t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	must(t, err)
	if response.StatusCode != http.StatusOK {
		t.Fatalf("%s: %s", method, text)
	}
}

var stepsMetric = regexp.MustCompile(`(?m)^tandem_steps_total (\d+)$`)

// answersCommitted counts those of the coordinator's present life.
func (c cluster) answersCommitted(t *testing.T) int {
	t.Helper()
	match := stepsMetric.FindStringSubmatch(c.get("/metrics"))
	if match == nil {
		t.Fatal("the coordinator has no metric tandem_steps_total")
	}
	count, err := strconv.Atoi(match[1])
	must(t, err)
	return count
}

func freeAddress(t *testing.T) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	return listener.Addr().String()
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting for", what)
		}
	}
}
