package trust

import (
	"net"
	"testing"
)

func TestACallerIsKnownUntilItCloses(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	caller, err := net.Dial("tcp", listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	conn, err := listener.Accept()
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	if err := CheckSameUser(conn); err != nil {
		t.Error(err)
	}
	caller.Close()
	if CheckSameUser(conn) == nil {
		t.Error("a socket that belongs to nobody passed")
	}
}
