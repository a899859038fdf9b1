//go:build !unix

package estimate

import "time"

// processorTime falls back on the wall clock, as Windows counts a process's time in steps longer than most tasks.
func processorTime() time.Duration { return wallTime() }
