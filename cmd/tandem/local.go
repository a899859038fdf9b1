package main

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tandem-fs/tandem/coordinator"
	"github.com/tandem-fs/tandem/internal/data/blob"
	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/result"
	"github.com/tandem-fs/tandem/internal/output/jobdir"
	"github.com/tandem-fs/tandem/internal/output/live"
	"github.com/tandem-fs/tandem/internal/rpc/client"
	"github.com/tandem-fs/tandem/storage"
	"github.com/tandem-fs/tandem/worker"
)

const (
	// localJobID is the id of the one job in a folder.
	localJobID = "local"
	// parallelUploads overlaps the waits for the store.
	parallelUploads = 8
)

// A localJob runs on a coordinator and a worker in this process.
type localJob struct {
	runFlags
	preparedJob
	dir       *jobdir.Dir
	page      *live.Local
	started   time.Time
	preparing time.Duration
}

// run takes the job to its end and writes the results.
func (l localJob) run(ctx context.Context) (job.Status, error) {
	store, err := storage.Open(l.dir.Store())
	if err != nil {
		return job.Status{}, err
	}
	stored := blob.InStore(store, localJobID)
	servers, serving := errgroup.WithContext(ctx)
	serving, shutDown := context.WithCancel(serving)
	defer shutDown()

	ready := make(chan http.Handler, 1)
	servers.Go(func() error {
		return coordinator.Run(serving, coordinator.Config{Dir: l.dir.Log(), Store: store, Local: func(api http.Handler) { ready <- api }})
	})
	// A resumed job stores its data again, which mends whatever has happened to the copy.
	var status job.Status
	if err = l.moveTo(serving, stored); err == nil {
		status, err = l.work(serving, servers, ready, store)
	}
	shutDown()
	if err == nil {
		err = l.deliver(ctx, status, stored)
	}
	return status, cmp.Or(servers.Wait(), err)
}

// work adds a worker to the servers, and follows the job until it ends or a server fails.
func (l localJob) work(ctx context.Context, servers *errgroup.Group, ready <-chan http.Handler, store storage.Store) (job.Status, error) {
	config := l.applyTo(worker.Config{Store: store, StopOnOutage: true})
	select {
	case config.Local = <-ready:
	case <-ctx.Done():
		return job.Status{}, ctx.Err()
	}
	if !usesPlugins(l.spec) {
		config.Plugins = "" // they take seconds to start
	}
	c, display := client.InProcess(config.Local), newDisplay(l.spec)
	defer display.Close()
	if earlier, err := c.Watch(ctx, localJobID, 0); err == nil {
		if earlier, err = l.retryFailures(ctx, c, earlier); err != nil {
			return job.Status{}, err
		}
		display.Resume(earlier, time.Now())
	}
	servers.Go(func() error { return worker.Run(ctx, config) })
	if err := c.Submit(ctx, localJobID, l.spec); err != nil {
		return job.Status{}, err
	}
	ended := l.page.Show(ctx, c)
	defer ended()
	journal := l.dir.Journal(l.spec)
	defer journal.Flush()
	return follow(ctx, c, localJobID, func(status job.Status, now time.Time) error {
		journal.Note(status, now)
		display.Update(status, now)
		// No other worker will ever come.
		if status.Wait.For == job.NeedsPlugin {
			return usageError(fmt.Errorf("the job in %s began with %s, and the one in --plugins differs: "+
				"put that version back, choose another --out, or delete the folder to start again", l.out, status.Wait.Detail))
		}
		return nil
	})
}

// retryFailures continues the runs that an earlier command gave up, and returns the new status.
func (l localJob) retryFailures(ctx context.Context, c *client.Client, earlier job.Status) (job.Status, error) {
	if runFailures(l.spec, earlier) == nil {
		return earlier, nil
	}
	if err := l.dir.DropStats(); err != nil {
		return earlier, err
	}
	if _, err := c.Resume(ctx, localJobID); err != nil {
		return earlier, err
	}
	return c.Watch(ctx, localJobID, 0)
}

// moveTo stores the prepared data and frees its memory.
func (j preparedJob) moveTo(ctx context.Context, store blob.Store) error {
	defer j.blobs.Clear()
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelUploads)
	for _, ref := range append(j.manifest.Refs(), j.spec.Data) {
		group.Go(func() error {
			data, err := j.blobs.Get(ctx, ref)
			if err == nil {
				_, err = store.Put(ctx, blob.Data, data)
			}
			return err
		})
	}
	return group.Wait()
}

func (l localJob) deliver(ctx context.Context, status job.Status, stored blob.Getter) error {
	stats := jobdir.NewStats(l.spec, status)
	stats.Threads, stats.PrepareSeconds, stats.Seconds = int(l.threads), l.preparing.Seconds(), time.Since(l.started).Seconds()
	if err := l.dir.WriteStats(stats); err != nil {
		return err
	}
	if _, err := result.Write(ctx, l.out, l.spec, status.States(), stored); err != nil {
		return err
	}
	return deliverReport(ctx, l.dir, l.out)
}
