package schedule

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/tandem-fs/tandem/coordinator/internal/ledger"
	"github.com/tandem-fs/tandem/internal/job/task"
)

// A Worker is what a worker says of itself.
type Worker struct {
	ID, Name string
	Threads  int
	// Plugins holds the fingerprint of each plugin that it has.
	Plugins map[string]string
}

type liveWorker struct {
	Worker
	seen time.Time
}

// Heartbeat notes that a worker is alive.
func (s *Scheduler) Heartbeat(w Worker, now time.Time) {
	if more := w.Threads - s.workers[w.ID].Threads; more != 0 {
		s.threads += more
		s.offsets = nil
	}
	s.workers[w.ID] = liveWorker{w, now}
}

// Deregister forgets a worker that takes no more tasks, and takes back those that it does not hold:
// it may have hung up just as one was granted.
func (s *Scheduler) Deregister(w Worker, held []task.Ticket, now time.Time) {
	s.forget(w.ID)
	for _, l := range s.leases {
		if l.worker == w.ID && !slices.Contains(held, l.Ticket) {
			s.Report(w, task.Report{Ticket: l.Ticket}, now)
		}
	}
}

func (s *Scheduler) forget(worker string) {
	s.threads -= s.workers[worker].Threads
	s.offsets = nil
	delete(s.workers, worker)
}

// offsetOf returns the share of all threads that the workers before w have. A worker takes candidates from that
// far into every step, so it meets the same columns each time, and no other worker needs to cache them.
func (s *Scheduler) offsetOf(w Worker) float64 {
	if s.offsets == nil {
		s.offsets = map[string]float64{}
		before := 0
		for _, id := range slices.Sorted(maps.Keys(s.workers)) {
			s.offsets[id] = float64(before) / float64(max(s.threads, 1))
			before += s.workers[id].Threads
		}
	}
	return s.offsets[w.ID]
}

// Workers lists the workers by name, and counts the leases of each by id.
func (s *Scheduler) Workers() (workers []Worker, leases map[string]int) {
	for _, w := range s.workers {
		workers = append(workers, w.Worker)
	}
	slices.SortFunc(workers, func(a, b Worker) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID))
	})
	leases = map[string]int{}
	for _, l := range s.leases {
		leases[l.worker]++
	}
	return workers, leases
}

// serves reports whether the worker has every plugin of a run, as the job has pinned it.
func (w Worker) serves(r *activeRun) bool {
	for _, name := range r.plugins {
		have, installed := w.Plugins[name]
		if want, pinned := r.job.state.Plugins[name]; !installed || pinned && have != want {
			return false
		}
	}
	return true
}

// pin ties a job to the plugins of the first worker that serves a run. The command
// enters the log before anything that the worker's results lead to.
func (s *Scheduler) pin(w Worker, r *activeRun, now time.Time) {
	for _, name := range r.plugins {
		if _, pinned := r.job.state.Plugins[name]; !pinned {
			s.issue(ledger.Command{Job: r.job.state.ID, Pin: map[string]string{name: w.Plugins[name]}}, now)
		}
	}
}
