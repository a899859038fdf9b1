//go:build !linux

package trust

import "net"

// CheckSameUser lets every caller in, since only Linux says whose a socket is.
func CheckSameUser(net.Conn) error { return nil }
