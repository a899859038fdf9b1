// Package memory says how much memory a worker has.
package memory

import (
	"os"
	"runtime/debug"

	"github.com/KimMachineGun/automemlimit/memlimit"
	machine "github.com/pbnjay/memory"
)

// available returns the memory of the machine, or of the container if that is less.
func available() int64 {
	total := machine.TotalMemory()
	if limit, err := memlimit.FromCgroup(); err == nil {
		total = min(total, limit)
	}
	return int64(total)
}

// Default returns the budget of a worker that is given none. The other half is for tasks and garbage.
func Default() int64 { return available() / 2 }

// LimitHeap has Go collect garbage before the system kills the process, unless GOMEMLIMIT says when.
func LimitHeap() {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(available() / 10 * 9)
	}
}
