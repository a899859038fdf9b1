//go:build unix

package storage_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/tandem-fs/tandem/storage"
)

func TestOnlyADirectorysWritersCanReadItsObjects(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0))
	const absent = 0
	for before, want := range map[fs.FileMode]fs.FileMode{absent: 0o600, 0o755: 0o600, 0o775: 0o660, 0o777: 0o666} {
		root := filepath.Join(t.TempDir(), "store")
		if before != absent {
			if err := os.Mkdir(root, before); err != nil {
				t.Fatal(err)
			}
		}
		store, err := storage.Open(root)
		if err != nil {
			t.Fatal(err)
		}
		err = store.Put(t.Context(), "jobs/rows", strings.NewReader("rows"), 4)
		object, objectErr := os.Stat(filepath.Join(root, "jobs", "rows"))
		folder, folderErr := os.Stat(filepath.Join(root, "jobs"))
		if err := errors.Join(err, objectErr, folderErr); err != nil {
			t.Fatal(err)
		}
		if object.Mode() != want || folder.Mode().Perm()&0o666 != want {
			t.Errorf("in a folder of mode %v, an object has %v and its folder %v", before, object.Mode(), folder.Mode())
		}
	}
}
