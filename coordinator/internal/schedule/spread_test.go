package schedule

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/job/task"
	"github.com/tandem-fs/tandem/internal/testkit/jobtest"
)

// newCluster returns a harness with one-thread workers, and their ids.
func newCluster(t *testing.T, workers int) (*harness, []string) {
	h, ids := newHarness(t, 1), []string{"w"}
	for i := 1; i < workers; i++ {
		ids = append(ids, fmt.Sprint("w", i))
		h.Heartbeat(Worker{ID: ids[i], Threads: 1}, h.now)
	}
	return h, ids
}

// leaseEach gives each worker a task, for as long as there are any.
func (h *harness) leaseEach(workers []string) (leases []task.Lease) {
	for _, id := range workers {
		if lease, ok := h.Lease(Worker{ID: id}, h.now); ok {
			leases = append(leases, lease)
		}
	}
	return leases
}

func TestANewJobsWorkersDouble(t *testing.T) {
	h, workers := newCluster(t, 40)
	h.submit("j", jobtest.Spec(50, search.SFFS))
	var held []task.Lease
	for _, want := range []int{1, 2, 4, 8, 40} {
		h.stragglers = nil
		held = append(held, h.leaseEach(workers[len(held):])...)
		if len(held) != want {
			t.Fatalf("%d workers have tasks, want %d", len(held), want)
		}
		h.pass(doublingTime, held...)
	}
}

func TestAStageGoesToAsManyWorkersAsItsWorkIsWorth(t *testing.T) {
	const units = 1000
	for _, c := range []struct {
		took, processor time.Duration // of the whole stage
		want            int
	}{
		{took: leastShare, want: 1},
		{took: 5 * leastShare, want: 4},
		{took: 20 * leastShare, want: 16},
		{took: 20 * leastShare, processor: 2 * leastShare, want: 2},
	} {
		h, workers := newCluster(t, 16)
		h.submit("j", jobtest.Spec(units/2, search.SFFS))
		h.jobs["j"].worked = slowStartTime
		first := h.lease("w")
		report := task.Report{Ticket: first.Ticket, Took: c.took / units, Processor: c.processor / units}
		report.Result = new(jobtest.Evaluate(first.Task))
		h.Report(Worker{}, report, h.now)
		if got := len(h.leaseEach(workers)); got != c.want {
			t.Errorf("%+v: %d workers have tasks", c, got)
		}
	}
}

func TestSomeOfTheWorkersKeepTheirTilesInAnyOrder(t *testing.T) {
	h, workers := newCluster(t, 16)
	spec := jobtest.Spec(120, search.DualSFFS) // 16 cells
	spec.Learners[0].Refits = true
	spec.Straight = true
	spec.MaxSteps = 4
	h.submit("j", spec)
	h.jobs["j"].worked = slowStartTime
	const perCell = 5 * leastShare / 16
	h.answer(h.lease("w"), perCell)
	workers = workers[:4]
	ends := map[string]int{}
	for step := range spec.MaxSteps {
		leases := h.leaseEach(workers)
		for i, lease := range leases {
			if step > 1 && ends[workers[i]] != lease.Ticket.Range.To {
				t.Errorf("in step %d, %s has %v after a tile up to %d", step, workers[i], lease.Ticket.Range, ends[workers[i]])
			}
			ends[workers[i]] = lease.Ticket.Range.To
			if step == 0 && i > 0 { // filling their caches must not make the run seem to need more workers
				h.answer(lease, 3*perCell)
			} else {
				h.answer(lease, perCell)
			}
		}
		if got := h.Job("j").Runs[0].Answers; len(leases) != len(workers) || got != step+1 {
			t.Fatalf("%d tasks have led to answer %d, want %d", len(leases), got, step+1)
		}
		slices.Reverse(workers)
	}
}

func TestTheThreadsOfOneWorkerTakeManySmallAsksWhole(t *testing.T) {
	h, spec := newHarness(t, 2), jobtest.Spec(15, search.SFFS)
	spec.Trials = slices.Repeat(spec.Trials, 8)
	h.submit("j", spec)
	tasks := 0
	h.work(func(task.Lease) bool { tasks++; return true })
	h.checkSolved("j", 0)
	if asks := h.log["j"].Runs[0].Answers; tasks > asks*3/2 {
		t.Errorf("%d asks took %d tasks", asks, tasks)
	}
}
