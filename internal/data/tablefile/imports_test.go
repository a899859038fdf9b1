package tablefile

import (
	"os/exec"
	"strings"
	"testing"
)

func TestAWorkerImportsNoFileReader(t *testing.T) {
	const worker = "github.com/tandem-fs/tandem/worker"
	imports, err := exec.CommandContext(t.Context(), "go", "list", "-deps", worker).Output()
	if err != nil {
		t.Fatal(err)
	}
	for _, reader := range []string{"/tablefile", "/excelize", "/parquet-go"} {
		if strings.Contains(string(imports), reader) {
			t.Errorf("the worker imports %s", reader)
		}
	}
}
