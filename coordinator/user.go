package coordinator

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"sync"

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
