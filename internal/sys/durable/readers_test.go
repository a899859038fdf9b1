//go:build unix

package durable

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

func create(t *testing.T, path string, mode fs.FileMode) string {
	t.Helper()
	err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, nil, mode), os.Chmod(path, mode))
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAReplacedFileGainsNoReaders(t *testing.T) {
	for _, c := range []struct {
		before, want fs.FileMode
		private      bool
	}{{0o600, 0o600, false}, {0o640, 0o640, false}, {0o644, 0o644, false}, {0o644, 0o600, true}} {
		dir := t.TempDir()
		path := create(t, filepath.Join(dir, "file"), c.before)
		leftover := create(t, filepath.Join(dir, "draft"), 0o666)
		if err := Write(path, Options{Draft: leftover, Private: c.private}, Bytes([]byte("new"))); err != nil {
			t.Fatal(err)
		}
		if info, _ := os.Stat(path); info.Mode() != c.want {
			t.Errorf("%+v: the mode is %v", c, info.Mode())
		}
	}
}

func TestAnOutputExposesInputsThatOthersCannotReach(t *testing.T) {
	root := t.TempDir()
	in := func(name string) string { return filepath.Join(root, name) }
	public := create(t, in("public.csv"), 0o644)
	sheltered := create(t, in("home/table.csv"), 0o644)
	if err := errors.Join(os.Chmod(in("home"), 0o750), os.Symlink(sheltered, in("link.csv"))); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		out, input string
		want       bool
	}{
		{"out", public, false},
		{"out", create(t, in("own.csv"), 0o600), true},
		{"out", create(t, in("team.csv"), 0o640), true},
		{"out", sheltered, true},
		{"out", in("link.csv"), true},
		{"home/new/out", sheltered, false},
		{"out", "s3://bucket/table.csv", true},
	} {
		if got := Exposes(in(c.out), public, c.input); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
