package process

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// killOnStdinClose has the kernel kill the leader's group when the other end of its standard input
// closes. Unlike a parent-death signal this reaches grandchildren, and is tied to no thread.
func killOnStdinClose(stdin *os.File, leader *os.Process) error {
	_, signalErr := unix.FcntlInt(stdin.Fd(), unix.F_SETSIG, int(unix.SIGKILL))
	_, asyncErr := unix.FcntlInt(stdin.Fd(), unix.F_SETFL, unix.O_ASYNC)
	_, ownerErr := unix.FcntlInt(stdin.Fd(), unix.F_SETOWN, -leader.Pid)
	if errors.Is(ownerErr, unix.ESRCH) { // it has ended already
		ownerErr = nil
	}
	return errors.Join(signalErr, asyncErr, ownerErr)
}
