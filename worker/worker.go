// Package worker pulls tasks from a coordinator, runs them and answers. It knows no search order.
package worker

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"sync"
	"time"

	"go.uber.org/zap"
	"golang.org/x/sync/errgroup"

	"github.com/tandem-fs/tandem/internal/data/blob"
	"github.com/tandem-fs/tandem/internal/eval"
	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/task"
	"github.com/tandem-fs/tandem/internal/learn/plugins"
	"github.com/tandem-fs/tandem/internal/rpc/api"
	"github.com/tandem-fs/tandem/internal/rpc/client"
	"github.com/tandem-fs/tandem/internal/rpc/monitor"
	"github.com/tandem-fs/tandem/internal/sys/cache"
	"github.com/tandem-fs/tandem/worker/internal/diskcache"
)

const (
	// electionPause is the wait before calling a coordinator again that did not answer as leader.
	electionPause = 200 * time.Millisecond
	// outagePause is the wait before a thread that could not reach the store takes another task.
	outagePause = time.Second
	// leaveTimeout is how long a stopping worker tries to hand back its tasks.
	leaveTimeout = time.Second
)

// An evaluator runs one task.
type evaluator func(eval.Runner, context.Context, *job.Spec, blob.Store, *cache.Cache, task.Task) (task.Result, error)

type worker struct {
	Config
	evaluate    evaluator
	coordinator *client.Client
	self        *api.Worker
	memory      *cache.Cache
	disk        *diskcache.Cache // nil without Config.Cache
	plugins     *plugins.Host
	held        heldLeases
	health      health
	metrics     metrics
}

// Run works until ctx ends. It then finishes its tasks, or hands them back after Config.Drain, and returns nil.
// It waits out the absence of coordinators and store, and returns an error if a coordinator refuses it.
func Run(ctx context.Context, config Config) error {
	return run(ctx, config, eval.Runner.Run)
}

func run(ctx context.Context, config Config, evaluate evaluator) error {
	w := &worker{Config: config.withDefaults(), evaluate: evaluate, metrics: newMetrics()}
	defer w.close()
	if err := w.open(); err != nil {
		return fmt.Errorf("%w: %w", ErrConfig, err)
	}
	stop, err := monitor.Start(w.Metrics, w.health.ready, w.collectors()...)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrConfig, err)
	}
	defer stop()

	w.Logger.Info("started", zap.String("id", w.self.GetId()), zap.Int("threads", w.Threads),
		zap.Int64("memory", w.Memory), zap.Any("plugins", w.self.GetPlugins()))
	switch err := w.work(ctx); {
	case ctx.Err() != nil:
		w.Logger.Info("stopped")
		return nil
	case client.BadRequest(err):
		return fmt.Errorf("%w: %w", ErrConfig, err)
	default:
		return err
	}
}

func (w *worker) open() (err error) {
	if err := w.check(); err != nil {
		return err
	}
	w.coordinator, err = w.connect()
	if err != nil {
		return err
	}
	if w.Cache != "" {
		w.disk, err = diskcache.Open(w.Cache, w.CacheSize)
		if err != nil {
			return err
		}
	}
	w.plugins, err = plugins.Open(w.Plugins)
	if err != nil {
		return err
	}
	w.memory = cache.New(w.Memory)
	w.self = &api.Worker{
		Id: rand.Text(), Name: w.Name, Threads: uint32(w.Threads), Numerics: api.WorkerVersion,
		Plugins: w.plugins.Fingerprints(),
	}
	return nil
}

func (w *worker) close() {
	w.plugins.Close()
	if w.disk != nil {
		w.disk.Close()
	}
	if w.coordinator != nil {
		w.coordinator.Close()
	}
}

// work takes tasks until ctx ends or a thread fails, and returns once the last has been reported.
func (w *worker) work(ctx context.Context) error {
	threads, taking := errgroup.WithContext(ctx)
	running, abandon := context.WithCancel(context.WithoutCancel(ctx))
	var helpers sync.WaitGroup
	defer w.leave(ctx)
	defer helpers.Wait()
	defer abandon()

	helpers.Go(func() { w.keepRenewing(running) })
	helpers.Go(func() {
		<-taking.Done()
		w.health.draining.Store(true)
		w.Logger.Info("draining", zap.Int("tasks", len(w.held.tickets())))
		_ = pause(running, w.Drain) // which the last report cuts short
		abandon()
	})
	for range w.Threads {
		threads.Go(func() error { return w.keepWorking(taking, running) })
	}
	return threads.Wait()
}

func (w *worker) keepWorking(taking, running context.Context) error {
	for taking.Err() == nil {
		var lease *task.Lease
		err := retry(taking, func() (err error) {
			lease, err = w.coordinator.Lease(taking, w.self)
			return err
		})
		if err == nil && lease != nil {
			err = w.serve(running, *lease)
		}
		if errors.Is(err, blob.ErrUnavailable) && !w.StopOnOutage {
			err = pause(taking, outagePause)
		}
		if err != nil {
			return err
		}
	}
	return taking.Err()
}

// retry repeats a call to the coordinator until it is answered or refused.
func retry(ctx context.Context, call func() error) error {
	for {
		if err := call(); !client.Transient(err) {
			return err
		}
		if err := pause(ctx, electionPause); err != nil {
			return err
		}
	}
}

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
