package durable

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAFileIsReplacedWholeOrNotAtAll(t *testing.T) {
	dir := t.TempDir()
	path, draft := filepath.Join(dir, "file"), filepath.Join(dir, "draft")
	for _, text := range []string{"old and long", "new"} {
		if err := Write(path, draft, []byte(text)); err != nil {
			t.Fatal(err)
		}
	}
	if err := Write(path, filepath.Join(dir, "absent", "draft"), []byte("lost")); err == nil {
		t.Error("a draft that cannot be written gave no error")
	}
	if text, err := os.ReadFile(path); string(text) != "new" {
		t.Errorf("got %q and the error %v", text, err)
	}
	if _, err := os.Stat(draft); err == nil {
		t.Error("the draft is left behind")
	}
}
