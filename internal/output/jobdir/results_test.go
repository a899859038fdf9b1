package jobdir

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestDetailsOfFormat1AreReadWhole(t *testing.T) {
	const dir = "../../../cmd/tandem/testdata/job-1"
	details, err := LoadDetails(dir)
	if err != nil {
		t.Fatal(err)
	}
	want, _ := os.ReadFile(filepath.Join(dir, DetailsFile))
	if got, _ := json.Marshal(details); string(got)+"\n" != string(want) {
		t.Errorf("got %s\nwant %s", got, want)
	}
}

func TestDetailsOfALaterFormatAreRefused(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, DetailsFile), []byte(`{"format": 99, "runs": {}}`), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := LoadDetails(dir); err == nil || !strings.Contains(err.Error(), "details.json: it has format 99") {
		t.Errorf("got %v", err)
	}
}
