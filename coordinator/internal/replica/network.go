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

	"github.com/tandem-fs/tandem/coordinator/internal/ledger"
)

const (
	// dialTimeout covers looking up a name, connecting, TLS and the greeting.
	dialTimeout = 1500 * time.Millisecond
	// What a caller says after the greeting, to choose what the connection carries.
	carryRaft, carryAPI = 'r', 'a'
)

// A greeting is the first thing that a replica says on its port.
type greeting struct {
	Format int           `json:"format"`
	ID     raft.ServerID `json:"id"`
	// Index is its last log entry, or 0 if it has never been part of a cluster.
	Index uint64   `json:"index"`
	Peers []string `json:"peers"`
}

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
	raft, api *inbox
	// lastFound maps a whereabouts to the host and port that last answered for it. The log is not told of a move:
	// Raft 1.7.2 rewrites a peer's address while its replication reads it without the lock.
	lastFound sync.Map
}

// A whereabouts is a replica's name, and where it was thought to be.
type whereabouts struct{ name, hostPort string }

func newNetwork(config Config, id raft.ServerID, lastIndex func() (uint64, error)) *network {
	self := address(addressOf(id, config.Peers[config.Name]))
	n := &network{Config: config, id: id, lastIndex: lastIndex, raft: newInbox(self), api: newInbox(self)}
	go n.accept()
	return n
}

func (n *network) close() { _, _, _ = n.Listener.Close(), n.raft.Close(), n.api.Close() }

func (n *network) names() []string { return slices.Sorted(maps.Keys(n.Peers)) }

func (n *network) accept() {
	for {
		switch conn, err := n.Listener.Accept(); {
		case errors.Is(err, net.ErrClosed):
			return
		case err != nil: // out of file descriptors, say
			time.Sleep(dialTimeout / 10)
		case n.ServerTLS != nil:
			go n.greet(tls.Server(conn, n.ServerTLS))
		default:
			go n.greet(conn)
		}
	}
}

func (n *network) greet(conn net.Conn) {
	index, err := n.lastIndex()
	hello, _ := json.Marshal(greeting{ledger.Format, n.id, index, n.names()}) // strings and numbers always encode
	var carry [1]byte
	if err = errors.Join(err, conn.SetDeadline(time.Now().Add(2*dialTimeout))); err == nil {
		_, err = conn.Write(hello)
	}
	if err == nil {
		_, err = io.ReadFull(conn, carry[:])
	}
	switch {
	case err != nil || conn.SetDeadline(time.Time{}) != nil:
		conn.Close()
	case carry[0] == carryRaft:
		n.raft.deliver(conn)
	case carry[0] == carryAPI:
		n.api.deliver(struct{ net.Conn }{conn}) // or net/http would take it for its own TLS
	default:
		conn.Close()
	}
}

// A contact is a connection to a replica that has greeted.
type contact struct {
	net.Conn
	greeting
	hostPort string
}

// call connects to whichever replica is at an address. The caller must close the contact.
func (n *network) call(ctx context.Context, hostPort string) (contact, error) {
	deadline := time.Now().Add(dialTimeout)
	conn, err := (&net.Dialer{Deadline: deadline}).DialContext(ctx, "tcp", hostPort)
	if err != nil {
		return contact{}, err
	}
	if n.ClientTLS != nil {
		conn = tls.Client(conn, n.ClientTLS)
	}
	c := contact{Conn: conn, hostPort: hostPort}
	c.greeting, err = readGreeting(conn, deadline)
	switch {
	case err != nil:
		err = fmt.Errorf("no greeting from %s (is it a Raft port, with the same certificates?): %w", hostPort, err)
	case c.Format != ledger.Format: // the older would stop at the first entry of the newer
		err = fmt.Errorf("the replica at %s writes log format %d and this one format %d: run one release on all",
			hostPort, c.Format, ledger.Format)
	default:
		return c, nil
	}
	conn.Close()
	return contact{}, err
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
func (n *network) find(ctx context.Context, name, hostPort string) (c contact, err error) {
	places, given := slices.Compact([]string{hostPort, n.Peers[name]}), whereabouts{name, hostPort}
	if last, _ := n.lastFound.Load(given); last == n.Peers[name] {
		slices.Reverse(places)
	}
	for _, place := range places {
		if place == "" {
			continue
		}
		if c, err = n.call(ctx, place); err != nil {
			continue
		}
		if nameOf(c.ID) == name {
			n.lastFound.Store(given, place)
			return c, nil
		}
		c.Close()
		err = fmt.Errorf("the replica at %s is %q, not %q", place, nameOf(c.ID), name)
	}
	return contact{}, err
}

// probe is find for the greeting alone.
func (n *network) probe(ctx context.Context, name, hostPort string) (contact, error) {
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

// An inbox is a listener for the connections of one kind.
type inbox struct {
	address
	conns  chan net.Conn
	closed chan struct{}
	once   sync.Once
}

func newInbox(self address) *inbox {
	return &inbox{address: self, conns: make(chan net.Conn), closed: make(chan struct{})}
}

func (b *inbox) deliver(conn net.Conn) {
	select {
	case b.conns <- conn:
	case <-b.closed:
		conn.Close()
	}
}

func (b *inbox) Accept() (net.Conn, error) {
	select {
	case conn := <-b.conns:
		return conn, nil
	case <-b.closed:
		return nil, net.ErrClosed
	}
}

func (b *inbox) Close() error {
	b.once.Do(func() { close(b.closed) })
	return nil
}

func (b *inbox) Addr() net.Addr { return b.address }

type address string

func (address) Network() string  { return "tcp" }
func (a address) String() string { return string(a) }
