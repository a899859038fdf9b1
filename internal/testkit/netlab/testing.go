//go:build full && linux

package netlab

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

const binaryVariable = "NETLAB_BINARY"

// Main is the TestMain of a package whose labs run Binary.
func Main(m *testing.M) {
	if Binary() == "" {
		dir, err := os.MkdirTemp("", "netlab")
		defer os.RemoveAll(dir)
		if err == nil {
			err = build(filepath.Join(dir, "tandem"))
		}
		if err != nil {
			panic(err)
		}
	}
	m.Run()
}

func build(binary string) error {
	cmd := exec.Command("go", "build", "-o", binary, "github.com/tandem-fs/tandem/cmd/tandem")
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("building tandem: %w\n%s", err, output)
	}
	return os.Setenv(binaryVariable, binary)
}

// Binary returns the path of tandem: the one that NETLAB_BINARY names, or else one that Main built.
func Binary() string { return os.Getenv(binaryVariable) }

// Check fails the test on an error.
func Check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// ReadFile returns a file's content, or fails the test.
func ReadFile(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	Check(t, err)
	return content
}

// Answers reports whether a probe of the URL succeeds.
func Answers(url string) bool {
	client := http.Client{Timeout: 2 * time.Second, Transport: &http.Transport{DisableKeepAlives: true}}
	response, err := client.Get(url)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	return response.StatusCode == http.StatusOK
}
