//go:build unix

package durable

import (
	"io/fs"
	"os"
	"syscall"
)

// inheritReaders gives a private draft the group and mode of the file that it replaces.
// Whatever fails leaves it with fewer readers, never with more.
func inheritReaders(draft string, replaced fs.FileInfo) {
	mode := replaced.Mode().Perm()
	if os.Chown(draft, -1, int(replaced.Sys().(*syscall.Stat_t).Gid)) != nil {
		mode &= 0o707 | mode&0o007<<3 // another group gets only what all others had
	}
	_ = os.Chmod(draft, mode)
}
