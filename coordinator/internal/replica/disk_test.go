package replica

import (
	"archive/zip"
	"bytes"
	"errors"
	"flag"
	"fmt"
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

func unpack(t *testing.T, fixture string) (root string) {
	archive, err := zip.OpenReader(fixture)
	check(t, err)
	defer archive.Close()
	root = t.TempDir()
	check(t, os.CopyFS(root, archive))
	return root
}

func TestFoldersOfEveryFormatAreLedAgain(t *testing.T) {
	fixture := func(format int) string { return fmt.Sprintf("testdata/folders-%d.zip", format) }
	if *update {
		writeFixture(t, fixture(folderFormat))
	}
	for format := 1; format <= folderFormat; format++ {
		root := unpack(t, fixture(format))
		for range 2 { // as it was written, and as it has been migrated
			leadEach(t, root, func(r *Replica) {
				if term, jobs, err := r.CatchUp(t.Context()); len(jobs) != 2 || term < 2 {
					t.Errorf("format %d: %s has %d jobs in term %d, and the error %v", format, r.id, len(jobs), term, err)
				}
			})
		}
	}
}

func TestAFolderOfAnotherFormatIsRefusedByName(t *testing.T) {
	r, _ := lead(t, t.TempDir())
	check(t, r.raft.Shutdown().Error())
	log := r.disk.stores.(*checkedLog)
	check(t, errors.Join(log.save(stable{Format: 7, Writes: log.stable.Writes}), r.Close()))
	if _, err := Open(t.Context(), r.config); err == nil || !strings.Contains(err.Error(), "format 7") {
		t.Errorf("got %v", err)
	}
}
