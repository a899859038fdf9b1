package coordinator

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tandem-fs/tandem/internal/data/blob"
	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/task"
	"github.com/tandem-fs/tandem/internal/rpc/api"
	"github.com/tandem-fs/tandem/internal/rpc/client"
	"github.com/tandem-fs/tandem/internal/testkit/jobtest"
	"github.com/tandem-fs/tandem/storage"
)

const patience = time.Minute

var testWorker = &api.Worker{Id: "w", Name: "bench-7", Threads: 4, Numerics: api.WorkerVersion}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("it never came about that %s", what)
		}
	}
}

func checkRefusal(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) || !client.BadRequest(err) {
		t.Errorf("got %v, want a refusal with %q", err, want)
	}
}

var portsTried atomic.Int64

// freeAddress stays below the ports that the system gives to outgoing connections,
// so that none of those takes it before, or between, a coordinator's starts.
func freeAddress() string {
	portsTried.CompareAndSwap(0, time.Now().UnixMicro())
	for {
		address := fmt.Sprint("127.0.0.1:", 10_000+portsTried.Add(1)%9_000)
		if listener, err := net.Listen("tcp", address); err == nil {
			listener.Close()
			return address
		}
	}
}

// A flakyStore fails to write and list while it is down.
type flakyStore struct {
	storage.Store
	down atomic.Bool
}

var errDown = errors.New("connection refused")

func (s *flakyStore) Put(ctx context.Context, key string, r io.Reader, size int64) error {
	if s.down.Load() {
		return errDown
	}
	return s.Store.Put(ctx, key, r, size)
}

func (s *flakyStore) List(ctx context.Context, prefix string) ([]storage.Object, error) {
	if s.down.Load() {
		return nil, errDown
	}
	return s.Store.List(ctx, prefix)
}

func newConfig(t testing.TB) Config {
	return Config{Dir: t.TempDir(), Store: must(storage.Open(t.TempDir())), Listen: freeAddress()}
}

// start runs a coordinator until stop or the end of the test.
func start(t testing.TB, config Config) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		if err := Run(ctx, config); err != nil {
			t.Error(err)
		}
	}()
	stop = func() { cancel(); <-ended }
	t.Cleanup(stop)
	return stop
}

func dial(t testing.TB, options client.Options, configs ...Config) *client.Client {
	for _, config := range configs {
		options.Addresses = append(options.Addresses, config.Listen)
	}
	c := must(client.Dial(options))
	t.Cleanup(c.Close)
	return c
}

func patient(t testing.TB, configs ...Config) *client.Client {
	return dial(t, client.Options{Patience: patience}, configs...)
}

func get(web *http.Client, url string) (status int, body string) {
	response, err := web.Get(url)
	if err != nil {
		return 0, err.Error()
	}
	defer response.Body.Close()
	return response.StatusCode, string(must(io.ReadAll(response.Body)))
}

// serveOne runs a task as a worker would, with blocks that are stored.
func serveOne(ctx context.Context, c *client.Client, store storage.Store) error {
	lease, err := c.Lease(ctx, testWorker, nil)
	if err != nil || lease == nil {
		return err
	}
	report := task.Report{Ticket: lease.Ticket, Result: new(jobtest.Evaluate(lease.Task)), Took: time.Microsecond}
	if block := report.Result.Block; block != nil {
		scratch := blob.InScratch(store, lease.Ticket.Job, lease.Ticket.Folder)
		*block, err = scratch.Put(ctx, blob.Margins, []byte("margins"))
		if err != nil {
			report.Result = nil
			report.Outage = err.Error()
		}
	}
	return c.Report(ctx, testWorker, report)
}

func watch(t *testing.T, c *client.Client, id string) job.Status {
	t.Helper()
	status, err := c.Watch(t.Context(), id, 0)
	check(t, err)
	return status
}

// advance serves tasks until a job's first run has more answers than before, and returns how many.
func advance(t *testing.T, researcher, worker *client.Client, store storage.Store, id string) (answers int) {
	t.Helper()
	before := watch(t, researcher, id).Runs[0].Answers
	eventually(t, "a step is committed", func() bool {
		if err := serveOne(t.Context(), worker, store); err != nil && !client.Transient(err) {
			t.Fatal(err)
		}
		answers = must(researcher.Watch(t.Context(), id, 2*commitPause)).Runs[0].Answers
		return answers > before
	})
	return answers
}

// finish serves a job to its end, and compares it with what a plain search finds.
func finish(t *testing.T, researcher, worker *client.Client, store storage.Store, id string) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	var threads sync.WaitGroup
	defer threads.Wait()
	defer cancel()
	for range testWorker.GetThreads() {
		threads.Go(func() {
			for ctx.Err() == nil {
				if serveOne(ctx, worker, store) != nil {
					time.Sleep(20 * time.Millisecond)
				}
			}
		})
	}
	var status job.Status
	eventually(t, "the job is done", func() bool {
		status = must(researcher.Watch(ctx, id, time.Second))
		return status.State == job.Done
	})
	for i, solved := range jobtest.Solve(must(researcher.Describe(ctx, id))) {
		got, want := must(json.Marshal(status.Runs[i].RunState)), must(json.Marshal(solved.Brief()))
		if string(got) != string(want) {
			t.Errorf("run %d is\n%s\nwant\n%s", i, got, want)
		}
	}
}
