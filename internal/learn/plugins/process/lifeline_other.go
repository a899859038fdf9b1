//go:build !linux

package process

import "os"

// dieWithLifeline leaves it to the plugin to exit when its standard input closes.
func dieWithLifeline(*os.File, *os.Process) error { return nil }
