// Package replica keeps a ledger in a Raft log on disk.
package replica

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"regexp"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/raft"
	"go.uber.org/zap"

	"github.com/tandem-fs/tandem/coordinator/internal/ledger"
)

const (
	// aloneID is the id and address of a replica without a port.
	aloneID       = "local"
	keptSnapshots = 2
	// keptEntries bounds the log, and with it the time that a restart takes.
	keptEntries = 1024
	// entryBytes keeps an entry to the size that Raft advises, when steps come by the thousand.
	entryBytes = raft.SuggestedMaxDataSize
	// electionTimeout is the silence that starts an election. Raft notices it within three times as long.
	electionTimeout = 700 * time.Millisecond
)

var validName = regexp.MustCompile(`^[\w.-]{1,64}$`)

// Config is the settings of a replica.
type Config struct {
	Dir    string
	Logger *zap.Logger
	// Fail is called if the log cannot be written or understood. The replica must then be closed.
	Fail func(error)

	// Listener is where peers connect, and is closed with the replica. Without one the
	// replica is alone, and the fields below are not used.
	Listener net.Listener
	Name     string
	// Peers gives each replica's host:port by name, this one's included.
	Peers                map[string]string
	ServerTLS, ClientTLS *tls.Config
	// Admit, if set, may refuse a caller before anything is read from it or sent to it.
	Admit func(net.Conn) error
}

// CheckPeer refuses a name or an address that no replica can have.
func CheckPeer(name, hostPort string) error {
	if !validName.MatchString(name) {
		return fmt.Errorf("replica id %q must be 1 to 64 letters, digits, dots, hyphens and underscores", name)
	}
	_, port, _ := net.SplitHostPort(hostPort)
	if number, err := strconv.ParseUint(port, 10, 16); err != nil || number == 0 {
		return fmt.Errorf("write the address %q of replica %q as host:port", hostPort, name)
	}
	return nil
}

// A Replica is one member of a Raft cluster.
type Replica struct {
	config  Config
	id      raft.ServerID
	raft    *raft.Raft
	state   *stateMachine
	disk    *disk
	network *network // nil if the replica is alone

	sameLeader   atomic.Pointer[context.Context]
	stopWatching func()
	// changing is held while the members are being changed.
	changing sync.Mutex

	writes writeTimes
	// reloading is held while Raft starts, and while its settings are being changed.
	reloading sync.Mutex
	// earlierPeers says that there is no leader, and that some peer runs an earlier release.
	earlierPeers atomic.Bool
}

// Open starts a replica in its folder, which it creates if need be. The one that is
// to start a new cluster waits for its peers, until ctx ends.
func Open(ctx context.Context, config Config) (*Replica, error) {
	r := &Replica{config: config, state: &stateMachine{ledger: ledger.Ledger{}, fail: config.Fail}}
	snapshots, err := openSnapshots(config.Dir, raftLogger(config.Logger))
	if err == nil {
		r.disk, r.id, err = openDisk(config, snapshots)
	}
	if err != nil {
		return nil, fmt.Errorf("opening the log in %s: %w", config.Dir, err)
	}
	if err := r.start(ctx, snapshots); err != nil {
		return nil, errors.Join(err, r.state.failure(), r.Close())
	}
	return r, nil
}

