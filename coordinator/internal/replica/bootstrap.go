package replica

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/hashicorp/raft"
	"go.uber.org/zap"
)

const (
	probePause = 100 * time.Millisecond
	// remindEvery is how often a replica that waits for its peers says why.
	remindEvery = 5 * time.Second
)

// firstMembers returns the members of a new cluster if this replica, whose log is empty, is to start one.
// Only the first by name ever does, and only once it has seen that every peer's log is empty too.
// So a replica that has lost its disk waits to be taken in, and never starts a second cluster.
func (n *network) firstMembers(ctx context.Context) ([]raft.Server, error) {
	if first := n.names()[0]; first != n.Name {
		n.Logger.Info("waiting to be taken in: by a leader, or by the first peer once all have started",
			zap.String("first", first))
		return nil, nil
	}
	var logged time.Time
	for {
		servers, err := n.probeEmptyPeers(ctx)
		if err == nil {
			return servers, nil
		}
		if time.Since(logged) >= remindEvery {
			logged = time.Now()
			n.Logger.Info("waiting for every peer before starting a cluster", zap.Error(err))
		}
		select {
		case <-time.After(probePause):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// probeEmptyPeers returns all the replicas if every log is empty, and none if some log is not.
func (n *network) probeEmptyPeers(ctx context.Context) (servers []raft.Server, absent error) {
	servers = []raft.Server{{ID: n.id, Address: addressOf(n.id, n.Peers[n.Name])}}
	for _, name := range n.names()[1:] {
		switch peer, err := n.probe(ctx, name, ""); {
		case err != nil:
			absent = err
		case peer.Index > 0:
			return nil, nil
		case !slices.Equal(peer.Peers, n.names()):
			absent = fmt.Errorf("replica %q has the peers %v and this one has %v: give all the same",
				name, peer.Peers, n.names())
		default:
			servers = append(servers, raft.Server{ID: peer.ID, Address: addressOf(peer.ID, peer.hostPort)})
		}
	}
	return servers, absent
}
