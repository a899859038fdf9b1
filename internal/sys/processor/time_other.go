//go:build !unix

package processor

import "time"

var started = time.Now()

// used falls back on the wall clock, as Windows counts a process's time in steps longer than most tasks.
func used() time.Duration { return time.Since(started) }
