package coordinator

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"sync"

	"go.uber.org/zap"

	"github.com/tandem-fs/tandem/internal/rpc/trust"
)

// Every user of a machine can reach loopback. So a coordinator without credentials asks the system who calls.

type userCheckKey struct{}

// withUserCheck lets the requests of a connection share one look at its caller.
func withUserCheck(ctx context.Context, conn net.Conn) context.Context {
	return context.WithValue(ctx, userCheckKey{}, sync.OnceValue(func() error { return trust.CheckSameUser(conn) }))
}

func checkUser(r *http.Request) error {
	if err := r.Context().Value(userCheckKey{}).(func() error)(); err != nil {
		return fmt.Errorf("without credentials, a coordinator serves only the user who started it, and %w: "+
			"start it with --certs and --tokens, or with --insecure to let in every user of the machine", err)
	}
	return nil
}

// An ownUserListener hangs up on other users.
type ownUserListener struct {
	net.Listener
	logger *zap.Logger
}

func (l ownUserListener) Accept() (net.Conn, error) {
	for {
		conn, err := l.Listener.Accept()
		if err != nil {
			return nil, err
		}
		err = trust.CheckSameUser(conn)
		if err == nil {
			return conn, nil
		}
		l.logger.Warn("refused a caller of the Raft port", zap.Error(err))
		conn.Close()
	}
}
