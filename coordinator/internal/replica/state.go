package replica

import (
	"encoding/json"
	"errors"
	"io"
	"maps"
	"sync"

	"github.com/hashicorp/raft"

	"github.com/tandem-fs/tandem/coordinator/internal/ledger"
)

// A stateMachine is a ledger as Raft drives it. After an entry that it cannot read it
// applies nothing more, since passing over one would set it apart from its peers.
type stateMachine struct {
	fail func(error)

	mu     sync.RWMutex
	ledger ledger.Ledger
	err    error
}

func (m *stateMachine) Apply(log *raft.Log) any {
	commands, err := ledger.DecodeEntry(log.Data)
	m.change(err, func() {
		for _, c := range commands {
			m.ledger.Apply(c)
		}
	})
	return nil
}

func (m *stateMachine) Restore(source io.ReadCloser) error {
	text, err := io.ReadAll(source)
	if err := errors.Join(err, source.Close()); err != nil {
		return err
	}
	restored, err := ledger.Decode(text)
	m.change(err, func() { m.ledger = restored })
	return err
}

func (m *stateMachine) change(unreadable error, change func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	switch {
	case m.err != nil:
	case unreadable != nil:
		m.err = unreadable
		if errors.As(unreadable, new(*json.SyntaxError)) { // in what was written without checksums
			m.err = damaged("%v", unreadable)
		}
		m.fail(m.err)
	default:
		change()
	}
}

func (m *stateMachine) Snapshot() (raft.FSMSnapshot, error) { return snapshot{m.copy()}, m.failure() }

func (m *stateMachine) copy() ledger.Ledger {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return maps.Clone(m.ledger)
}

func (m *stateMachine) job(id string) *ledger.Job {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return m.ledger[id]
}

func (m *stateMachine) failure() error {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return m.err
}

type snapshot struct{ ledger.Ledger }

func (s snapshot) Persist(sink raft.SnapshotSink) error {
	text, err := s.Encode()
	if err == nil {
		_, err = sink.Write(text)
	}
	if err != nil {
		return errors.Join(err, sink.Cancel())
	}
	return sink.Close()
}

func (snapshot) Release() {}
