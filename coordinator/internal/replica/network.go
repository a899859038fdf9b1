package replica

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/raft"
	"go.uber.org/zap"

	"github.com/tandem-fs/tandem/coordinator/internal/ledger"
)

const (
	// dialTimeout covers looking up a name, connecting, TLS and the greeting.
	dialTimeout = 1500 * time.Millisecond
	// What a caller says after the greeting, to choose what the connection carries.
	carryRaft = 'r'
	carryAPI  = 'a'
)

// A greeting is the first thing that a replica says on its port.
type greeting struct {
	Format int           `json:"format"`
	ID     raft.ServerID `json:"id"`
	// Index is its last log entry, or 0 if it has never been part of a cluster.
	Index uint64   `json:"index"`
	Peers []string `json:"peers"`
	// WriteTime is how long a write to its disk takes.
	WriteTime time.Duration `json:"write_time,omitempty"`
}

var errEarlierRelease = errors.New("upgrade it too")

// An id is "<name>/<incarnation>". A replica that loses its disk becomes another incarnation,
// so it is never taken for the member that voted and acknowledged entries under its name.
func nameOf(id raft.ServerID) string {
	name, _, _ := strings.Cut(string(id), "/")
	return name
}

// An address is "<id>@<host>:<port>", so that whoever dials can tell that it reached the right replica.
func addressOf(id raft.ServerID, hostPort string) raft.ServerAddress {
	return raft.ServerAddress(string(id) + "@" + hostPort)
}

func splitAddress(address raft.ServerAddress) (id raft.ServerID, hostPort string) {
	before, hostPort, _ := strings.Cut(string(address), "@")
	return raft.ServerID(before), hostPort
}

// A network is a replica's one port, which carries Raft and the calls that followers forward.
type network struct {
	Config
	id        raft.ServerID
	lastIndex func() (uint64, error)
	writes    *writeTimes
	raft, api *connQueue
	// lastFound maps a knownPeer to the host and port that last answered for it. The log is not told of a move:
	// Raft 1.7.2 rewrites a peer's address while its replication reads it without the lock.
	lastFound sync.Map
}

// A knownPeer is a replica's name, and where it was thought to be.
type knownPeer struct{ name, hostPort string }

func newNetwork(config Config, id raft.ServerID, lastIndex func() (uint64, error), writes *writeTimes) *network {
	self := address(addressOf(id, config.Peers[config.Name]))
	n := &network{
		Config: config, id: id, lastIndex: lastIndex, writes: writes, raft: newConnQueue(self), api: newConnQueue(self),
	}
	go n.accept()
	return n
}

func (n *network) close() {
	n.Listener.Close()
	n.raft.Close()
	n.api.Close()
}

func (n *network) names() []string { return slices.Sorted(maps.Keys(n.Peers)) }

func (n *network) accept() {
	for {
		switch conn, err := n.Listener.Accept(); {
		case errors.Is(err, net.ErrClosed):
			return
		case err != nil: // out of file descriptors, say
			time.Sleep(dialTimeout / 10)
		default:
			go n.greet(conn)
		}
	}
}

// greet hands a new connection to Raft or to the API, as its caller chooses.
// Admit is called here, and not by accept, since it may be slow and would hold up the other callers.
func (n *network) greet(conn net.Conn) {
	if n.Admit != nil {
		if err := n.Admit(conn); err != nil {
			n.Logger.Warn("refused a caller of the Raft port", zap.Error(err))
			conn.Close()
			return
		}
	}
	if n.ServerTLS != nil {
		conn = tls.Server(conn, n.ServerTLS)
	}
	carry, err := n.handshake(conn)
	switch {
	case err == nil && carry == carryRaft:
		n.raft.deliver(conn)
	case err == nil && carry == carryAPI:
		n.api.deliver(struct{ net.Conn }{conn}) // or net/http would take it for its own TLS
	default:
		conn.Close()
	}
}

// handshake sends the greeting, and returns the caller's answer.
func (n *network) handshake(conn net.Conn) (carry byte, err error) {
	index, err := n.lastIndex()
	if err != nil {
		return 0, err
	}
	if err := conn.SetDeadline(time.Now().Add(2 * dialTimeout)); err != nil {
		return 0, err
	}
	own := greeting{ledger.Format, n.id, index, n.names(), time.Duration(n.writes.own.Load())}
	hello, _ := json.Marshal(own) // strings and numbers always encode
	if _, err := conn.Write(hello); err != nil {
		return 0, err
	}
	var answer [1]byte
	if _, err := io.ReadFull(conn, answer[:]); err != nil {
		return 0, err
	}
	return answer[0], conn.SetDeadline(time.Time{})
}

