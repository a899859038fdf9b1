package coordinator

import (
	"context"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/tandem-fs/tandem/coordinator/internal/schedule"
	"github.com/tandem-fs/tandem/internal/data/blob"
	"github.com/tandem-fs/tandem/storage"
)

const (
	// storeGrace is how long tidying the store may go on after a term has ended.
	storeGrace = time.Second
	// sweepPause is the wait after the store has failed.
	sweepPause = 2 * time.Second
)

// A sweeper deletes margins apart from the commits, so that a slow store holds up no step.
// What it misses is deleted when the job ends, or by the next leader.
type sweeper struct {
	store  storage.Store
	logger *zap.Logger
	added  signal

	mu      sync.Mutex
	garbage []schedule.Garbage
}

func (s *sweeper) add(garbage ...schedule.Garbage) {
	if len(garbage) > 0 {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.garbage = append(s.garbage, garbage...)
		s.added.raise()
	}
}

// withGrace returns a context that outlasts a term by storeGrace.
func withGrace(term context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(term))
	context.AfterFunc(term, func() { time.AfterFunc(storeGrace, cancel) })
	return ctx, cancel
}

func (s *sweeper) run(term context.Context) {
	ctx, cancel := withGrace(term)
	defer cancel()
	for term.Err() == nil {
		select {
		case <-s.added:
		case <-term.Done():
		}
		if err := s.sweep(ctx); err != nil && term.Err() == nil {
			s.logger.Warn("waiting for the store to delete margins", zap.Error(err))
			select {
			case <-time.After(sweepPause):
			case <-term.Done():
			}
		}
	}
	_ = s.sweep(ctx) // the next leader sweeps too
}

func (s *sweeper) sweep(ctx context.Context) error {
	s.mu.Lock()
	garbage := s.garbage
	s.garbage = nil
	s.mu.Unlock()
	return inParallel(ctx, garbage, func(ctx context.Context, g schedule.Garbage) error {
		err := deleteAll(ctx, s.store, blob.Prefix(g.Job)+g.Prefix)
		if err != nil {
			s.add(g)
		}
		return err
	})
}

func deleteAll(ctx context.Context, store storage.Store, prefix string) error {
	objects, err := store.List(ctx, prefix)
	if err != nil {
		return err
	}
	return inParallel(ctx, objects, func(ctx context.Context, object storage.Object) error {
		return store.Delete(ctx, object.Key)
	})
}
