package replica

import (
	"errors"
	"io"
	"net"
	"sync/atomic"
	"testing"

	"go.uber.org/zap"
)

func TestACallerThatAwaitsAdmissionLearnsNothingAndHoldsUpNobody(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	var callers atomic.Int32
	asked, verdict := make(chan struct{}), make(chan error, 1)
	admit := func(net.Conn) error {
		if callers.Add(1) > 1 {
			return nil
		}
		close(asked)
		return <-verdict
	}
	config := Config{Logger: zap.NewNop(), Listener: listener, Admit: admit}
	n := newNetwork(config, "a/1", func() (uint64, error) { return 0, nil }, new(writeTimes))
	defer n.close()

	first, err := net.Dial("tcp", listener.Addr().String())
	check(t, err)
	defer first.Close()
	<-asked
	second, err := n.call(t.Context(), listener.Addr().String())
	check(t, err)
	check(t, second.Close())

	verdict <- errors.New("another user")
	if heard, err := io.ReadAll(first); len(heard) > 0 || err != nil {
		t.Errorf("the refused caller heard %q, and the error %v", heard, err)
	}
}
