package client

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"connectrpc.com/connect"

	"github.com/tandem-fs/tandem/internal/rpc/api"
)

const (
	// workerTimeout is how long a replica may take to accept a connection or answer a ping.
	// It is short, since work stands still for as long as workers wait on a dead leader.
	workerTimeout = 1500 * time.Millisecond
	// interactiveTimeout allows for a slow link that an upload has filled.
	interactiveTimeout = 6 * time.Second
	// avoidTime is how long an address that has failed is left out of the search for the leader.
	avoidTime = 30 * time.Second
)

// A failover sends requests to one address until that fails or turns out not to be the leader's.
type failover struct {
	*http.Transport
	Options
	scheme  string
	timeout time.Duration
	// misses counts the connections in a row that have timed out.
	misses atomic.Int64

	mu      sync.Mutex
	current int
	failed  []time.Time
}

// unreachable is a failure to get any response from an address.
type unreachable struct {
	address string
	cause   error
}

func (u unreachable) Error() string {
	return fmt.Sprintf("no answer from the coordinator at %s "+
		"(is it running, and do both sides use TLS or neither?): %v", u.address, u.cause)
}

func (u unreachable) Unwrap() error { return u.cause }

func newFailover(options Options) (*failover, error) {
	if len(options.Addresses) == 0 {
		return nil, errors.New("no coordinator given: name one or more as host:port")
	}
	for _, address := range options.Addresses {
		if _, port, err := net.SplitHostPort(address); err != nil || !isPort(port) || strings.Contains(address, " ") {
			return nil, fmt.Errorf("write the coordinator %q as host:port, without spaces", address)
		}
	}
	if options.Token != "" && options.TLS == nil {
		return nil, errors.New("a token is sent only over TLS: give the cluster's ca.crt too")
	}
	timeout := workerTimeout
	if options.Patience > 0 {
		timeout = interactiveTimeout
	}
	f := &failover{Options: options, scheme: "http", timeout: timeout, failed: make([]time.Time, len(options.Addresses))}
	f.Transport = &http.Transport{
		DialContext: f.dial, DialTLSContext: f.dial,
		MaxConnsPerHost: 1, // or every waiting thread starts a handshake of its own
		HTTP2:           &http.HTTP2Config{SendPingTimeout: timeout * 2 / 3, PingTimeout: timeout},
		Protocols:       new(http.Protocols), DisableCompression: true, IdleConnTimeout: time.Minute,
	}
	if options.TLS == nil {
		f.Protocols.SetUnencryptedHTTP2(true)
	} else {
		f.scheme = "https"
		f.TLS = options.TLS.Clone()
		f.TLS.NextProtos = []string{"h2"}
		f.Protocols.SetHTTP2(true)
	}
	return f, nil
}

// dial allows more time after each round of the addresses that has timed out. Otherwise
// a thousand workers that call at once could keep a coordinator from finishing any handshake.
func (f *failover) dial(ctx context.Context, network, address string) (conn net.Conn, err error) {
	const mostDoublings = 2
	dialer := &net.Dialer{Timeout: f.timeout << min(f.misses.Load()/int64(len(f.Addresses)), mostDoublings)}
	if f.TLS == nil {
		conn, err = dialer.DialContext(ctx, network, address)
	} else {
		conn, err = (&tls.Dialer{NetDialer: dialer, Config: f.TLS}).DialContext(ctx, network, address)
	}
	if failure, ok := errors.AsType[net.Error](err); ok && failure.Timeout() {
		f.misses.Add(1)
	} else if err == nil {
		f.misses.Store(0)
	}
	return conn, err
}

func isPort(text string) bool {
	port, err := net.LookupPort("tcp", text)
	return err == nil && port > 0
}

func (f *failover) RoundTrip(request *http.Request) (*http.Response, error) {
	f.mu.Lock()
	used := f.current
	f.mu.Unlock()
	request = request.Clone(request.Context())
	request.URL.Scheme = f.scheme
	request.URL.Host = f.Addresses[used]
	request.Host = ""
	if f.Token != "" {
		request.Header.Set("Authorization", "Bearer "+f.Token)
	}
	response, err := f.Transport.RoundTrip(request)
	if _, foreign := errors.AsType[*tls.CertificateVerificationError](err); foreign {
		f.leave(used)
		return nil, connect.NewError(connect.CodeUnauthenticated,
			fmt.Errorf("%s is no coordinator of this cluster: %w", f.Addresses[used], err))
	}
	switch {
	case err != nil && request.Context().Err() != nil:
	case err != nil:
		f.leave(used)
		err = unreachable{f.Addresses[used], err}
	case response.Header.Get(api.ForwardedHeader) == api.NoLeader:
		f.leave(used)
	case response.Header.Get(api.ForwardedHeader) != "":
		f.seekLeader(used)
	}
	return response, err
}

// leave moves on from an address that has failed, unless another call has done so.
func (f *failover) leave(used int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.failed[used] = time.Now()
	if f.current == used {
		f.current = (used + 1) % len(f.Addresses)
	}
}

// seekLeader moves on from a follower, which saves later calls a hop.
func (f *failover) seekLeader(used int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for step := 1; step < len(f.Addresses) && f.current == used; step++ {
		if next := (used + step) % len(f.Addresses); time.Since(f.failed[next]) > avoidTime {
			f.current = next
		}
	}
}
