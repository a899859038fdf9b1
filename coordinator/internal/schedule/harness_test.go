package schedule

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/tandem-fs/tandem/coordinator/internal/ledger"
	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/task"
	"github.com/tandem-fs/tandem/internal/testkit/jobtest"
)

// A harness is a scheduler with a clock and a log.
type harness struct {
	*Scheduler
	t       testing.TB
	now     time.Time
	log     ledger.Ledger
	deleted map[string]bool
}

func newHarness(t testing.TB, threads int) *harness {
	h := &harness{t: t, now: time.Unix(1e9, 0), log: ledger.Ledger{}, deleted: map[string]bool{}}
	h.Scheduler = New(1, nil, h.now)
	h.Heartbeat(Worker{ID: "w", Threads: threads}, h.now)
	return h
}

func (h *harness) submit(id string, spec *job.Spec) {
	h.Submit(id, spec, h.now)
	h.commit()
}

func (h *harness) commit() {
	effects := h.Drain()
	for _, c := range effects.Commands {
		h.log.Apply(c)
	}
	for _, garbage := range effects.Garbage {
		h.deleted[strings.TrimSuffix(garbage.Prefix, "/")] = true
	}
}

// elect replaces the leader, and loses whatever it has not committed.
func (h *harness) elect() { h.Scheduler = New(h.term+1, h.log.Jobs(), h.now) }

func (h *harness) lease(worker string) task.Lease {
	h.t.Helper()
	lease, ok := h.Lease(Worker{ID: worker}, h.now)
	if !ok {
		h.t.Fatal("no task")
	}
	return lease
}

func (h *harness) leaseAll(worker string) (leases []task.Lease) {
	for lease, ok := h.Lease(Worker{ID: worker}, h.now); ok; lease, ok = h.Lease(Worker{ID: worker}, h.now) {
		leases = append(leases, lease)
	}
	return leases
}

// answer reports a task's result as if each unit had taken so long.
func (h *harness) answer(l task.Lease, perUnit time.Duration) {
	took := perUnit * time.Duration(l.Task.Range.Len())
	h.Report(Worker{}, task.Report{Ticket: l.Ticket, Result: new(jobtest.Evaluate(l.Task)), Took: took}, h.now)
}

// work runs tasks one by one until there are none. A task that visit refuses is left unanswered.
func (h *harness) work(visit func(task.Lease) bool) {
	for lease, ok := h.Lease(Worker{ID: "w"}, h.now); ok; lease, ok = h.Lease(Worker{ID: "w"}, h.now) {
		if visit == nil || visit(lease) {
			h.answer(lease, time.Millisecond)
		}
		h.commit()
	}
}

// pass lets time go by, while only the given leases are renewed.
func (h *harness) pass(d time.Duration, renewed ...task.Lease) {
	for end := h.now.Add(d); h.now.Before(end); {
		h.now = h.now.Add(TickEvery)
		for _, lease := range renewed {
			h.Renew([]task.Ticket{lease.Ticket}, h.now)
		}
		h.Tick(h.now)
	}
}

func (h *harness) checkSolved(id string, runs ...int) {
	h.t.Helper()
	h.commit()
	solved := jobtest.Solve(h.log[id].Spec)
	for _, run := range runs {
		got, _ := json.Marshal(h.log[id].Runs[run].RunState)
		if want, _ := json.Marshal(solved[run]); string(got) != string(want) {
			h.t.Errorf("run %d is\n%s\nwant\n%s", run, got, want)
		}
	}
}
