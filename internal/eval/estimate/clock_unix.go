//go:build unix

package estimate

import (
	"syscall"
	"time"
)

// processorTime is the process's own, which other work on the machine does not inflate.
func processorTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only for other arguments
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
