package client

import (
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tandem-fs/tandem/internal/rpc/api"
)

type counter struct {
	api.UnimplementedJobServiceHandler
	calls atomic.Int64
}

func (c *counter) Cancel(context.Context, *api.JobRequest) (*api.JobResponse, error) {
	c.calls.Add(1)
	return &api.JobResponse{}, nil
}

// serve starts a coordinator's stand-in, whose responses carry a value of the forwarding header.
func serve(t *testing.T, forwarded string) (address string, calls *atomic.Int64) {
	service := &counter{}
	_, handler := api.NewJobServiceHandler(service)
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set(api.ForwardedHeader, forwarded)
		handler.ServeHTTP(w, r)
	}))
	server.Config.Protocols = new(http.Protocols)
	server.Config.Protocols.SetUnencryptedHTTP2(true)
	server.Start()
	t.Cleanup(server.Close)
	return server.Listener.Addr().String(), &service.calls
}

func TestAClientPassesAFrozenReplicaAndAFollowerAndStaysWithTheLeader(t *testing.T) {
	frozen, err := net.Listen("tcp", "127.0.0.1:0") // the system accepts for it, and nothing answers
	if err != nil {
		t.Fatal(err)
	}
	defer frozen.Close()
	follower, forwarded := serve(t, api.ToLeader)
	leader, direct := serve(t, "")
	c, err := Dial(Options{Addresses: []string{frozen.Addr().String(), follower, leader}})
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	if err := c.Cancel(ctx, "j"); !Transient(err) || !strings.Contains(err.Error(), frozen.Addr().String()) {
		t.Fatalf("the frozen replica gives %v", err)
	}
	for range 5 {
		if err := c.Cancel(ctx, "j"); err != nil {
			t.Fatal(err)
		}
	}
	if forwarded.Load() != 1 || direct.Load() != 4 {
		t.Errorf("%d calls were forwarded and %d direct", forwarded.Load(), direct.Load())
	}
}

func TestBadOptionsAreRefused(t *testing.T) {
	for want, options := range map[string]Options{
		"no coordinator given":       {},
		`"http://host" as host:port`: {Addresses: []string{"http://host"}},
		"only over TLS":              {Addresses: []string{"127.0.0.1:1"}, Token: "secret"},
	} {
		if _, err := Dial(options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
