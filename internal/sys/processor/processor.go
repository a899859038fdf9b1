// Package processor measures work in a way that other work on the machine does not inflate.
package processor

import "time"

// Time returns the processor time that this process has used on all its threads.
func Time() time.Duration { return used() }
