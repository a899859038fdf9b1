package replica

import (
	"archive/zip"
	"bytes"
	"errors"
	"flag"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.uber.org/zap"
)

var update = flag.Bool("update", false, "write the fixture of a new format")

// leadEach has a replica lead in each of two folders: one that is alone, and one that could have peers.
func leadEach(t *testing.T, root string, use func(*Replica)) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	for name, config := range map[string]Config{
		"alone":  {},
		"member": {Listener: listener, Name: "a", Peers: map[string]string{"a": listener.Addr().String()}},
	} {
		config.Dir = filepath.Join(root, name)
		config.Logger = zap.NewNop()
		config.Fail = func(err error) { t.Error(err) }
		r, err := Open(t.Context(), config)
		check(t, err)
		<-r.Leadership()
		use(r)
		check(t, r.Close())
	}
}

func writeFixture(t *testing.T, path string) {
	root := t.TempDir()
	leadEach(t, root, func(r *Replica) {
		check(t, r.Commit(t.Context(), submit("in-snapshot")))
		check(t, r.raft.Snapshot().Error())
		check(t, r.Commit(t.Context(), submit("in-log")))
	})
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	check(t, errors.Join(archive.AddFS(os.DirFS(root)), archive.Close()))
	check(t, os.WriteFile(path, packed.Bytes(), 0o666))
}

func TestFoldersOfFormat1AreLedAgain(t *testing.T) {
	const fixture = "testdata/folders-1.zip"
	if *update {
		writeFixture(t, fixture)
	}
	archive, err := zip.OpenReader(fixture)
	check(t, err)
	defer archive.Close()
	root := t.TempDir()
	check(t, os.CopyFS(root, archive))
	leadEach(t, root, func(r *Replica) {
		if _, jobs, err := r.CatchUp(t.Context()); len(jobs) != 2 {
			t.Errorf("%s has %d jobs and the error %v", r.id, len(jobs), err)
		}
	})
}

func TestAFolderOfAnotherFormatIsRefusedByName(t *testing.T) {
	dir := t.TempDir()
	r, _ := lead(t, dir)
	check(t, errors.Join(r.disk.SetUint64(formatKey, 7), r.Close()))
	if _, err := Open(t.Context(), r.config); err == nil || !strings.Contains(err.Error(), "format 7") {
		t.Errorf("got %v", err)
	}
}