// A peerConn is a connection to a replica that has greeted.
type peerConn struct {
	net.Conn
	greeting
	hostPort string
}

// call connects to whichever replica is at an address. The caller must close the connection.
func (n *network) call(ctx context.Context, hostPort string) (peerConn, error) {
	deadline := time.Now().Add(dialTimeout)
	conn, err := (&net.Dialer{Deadline: deadline}).DialContext(ctx, "tcp", hostPort)
	if err != nil {
		return peerConn{}, err
	}
	if n.ClientTLS != nil {
		conn = tls.Client(conn, n.ClientTLS)
	}
	c := peerConn{Conn: conn, hostPort: hostPort}
	c.greeting, err = readGreeting(conn, deadline)
	switch {
	case err != nil:
		err = fmt.Errorf("no greeting from %s (is it a Raft port, with the same certificates?): %w", hostPort, err)
	case c.Format < ledger.Format: // the older would stop at the first entry of the newer
		err = fmt.Errorf("the replica at %s writes log format %d and this one format %d: %w",
			hostPort, c.Format, ledger.Format, errEarlierRelease)
	case c.Format > ledger.Format:
		err = fmt.Errorf("the replica at %s writes log format %d and this one format %d: upgrade this one too",
			hostPort, c.Format, ledger.Format)
	default:
		return c, nil
	}
	conn.Close()
	return peerConn{}, err
}

func readGreeting(conn net.Conn, deadline time.Time) (greeting, error) {
	const longest = 64 << 10
	var g greeting
	if err := conn.SetDeadline(deadline); err != nil {
		return g, err
	}
	if err := json.NewDecoder(io.LimitReader(conn, longest)).Decode(&g); err != nil {
		return g, err
	}
	return g, conn.SetDeadline(time.Time{})
}

// find connects to the replica of a name: at the address given, or else where the settings say that it is.
// Whichever answered last is tried first.
func (n *network) find(ctx context.Context, name, hostPort string) (c peerConn, err error) {
	places, given := slices.Compact([]string{hostPort, n.Peers[name]}), knownPeer{name, hostPort}
	if last, _ := n.lastFound.Load(given); last == n.Peers[name] {
		slices.Reverse(places)
	}
	for _, place := range places {
		if place == "" {
			continue
		}
		c, err = n.call(ctx, place)
		if err != nil {
			continue
		}
		if nameOf(c.ID) == name {
			n.lastFound.Store(given, place)
			return c, nil
		}
		c.Close()
		err = fmt.Errorf("the replica at %s is %q, not %q", place, nameOf(c.ID), name)
	}
	return peerConn{}, err
}

// probe is find for the greeting alone.
func (n *network) probe(ctx context.Context, name, hostPort string) (peerConn, error) {
	c, err := n.find(ctx, name, hostPort)
	if err == nil {
		c.Close()
	}
	return c, err
}

func (n *network) dial(ctx context.Context, to raft.ServerAddress, carry byte) (net.Conn, error) {
	id, hostPort := splitAddress(to)
	c, err := n.find(ctx, nameOf(id), hostPort)
	if err != nil {
		return nil, err
	}
	if c.ID != id {
		err = fmt.Errorf("replica %q has lost its log", nameOf(id))
	} else {
		_, err = c.Write([]byte{carry})
	}
	if err != nil {
		c.Close()
		return nil, err
	}
	return c.Conn, nil
}

// A connQueue is a listener for the connections of one kind.
type connQueue struct {
	address
	conns  chan net.Conn
	closed chan struct{}
	once   sync.Once
}

func newConnQueue(self address) *connQueue {
	return &connQueue{address: self, conns: make(chan net.Conn), closed: make(chan struct{})}
}

func (b *connQueue) deliver(conn net.Conn) {
	select {
	case b.conns <- conn:
	case <-b.closed:
		conn.Close()
	}
}

func (b *connQueue) Accept() (net.Conn, error) {
	select {
	case conn := <-b.conns:
		return conn, nil
	case <-b.closed:
		return nil, net.ErrClosed
	}
}

func (b *connQueue) Close() error {
	b.once.Do(func() { close(b.closed) })
	return nil
}

func (b *connQueue) Addr() net.Addr { return b.address }

type address string

func (address) Network() string  { return "tcp" }
func (a address) String() string { return string(a) }
