package main_test

import (
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"
)

// A cluster is a secured coordinator on loopback, and whichever workers a test adds.
type cluster struct {
	t            *testing.T
	dir, address string
	coordinator  node
}

// A node is a running server.
type node struct {
	*exec.Cmd
	log, metrics string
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

func newCluster(t *testing.T) *cluster {
	c := &cluster{t: t, dir: t.TempDir()}
	tandem(t, "certs", "--out", c.dir).expect(t, 0)
	c.startCoordinator()
	return c
}

func (c *cluster) file(name string) string { return filepath.Join(c.dir, name) }

// startCoordinator starts one with an empty log.
func (c *cluster) startCoordinator() {
	c.address = freeAddress(c.t)
	c.coordinator = c.start("coordinator", "--listen", c.address, "--dir", c.t.TempDir(), "--tokens", c.file("tokens"))
}

func (c *cluster) startWorker(flags ...string) node {
	return c.start("worker", append(flags, "--coordinators", c.address, "--threads=1", "--log-level=debug")...)
}

func (c *cluster) start(role string, flags ...string) node {
	n := c.launch(role, flags...)
	eventually(c.t, "a ready "+role, func() bool { return n.get("/readyz") != "" })
	return n
}

func (c *cluster) launch(role string, flags ...string) node {
	n := node{log: filepath.Join(c.t.TempDir(), "log"), metrics: freeAddress(c.t)}
	n.Cmd = command(c.t, append([]string{
		role, "--store", c.file("store"), "--certs", c.file(role), "--metrics", n.metrics,
	}, flags...)...)
	log, err := os.Create(n.log)
	must(c.t, err)
	defer log.Close()
	n.Stderr = log
	must(c.t, n.Start())
	c.t.Cleanup(func() {
		_ = n.Wait() // the test's context has killed it
		if c.t.Failed() {
			c.t.Log(readFile(c.t, n.log))
		}
	})
	return n
}

// get returns a page of the metrics port, or nothing if it fails.
func (n node) get(page string) string {
	response, err := http.Get("http://" + n.metrics + page)
	if err != nil {
		return ""
	}
	defer response.Body.Close()
	if text, err := io.ReadAll(response.Body); err == nil && response.StatusCode == http.StatusOK {
		return string(text)
	}
	return ""
}

// stop expects a clean exit after SIGTERM.
func (n node) stop(t *testing.T) {
	t.Helper()
	if runtime.GOOS == "windows" { // which has none
		must(t, n.Process.Kill())
		return
	}
	must(t, n.Process.Signal(syscall.SIGTERM))
	must(t, n.Wait())
}

// do runs a researcher's command.
func (c *cluster) do(args ...string) outcome {
	c.t.Helper()
	return tandem(c.t, append(args, "--coordinators", c.address, "--ca", c.file("ca.crt"), "--token-file", c.file("tokens"))...)
}

// line returns what a successful command prints.
func (c *cluster) line(args ...string) string {
	c.t.Helper()
	return strings.TrimSpace(c.do(args...).expect(c.t, 0).stdout)
}
