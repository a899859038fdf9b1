//go:build unix

package main_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// openFiles lists the files with contents that anyone but their owner can reach from a folder, and read.
func openFiles(t *testing.T, dir string) (names []string) {
	t.Helper()
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		must(t, err)
		info, err := entry.Info()
		must(t, err)
		switch closed := info.Mode()&0o077 == 0; {
		case entry.IsDir() && closed && name != ".":
			return fs.SkipDir
		case !entry.IsDir() && !closed && info.Size() > 0:
			names = append(names, name)
		}
		return nil
	}))
	return names
}

func expectPrivate(t *testing.T, when, dir string) {
	t.Helper()
	if open := openFiles(t, dir); open != nil {
		t.Errorf("%s, others can read %q", when, open)
	}
}

func expectSharedResults(t *testing.T, dir string) {
	t.Helper()
	open := openFiles(t, dir)
	holdsRows := func(name string) bool { return strings.HasPrefix(name, "state/") && strings.Count(name, "/") > 1 }
	if !slices.Contains(open, "report.html") || !slices.Contains(open, "result.json") ||
		slices.ContainsFunc(open, holdsRows) {
		t.Errorf("of a public table's job, others can read %q", open)
	}
}

func TestAJobsFolderHasNoMoreReadersThanItsTable(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o022))
	plan, out := writeJob(t, 60, 4, ""), t.TempDir()
	tandem(t, "run", plan, "--out", out).expect(t, 0)
	expectPrivate(t, "after a run", out)
	for _, name := range []string{"result.json", "report.html", "tables", "models"} {
		must(t, os.RemoveAll(filepath.Join(out, name)))
	}
	tandem(t, "resume", out).expect(t, 0)
	expectPrivate(t, "after resume", out)
	for _, name := range []string{"state", "report.html", "tables"} {
		must(t, os.RemoveAll(filepath.Join(out, name)))
	}
	tandem(t, "report", out).expect(t, 0)
	expectPrivate(t, "after a report without the state", out)

	table, out := beside(plan, "table.csv"), t.TempDir()
	must(t, os.Chmod(table, 0o644))
	tandem(t, "run", plan, "--out", out).expect(t, 0)
	expectSharedResults(t, out)
	must(t, os.Chmod(table, 0o600))
	tandem(t, "run", plan, "--out", out).expect(t, 0)
	expectPrivate(t, "once the table is private", out)
}

func TestAClusterKeepsATableFromOtherUsers(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o022))
	c, plan, cache := newCluster(t), smallDualJob(t), t.TempDir()
	c.startWorker("--cache", cache)
	submitted, fetched, shared := t.TempDir(), t.TempDir(), t.TempDir()
	c.line("submit", plan, "--job", "j", "--wait", "--out", submitted)
	c.line("fetch", "j", "--out", fetched)
	for what, dir := range map[string]string{
		"submitted": submitted, "fetched": fetched, "in the store": c.file("store"), "in the cache": cache,
	} {
		expectPrivate(t, what, dir)
	}
	must(t, os.Chmod(beside(plan, "table.csv"), 0o644))
	c.line("submit", plan, "--job", "j", "--wait", "--out", shared)
	expectSharedResults(t, shared)
}

func TestACoordinatorWithoutCredentialsServesOnlyItsUser(t *testing.T) {
	if runtime.GOOS != "linux" || os.Geteuid() != 0 {
		t.Skip("it takes root on Linux to run a command as another user")
	}
	program := writeFile(t, t.TempDir(), "tandem", readFile(t, binary(t)))
	for _, path := range []string{program, filepath.Dir(program), filepath.Dir(filepath.Dir(program))} {
		must(t, os.Chmod(path, 0o755))
	}
	strangerCalls := func(address string, flags ...string) outcome {
		stranger := command(t, append([]string{"jobs", "--coordinators", address}, flags...)...)
		stranger.Path = program
		stranger.Dir = filepath.Dir(program)
		stranger.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
		return watch(t, stranger, func(string) {})
	}
	for flag, code := range map[string]int{"--insecure=false": 2, "--insecure": 0} {
		address, raft, dir := freeAddress(t), freeAddress(t), t.TempDir()
		server := command(t, "coordinator", "--listen", address, "--raft", raft, "--dir", dir, "--store", t.TempDir(), flag)
		var log strings.Builder
		server.Stderr = &log
		must(t, server.Start())
		tandem(t, "jobs", "--coordinators", address).expect(t, 0)
		if got := strangerCalls(address).expect(t, code); code != 0 {
			wantIn(t, got.stderr, "only the user who started it")
		}
		strangerCalls(raft, "--patience=500ms")
		node{Cmd: server}.stop(t)
		if refused := strings.Contains(log.String(), "refused a caller of the Raft port"); refused != (code != 0) {
			t.Errorf("with %s, the coordinator logs\n%s", flag, log.String())
		}
		expectPrivate(t, "in the coordinator's folder", dir)
	}
}
