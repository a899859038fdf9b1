package replica

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/raft"
	"go.uber.org/zap"
)

const (
	tendEvery = 500 * time.Millisecond
	// caughtUp is how many entries a newcomer may lack when it gets its vote.
	caughtUp = 64
)

// The errors of a change of members that trying again will not mend.
var (
	ErrNoMember = errors.New("no such replica")
	ErrRefused  = errors.New("the members stay as they are")
)

// A Member is a replica as the leader sees it.
type Member struct {
	Name, Address            string
	Leader, Voter, Reachable bool
}

// A sighting is a member, and whatever answered to its name.
type sighting struct {
	raft.Server
	found contact
}

func (s sighting) reachable() bool { return s.found.ID == s.ID }

func (r *Replica) servers() []raft.Server { return r.raft.GetConfiguration().Configuration().Servers }

func (r *Replica) survey(ctx context.Context) []sighting {
	servers := r.servers()
	sightings := make([]sighting, len(servers))
	var probes sync.WaitGroup
	for i, server := range servers {
		s := &sightings[i]
		if s.Server = server; server.ID == r.id {
			s.found = contact{greeting: greeting{ID: r.id}, hostPort: r.config.Peers[r.config.Name]}
			continue
		}
		_, hostPort := splitAddress(server.Address)
		probes.Go(func() { s.found, _ = r.network.probe(ctx, nameOf(server.ID), hostPort) }) // no answer is a finding too
	}
	probes.Wait()
	return sightings
}

// Members lists the replicas by name. It is for the leader to call.
func (r *Replica) Members(ctx context.Context) []Member {
	var members []Member
	for _, s := range r.survey(ctx) {
		_, hostPort := splitAddress(s.Address)
		members = append(members, Member{nameOf(s.ID), cmp.Or(s.found.hostPort, hostPort), s.ID == r.id, s.Suffrage == raft.Voter, s.reachable()})
	}
	slices.SortStableFunc(members, func(a, b Member) int { return strings.Compare(a.Name, b.Name) })
	return members
}

// Ready returns an error unless the replica has a vote and knows of a leader.
func (r *Replica) Ready() error {
	if !slices.ContainsFunc(r.servers(), func(s raft.Server) bool { return s.ID == r.id && s.Suffrage == raft.Voter }) {
		return errors.New("this replica is not a voting member of a cluster yet")
	}
	if _, leader := r.raft.LeaderWithID(); leader == "" {
		return errors.New("there is no leader")
	}
	return nil
}

// Tend keeps the list of members true to life while the replica leads, until ctx ends.
func (r *Replica) Tend(ctx context.Context) {
	for r.network != nil && ctx.Err() == nil {
		r.changing.Lock()
		sightings := r.survey(ctx)
		for _, s := range sightings {
			if what, change := r.mend(s, sightings); change != nil {
				r.config.Logger.Info(what, zap.String("replica", nameOf(s.ID)), zap.Error(await(ctx, change)))
			}
		}
		r.changing.Unlock()
		select {
		case <-time.After(tendEvery):
		case <-ctx.Done():
		}
	}
}

// mend starts the change that a sighting calls for, if any. A new incarnation is added before
// the old one is removed, so that a change of leader in between does not forget the name.
func (r *Replica) mend(s sighting, all []sighting) (what string, change raft.Future) {
	switch {
	case s.found.ID == "":
	case !s.reachable() && slices.ContainsFunc(all, func(other sighting) bool { return other.ID == s.found.ID }):
		return "forgetting a replica's lost log", r.raft.RemoveServer(s.ID, 0, 0)
	case !s.reachable() && s.found.Index == 0:
		return "taking in a replica that has lost its log", r.raft.AddNonvoter(s.found.ID, addressOf(s.found.ID, s.found.hostPort), 0, 0)
	case !s.reachable():
	case s.Suffrage != raft.Voter && s.found.Index > 0 && s.found.Index+caughtUp >= r.raft.LastIndex():
		return "giving a replica its vote", r.raft.AddVoter(s.ID, s.Address, 0, 0)
	}
	return "", nil
}

// Change adds the replica at an address and removes another; either name may be empty.
// It checks both before it does either.
func (r *Replica) Change(ctx context.Context, add, hostPort, remove string) error {
	if r.network == nil {
		return fmt.Errorf("%w: this coordinator was started without a Raft address", ErrRefused)
	}
	r.changing.Lock()
	defer r.changing.Unlock()
	sightings := r.survey(ctx)
	var newcomer contact
	var err error
	if add != "" {
		if newcomer, err = r.vet(ctx, add, hostPort, remove, sightings); err != nil {
			return err
		}
	}
	leaving, err := checkRemoval(remove, newcomer.ID, sightings)
	if err != nil {
		return err
	}
	if add != "" {
		err = await(ctx, r.raft.AddNonvoter(newcomer.ID, addressOf(newcomer.ID, newcomer.hostPort), 0, 0))
	}
	for _, id := range leaving {
		if err == nil {
			err = await(ctx, r.raft.RemoveServer(id, 0, 0))
		}
	}
	return err
}

// vet returns the replica to add, if that is safe.
func (r *Replica) vet(ctx context.Context, name, hostPort, replaced string, members []sighting) (contact, error) {
	if err := CheckPeer(name, hostPort); err != nil {
		return contact{}, fmt.Errorf("%w: %w", ErrRefused, err)
	}
	newcomer, err := r.network.probe(ctx, name, hostPort)
	switch {
	case err != nil:
		return contact{}, fmt.Errorf("%w: start replica %q first: %w", ErrRefused, name, err)
	case slices.ContainsFunc(members, func(s sighting) bool { return s.ID == newcomer.ID }):
	case newcomer.Index > 0:
		return contact{}, fmt.Errorf("%w: replica %q has a log of its own: start it with an empty folder and with all replicas as peers", ErrRefused, name)
	case name != replaced && slices.ContainsFunc(members, func(s sighting) bool { return nameOf(s.ID) == name }):
		return contact{}, fmt.Errorf("%w: there is a replica %q already: replace it, or choose another id", ErrRefused, name)
	}
	return newcomer, nil
}

// checkRemoval returns the members of a name, but for one, if the rest can go on without them.
func checkRemoval(name string, spared raft.ServerID, members []sighting) (leaving []raft.ServerID, err error) {
	if name == "" {
		return nil, nil
	}
	known, voters, reachable := false, 0, 0
	for _, s := range members {
		known = known || nameOf(s.ID) == name
		if nameOf(s.ID) == name && s.ID != spared {
			leaving = append(leaving, s.ID)
		} else if s.Suffrage == raft.Voter {
			if voters++; s.reachable() {
				reachable++
			}
		}
	}
	switch {
	case !known:
		return nil, fmt.Errorf("%w: %q", ErrNoMember, name)
	case reachable <= voters/2:
		return nil, fmt.Errorf("%w: without %q, %d of %d voters would answer, which is no majority: add or mend another replica first", ErrRefused, name, reachable, voters)
	}
	return leaving, nil
}
