//go:build full

package learn

import (
	"os/exec"
	"testing"
)

// TestSameBytesOnARM64 finds the products that the compiler fuses there and not on amd64.
func TestSameBytesOnARM64(t *testing.T) {
	command := exec.CommandContext(t.Context(), "go", "test", "-exec=qemu-aarch64", "-vet=off", "-count=1", "-v", "-run=^TestDigests$", ".")
	mustPassDigests(t, command, "GOARCH=arm64", "CGO_ENABLED=0")
}
