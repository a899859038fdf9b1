package durable

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
)

func TestAFileIsReplacedWholeOrNotAtAll(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "file")
	for _, o := range []Options{{}, {Unsynced: true}, {Draft: filepath.Join(dir, "draft")}} {
		for _, text := range []string{"old and long", "new"} {
			if err := Write(path, o, Bytes([]byte(text))); err != nil {
				t.Fatal(err)
			}
		}
		failure := errors.New("half way")
		err := Write(path, o, func(w io.Writer) error { return errors.Join(Bytes(make([]byte, 1<<20))(w), failure) })
		if !errors.Is(err, failure) {
			t.Errorf("%+v: a fill that fails gave %v", o, err)
		}
		if text, err := os.ReadFile(path); string(text) != "new" {
			t.Errorf("%+v: got %q and the error %v", o, text, err)
		}
		if files, _ := os.ReadDir(dir); len(files) != 1 {
			t.Errorf("%+v: the folder holds %v", o, files)
		}
	}
}
