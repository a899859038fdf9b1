package process

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// attempts is how many processes may fail at one piece of work.
const attempts = 3

var (
	errClosed  = errors.New("the plugins have been stopped")
	errChanged = errors.New("its versions have changed since Tandem started: restore them, or start Tandem again")
)

// Permanent marks a failure of work that a new process would only repeat.
func Permanent(err error) error { return permanentError{err} }

type permanentError struct{ error }

// A Pool runs a process of one plugin for each caller at work, and keeps them for later callers.
type Pool struct {
	name, path, scratch string
	fingerprint         string

	lifetime context.Context
	cancel   context.CancelFunc
	running  sync.WaitGroup

	mu   sync.Mutex
	idle []*Process
}

// Open starts the program at path, which keeps its temporary files in the folder scratch.
func Open(name, path, scratch string) (*Pool, error) {
	pool := &Pool{name: name, path: path, scratch: scratch}
	pool.lifetime, pool.cancel = context.WithCancel(context.Background())
	p := newProcess(pool.lifetime, path, scratch)
	var err error
	pool.fingerprint, err = p.start(pool.lifetime)
	if err != nil {
		return nil, fmt.Errorf("plugin %s: %w", path, stopFailed(p, err))
	}
	pool.idle = []*Process{p}
	return pool, nil
}

// Fingerprint is a digest of the versions that the plugin names. All its processes have the same.
func (pool *Pool) Fingerprint() string { return pool.fingerprint }

// Close kills every process, at work or not.
func (pool *Pool) Close() {
	pool.mu.Lock()
	pool.cancel()
	pool.mu.Unlock()
	pool.running.Wait()
	for p := pool.take(0); p != nil; p = pool.take(0) {
		p.stop()
	}
}

// Do gives work a process, if possible one that holds the given state. If work fails, it kills the
// process and tries a new one, unless the failure is Permanent or the plugin's status blames the request.
func (pool *Pool) Do(ctx context.Context, state uint64, work func(*Process) error) error {
	if !pool.addCaller() {
		return errClosed
	}
	defer pool.running.Done()
	var err error
	p := pool.take(state)
	for range attempts {
		if p == nil {
			p = newProcess(pool.lifetime, pool.path, pool.scratch)
		}
		err = pool.ready(ctx, p)
		if err == nil {
			err = work(p)
		}
		switch {
		case err == nil:
			pool.put(p)
			return nil
		case status.Code(err) == codes.InvalidArgument:
			pool.put(p)
			return fmt.Errorf("plugin %s: %s", pool.name, printable(status.Convert(err).Message()))
		case ctx.Err() != nil || pool.lifetime.Err() != nil:
			p.stop() // nothing else interrupts a computation
			return errors.Join(ctx.Err(), pool.lifetime.Err())
		case errors.As(err, new(permanentError)):
			return fmt.Errorf("plugin %s: %w", pool.name, stopFailed(p, err))
		}
		err = stopFailed(p, err)
		p = nil
	}
	return fmt.Errorf("plugin %s failed %d times; the last time, %w", pool.name, attempts, err)
}

func (pool *Pool) ready(ctx context.Context, p *Process) error {
	if p.Conn != nil {
		return nil
	}
	found, err := p.start(ctx)
	if err == nil && found != pool.fingerprint {
		return errChanged
	}
	return err
}

// stopFailed stops a process that has failed, and adds its exit status and the end of its standard error to the error.
func stopFailed(p *Process, err error) error {
	cause := status.Convert(err).Message()
	if status.Code(err) == codes.Unavailable {
		if how, ended := p.group.exitStatus(2 * outputTimeout); ended {
			cause = "it crashed (" + how + ")"
		}
	}
	p.stop()
	if stderr := printable(p.stderr.String()); stderr != "" {
		return fmt.Errorf("%s\nIts standard error ended:\n%s", printable(cause), stderr)
	}
	return errors.New(printable(cause))
}

func (pool *Pool) addCaller() bool {
	pool.mu.Lock()
	defer pool.mu.Unlock()
	if pool.lifetime.Err() != nil {
		return false
	}
	pool.running.Add(1)
	return true
}

// take returns an idle process, or nil if a new one would be better. Reserved processes are passed over,
// but not without bound, since a caller may never come back.
func (pool *Pool) take(state uint64) *Process {
	pool.mu.Lock()
	defer pool.mu.Unlock()
	i := slices.IndexFunc(pool.idle, func(p *Process) bool { return state != 0 && p.State == state })
	if i < 0 {
		i = slices.IndexFunc(pool.idle, func(p *Process) bool { return !p.Reserved || pool.lifetime.Err() != nil })
	}
	if i < 0 && len(pool.idle) <= runtime.GOMAXPROCS(0) {
		return nil
	}
	i = max(i, 0)
	p := pool.idle[i]
	pool.idle = slices.Delete(pool.idle, i, i+1)
	return p
}

func (pool *Pool) put(p *Process) {
	pool.mu.Lock()
	defer pool.mu.Unlock()
	pool.idle = append(pool.idle, p)
}
