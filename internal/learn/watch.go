package learn

import (
	"context"
	"sync"
	"time"
)

// A Watch is what a job tells a plugin's host, so that it can tell a call that hangs from one that is slow.
// It travels in the context of Fit. The model must not be used after that context has ended.
type Watch struct {
	// Pace is shared by all the calls that a worker makes for one learner of one job.
	Pace *Pace
	// Budget is the job's time budget, or 0.
	Budget time.Duration
	Stage  Stage
	// Warn tells the user of a call, and names its learner and groups.
	Warn func(error)
}

// A Stage is the part of a run that a model is for.
type Stage int

// The stages, in their order.
const (
	// Searching is ended by the coordinator when the time budget runs out.
	Searching Stage = iota
	// Finishing trains the models of the selection.
	Finishing
	// Comparing trains the baseline, which a run can do without.
	Comparing
)

type watchKey struct{}

// WithWatch returns a context that carries w.
func WithWatch(ctx context.Context, w Watch) context.Context {
	return context.WithValue(ctx, watchKey{}, w)
}

// WatchOf returns a context's Watch. Outside a job, it returns one that knows nothing, and false.
func WatchOf(ctx context.Context) (Watch, bool) {
	if w, ok := ctx.Value(watchKey{}).(Watch); ok {
		return w, true
	}
	return Watch{Pace: new(Pace), Warn: func(error) {}}, false
}

// A Pace remembers how long a learner's calls have taken. Each kind of call counts apart, since
// some learners fit at once and predict slowly.
type Pace struct {
	mu     sync.Mutex
	byKind map[string]longest
}

type longest struct {
	took time.Duration
	size int
}

// Record notes a call that has ended well. Its size is in any unit that calls of its kind share.
func (p *Pace) Record(kind string, size int, took time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.byKind == nil {
		p.byKind = map[string]longest{}
	}
	seen := p.byKind[kind]
	p.byKind[kind] = longest{max(seen.took, took, 1), max(seen.size, size, 1)}
}

// Expected returns the time of the slowest call of a kind, or 0 if none has ended. For a call that is
// larger than all before it, the time grows with the square of the size, up to a day.
func (p *Pace) Expected(kind string, size int) time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	seen, ok := p.byKind[kind]
	if !ok {
		return 0
	}
	growth := max(1, float64(size)/float64(seen.size))
	return time.Duration(min(float64(seen.took)*growth*growth, float64(24*time.Hour)))
}
