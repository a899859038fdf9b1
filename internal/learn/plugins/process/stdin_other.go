//go:build !linux

package process

import "os"

// killOnStdinClose leaves it to the plugin to exit when its standard input closes.
func killOnStdinClose(*os.File, *os.Process) error { return nil }
