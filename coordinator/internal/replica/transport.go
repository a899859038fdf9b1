package replica

import (
	"context"
	"net"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/raft"
)

// callTimeout bounds one exchange of Raft's. Snapshots get more, by their size.
const callTimeout = 5 * time.Second

// A transport leaves heartbeats to Raft's main loop. Handled apart, they race
// with a deposed leader's writes and can make replicas diverge.
type transport struct{ *raft.NetworkTransport }

func (transport) SetHeartbeatHandler(func(raft.RPC)) {}

type streams struct {
	*connQueue
	network *network
}

func (s streams) Dial(to raft.ServerAddress, _ time.Duration) (net.Conn, error) {
	return s.network.dial(context.Background(), to, carryRaft)
}

func (n *network) transport(logger hclog.Logger) transport {
	return transport{raft.NewNetworkTransportWithConfig(&raft.NetworkTransportConfig{
		Stream: streams{n.raft, n}, Logger: logger, Timeout: callTimeout,
		MaxPool: 1, // each pooled connection to a peer that has restarted costs a round of voting
	})}
}

// Forwarded returns the listener for the calls that followers forward, or nil if the replica is alone.
func (r *Replica) Forwarded() net.Listener {
	if r.network == nil {
		return nil
	}
	return r.network.api
}

// Leader returns the leader's address if it is another replica, and a context that ends when that may have changed.
func (r *Replica) Leader() (address string, sameLeader context.Context) {
	sameLeader = *r.sameLeader.Load()
	if leader, id := r.raft.LeaderWithID(); id != r.id {
		address = string(leader)
	}
	return address, sameLeader
}

// DialLeader connects to the Forwarded listener at an address that Leader has returned.
func (r *Replica) DialLeader(ctx context.Context, address string) (net.Conn, error) {
	return r.network.dial(ctx, raft.ServerAddress(address), carryAPI)
}

// watchLeaders keeps sameLeader up to date until stop is called.
func (r *Replica) watchLeaders() (stop func()) {
	changes := make(chan raft.Observation, 1)
	r.raft.RegisterObserver(raft.NewObserver(changes, false, func(o *raft.Observation) bool {
		_, ok := o.Data.(raft.LeaderObservation)
		return ok
	}))
	open, stop := context.WithCancel(context.Background())
	begin := func() context.CancelFunc {
		sameLeader, end := context.WithCancel(open)
		r.sameLeader.Store(&sameLeader)
		return end
	}
	go func(end context.CancelFunc) {
		for {
			select {
			case <-changes:
				next := begin()
				end()
				end = next
			case <-open.Done():
				return
			}
		}
	}(begin())
	return stop
}
