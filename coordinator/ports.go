package coordinator

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"go.uber.org/zap"

	"github.com/tandem-fs/tandem/coordinator/internal/replica"
	"github.com/tandem-fs/tandem/internal/rpc/trust"
)

const (
	// maxStreams lets a follower forward the long polls of many workers over one connection.
	maxStreams = 4096
	// silenceLimit is how long a caller may be silent before it is pinged, and then has to answer.
	silenceLimit = 10 * time.Second
)

// ports are the listeners of a coordinator. Either may be nil.
type ports struct{ api, raft net.Listener }

func (p ports) close() {
	for _, listener := range []net.Listener{p.api, p.raft} {
		if listener != nil {
			listener.Close()
		}
	}
}

// open checks all the settings, and only then listens.
func (c *coordinator) open() (p ports, err error) {
	if err := c.check(); err != nil {
		return p, err
	}
	c.guard, err = newGuard(c.Certs, c.Tokens)
	if err != nil {
		return p, err
	}
	c.guard.anyHost = c.Insecure && !trust.Loopback(c.Listen)
	c.guard.anyUser = c.Insecure
	api, apiErr := c.resolve(c.Listen)
	raft, raftErr := c.resolve(c.Raft)
	if err := cmp.Or(apiErr, raftErr); err != nil {
		return p, err
	}
	p.api, err = listen(api)
	if err != nil {
		return p, err
	}
	p.raft, err = listen(raft)
	if err == nil && p.api != nil {
		c.Logger.Info("listening", zap.Stringer("address", p.api.Addr()), zap.String("raft", c.Raft),
			zap.Bool("tls", c.Certs != ""))
		if c.Certs != "" && c.Tokens == "" {
			c.Logger.Warn("no researcher will be admitted without --tokens")
		}
	}
	return p, err
}

func (c *coordinator) check() error {
	switch {
	case c.Dir == "" || c.Store == nil:
		return errors.New("it needs a folder and a store")
	case c.Raft == "" && len(c.Peers) > 0:
		return errors.New("a replica with peers needs a Raft address to listen on")
	case c.Raft == "":
		return nil
	case len(c.Peers) == 0:
		c.ID = cmp.Or(c.ID, "coordinator")
		c.Peers = map[string]string{c.ID: c.Raft}
	case c.Peers[c.ID] == "":
		return fmt.Errorf("its id %q is not among the peers: list every replica, this one too", c.ID)
	}
	names := map[string]string{}
	for name, address := range c.Peers {
		if err := replica.CheckPeer(name, address); err != nil {
			return err
		}
		if other := names[address]; other != "" {
			return fmt.Errorf("replicas %q and %q have the same address, %s", min(name, other), max(name, other), address)
		}
		names[address] = name
	}
	return nil
}

// resolve returns the address to listen on, or nil for none, if the coordinator may listen there.
func (c *coordinator) resolve(hostPort string) (*net.TCPAddr, error) {
	if hostPort == "" {
		return nil, nil
	}
	address, err := net.ResolveTCPAddr("tcp", hostPort)
	if err != nil {
		return nil, fmt.Errorf("write the address to listen on as host:port: %w", err)
	}
	if !address.IP.IsLoopback() && c.Certs == "" && !c.Insecure {
		return nil, fmt.Errorf("%s is not a loopback address, and anybody who reaches it could read and delete jobs: "+
			"give --certs and --tokens (tandem certs makes both), or --insecure", hostPort)
	}
	return address, nil
}

func listen(address *net.TCPAddr) (net.Listener, error) {
	if address == nil {
		return nil, nil
	}
	return net.Listen("tcp", address.String())
}

func (c *coordinator) replicaConfig(listener net.Listener, fail func(error)) replica.Config {
	config := replica.Config{Dir: c.Dir, Logger: c.Logger, Fail: fail, Listener: listener, Name: c.ID, Peers: c.Peers}
	if identity := c.guard.identity; identity != nil {
		config.ServerTLS = identity.ReplicaConfig()
		config.ClientTLS = identity.ClientConfig()
	} else if !c.Insecure {
		config.Admit = trust.CheckSameUser
	}
	return config
}

// serveHTTP serves on a listener, if there is one, until stop is called.
func (c *coordinator) serveHTTP(
	listener net.Listener, handler http.Handler, secure *tls.Config, fail func(error),
) (stop func()) {
	if listener == nil {
		return func() {}
	}
	quiet, _ := zap.NewStdLogAt(c.Logger, zap.DebugLevel) // unknown callers' failed handshakes are not worth more
	server := &http.Server{
		Handler: handler, TLSConfig: secure, ErrorLog: quiet, Protocols: new(http.Protocols), ConnContext: withUserCheck,
		ReadHeaderTimeout: silenceLimit, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10,
		HTTP2: &http.HTTP2Config{
			MaxConcurrentStreams: maxStreams, SendPingTimeout: silenceLimit, PingTimeout: silenceLimit,
		},
	}
	server.Protocols.SetHTTP1(true)
	server.Protocols.SetHTTP2(true)
	server.Protocols.SetUnencryptedHTTP2(secure == nil)
	run := server.Serve
	if secure != nil {
		run = func(l net.Listener) error { return server.ServeTLS(l, "", "") }
	}
	go func() {
		if err := run(listener); !errors.Is(err, http.ErrServerClosed) {
			fail(err)
		}
	}()
	return func() { server.Close() }
}
