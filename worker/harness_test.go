package worker

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"

	"connectrpc.com/connect"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/tandem-fs/tandem/internal/data/blob"
	"github.com/tandem-fs/tandem/internal/data/dataset"
	"github.com/tandem-fs/tandem/internal/eval"
	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/job/task"
	"github.com/tandem-fs/tandem/internal/rpc/api"
	"github.com/tandem-fs/tandem/internal/sys/cache"
	"github.com/tandem-fs/tandem/internal/testkit/jobtest"
	"github.com/tandem-fs/tandem/storage"
)

const jobID = "one"

// A rig is a coordinator with one job, whose tasks the test hands out one by one.
type rig struct {
	api.UnimplementedWorkServiceHandler
	t       *testing.T
	config  Config
	logs    *observer.ObservedLogs
	spec    *job.Spec
	shard   blob.Ref
	leases  chan task.Lease
	reports chan task.Report

	// refusal is the code that every call fails with, if it is not 0.
	refusal  atomic.Uint32
	unwanted atomic.Bool
	renewals atomic.Int32
	// handed counts the tasks, and reportCalls the reports that came in a call of their own.
	handed, reportCalls atomic.Int32
	reported            sync.Map
	// left says that a worker has left with no task in hand.
	left atomic.Bool
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newStore(t *testing.T) storage.Store {
	t.Helper()
	store, err := storage.Open(t.TempDir())
	must(t, err)
	return store
}

func newRig(t *testing.T) *rig {
	r := &rig{
		t: t, spec: jobtest.Spec(1, search.SFFS), leases: make(chan task.Lease), reports: make(chan task.Report, 10),
	}
	core, logs := observer.New(zap.DebugLevel)
	mux := http.NewServeMux()
	mux.Handle(api.NewWorkServiceHandler(r))
	r.logs = logs
	r.config = Config{Local: mux, Store: newStore(t), Threads: 1, Name: "lab-7", Logger: zap.New(core)}

	blobs := blob.InStore(r.config.Store, jobID)
	var err error
	r.shard, err = blobs.Put(t.Context(), blob.Data, []byte("columns"))
	must(t, err)
	manifest, err := api.Pack(dataset.Manifest{
		Format: dataset.Format, Shards: []blob.Ref{{Key: r.shard.Key, Size: 3 << 20}},
		Columns: []dataset.ColumnInfo{{Kind: "number"}, {Kind: "number", Index: 1}},
	})
	must(t, err)
	r.spec.Data, err = blobs.Put(t.Context(), blob.Data, manifest.GetJson())
	must(t, err)
	return r
}

// start runs a worker whose every task is work. Stop ends its context, and wait returns its error.
func (r *rig) start(work func(context.Context, blob.Store) error) (stop func(), wait func() error) {
	ctx, stop := context.WithCancel(r.t.Context())
	ended := make(chan error, 1)
	go func() {
		ended <- run(ctx, r.config, func(_ eval.Runner, ctx context.Context, _ *job.Spec, blobs blob.Store,
			_ *cache.Cache, _ task.Task) (task.Result, error) {
			return task.Result{}, work(ctx, blobs)
		})
	}()
	wait = sync.OnceValue(func() error { return <-ended })
	r.t.Cleanup(func() { _ = wait() }) // a test that cares has asked
	return stop, wait
}

func (r *rig) hand() {
	ticket := task.Ticket{Lease: fmt.Sprint(r.handed.Add(1)), Job: jobID}
	r.leases <- task.Lease{Ticket: ticket, Task: task.Task{Kind: task.Fit}}
}

// try hands out a task and returns its report.
func (r *rig) try() task.Report {
	r.hand()
	return <-r.reports
}

func (r *rig) readShard(ctx context.Context, blobs blob.Store) error {
	_, err := blobs.Get(ctx, r.shard)
	return err
}

func (r *rig) refuse() error {
	if code := connect.Code(r.refusal.Load()); code != 0 {
		return connect.NewError(code, errors.New("the coordinator's reason"))
	}
	return nil
}

func (r *rig) Lease(ctx context.Context, request *api.LeaseRequest) (*api.LeaseResponse, error) {
	if err := r.refuse(); err != nil {
		return nil, err
	}
	if request.GetReport() != nil {
		if err := r.receive(request.GetReport()); err != nil {
			return nil, err
		}
	}
	select {
	case lease := <-r.leases:
		payload, err := api.PackLease(lease)
		return &api.LeaseResponse{Lease: payload}, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (r *rig) Renew(_ context.Context, request *api.RenewRequest) (*api.RenewResponse, error) {
	tickets, err := api.Unpack[[]task.Ticket](request.GetTickets())
	r.left.Store(request.GetLeaving() && len(tickets) == 0)
	response := new(api.RenewResponse)
	for _, ticket := range tickets {
		r.renewals.Add(1)
		if r.unwanted.Load() {
			response.Unwanted = append(response.Unwanted, ticket.Lease)
		}
	}
	return response, errors.Join(err, r.refuse())
}

func (r *rig) Report(_ context.Context, request *api.ReportRequest) (*api.ReportResponse, error) {
	if err := r.refuse(); err != nil {
		return nil, err
	}
	r.reportCalls.Add(1)
	return &api.ReportResponse{}, r.receive(request.GetReport())
}

// receive passes on a report, unless it has come before.
func (r *rig) receive(payload *api.Payload) error {
	report, err := api.Unpack[task.Report](payload)
	if _, again := r.reported.LoadOrStore(report.Ticket, true); !again {
		r.reports <- report
	}
	return err
}

func (r *rig) GetSpec(context.Context, *api.GetSpecRequest) (*api.GetSpecResponse, error) {
	payload, err := api.Pack(r.spec)
	return &api.GetSpecResponse{Spec: payload}, err
}