func (r *Replica) start(ctx context.Context, snapshots raft.SnapshotStore) error {
	config := raftConfig(r.id, r.config.Logger)
	index, err := r.disk.progress(snapshots)
	if err != nil {
		return err
	}
	blank := index == 0
	var store stores = r.disk
	var link raft.Transport
	var firstMembers []raft.Server
	if r.config.Listener == nil {
		_, link = raft.NewInmemTransport(aloneID)
		firstMembers = []raft.Server{{ID: aloneID, Address: aloneID}}
		config.ElectionTimeout = time.Hour // it waits for nothing but its disk
	} else {
		r.network = newNetwork(r.config, r.id, func() (uint64, error) { return r.disk.progress(snapshots) }, &r.writes)
		if blank {
			firstMembers, err = r.network.firstMembers(ctx)
			if err != nil {
				return err
			}
		}
		peers := r.network.transport(config.Logger)
		link = peers
		store = timedDisk{r.disk, peers, r.noteWrite}
	}
	if blank && firstMembers != nil {
		// The term goes nowhere, which leaves one write: a crash cannot leave a cluster half started.
		err = raft.BootstrapCluster(config, r.disk, raft.NewInmemStore(), snapshots, link,
			raft.Configuration{Servers: firstMembers})
		if err != nil {
			return err
		}
	}
	r.reloading.Lock()
	r.raft, err = raft.NewRaft(config, r.state, store, store, snapshots, link)
	r.reloading.Unlock()
	if err != nil {
		return err
	}
	open, stop := context.WithCancel(context.Background())
	r.stopWatching = stop
	r.watchLeaders(open)
	if r.network != nil {
		go r.keepSurveying(open)
	}
	if len(r.servers()) == 1 {
		return r.campaign()
	}
	return nil
}

func raftConfig(id raft.ServerID, logger *zap.Logger) *raft.Config {
	config := raft.DefaultConfig()
	config.LocalID = id
	config.ShutdownOnRemove = false
	config.Logger = raftLogger(logger)
	config.HeartbeatTimeout = electionTimeout
	config.ElectionTimeout = electionTimeout
	config.LeaderLeaseTimeout = electionTimeout - time.Millisecond // leaves campaign room to lower the others
	// This only tells idle followers what to apply, and nobody reads from them.
	config.CommitTimeout = 250 * time.Millisecond
	config.SnapshotThreshold = keptEntries
	config.TrailingLogs = keptEntries
	config.SnapshotInterval = 15 * time.Second
	return config
}

// campaign starts an election now instead of after a timeout. Raft has no call for that,
// but a follower whose timeout is lowered checks at once whether it has heard from a leader.
func (r *Replica) campaign() error {
	return r.reload(func(config *raft.ReloadableConfig) { config.HeartbeatTimeout-- })
}

// Close stops the replica.
func (r *Replica) Close() (err error) {
	if r.raft != nil {
		r.stopWatching()
		err = r.raft.Shutdown().Error()
	}
	if r.network != nil {
		r.network.close()
	}
	return errors.Join(err, r.disk.Close())
}

// Leadership delivers true when the replica becomes leader and false when it stops being one.
// It keeps only the latest change, so true may follow true.
func (r *Replica) Leadership() <-chan bool { return r.raft.LeaderCh() }

// CatchUp waits until a new leader has applied all that was committed, and returns its term and the jobs.
func (r *Replica) CatchUp(ctx context.Context) (term uint64, jobs []*ledger.Job, err error) {
	if err := await(ctx, r.raft.Barrier(0)); err != nil {
		return 0, nil, err
	}
	return r.raft.CurrentTerm(), r.Jobs(), r.state.failure()
}

// Verify returns an error unless a majority still takes this replica for its leader.
func (r *Replica) Verify(ctx context.Context) error { return await(ctx, r.raft.VerifyLeader()) }

// Commit appends commands and waits until they are applied.
// After an error, any first part of them may have been committed.
func (r *Replica) Commit(ctx context.Context, commands []ledger.Command) error {
	entries, err := ledger.EncodeEntries(commands, entryBytes)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if err := await(ctx, r.raft.Apply(entry, 0)); err != nil {
			return err
		}
	}
	return r.state.failure()
}

// Job returns a job or a tombstone as committed, or nil.
func (r *Replica) Job(id string) *ledger.Job { return r.state.job(id) }

// Jobs returns the jobs and tombstones as committed, oldest first.
func (r *Replica) Jobs() []*ledger.Job { return r.state.copy().Jobs() }

// await adds the deadline that Raft's futures lack.
func await(ctx context.Context, future raft.Future) error {
	done := make(chan error, 1)
	go func() { done <- future.Error() }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}
