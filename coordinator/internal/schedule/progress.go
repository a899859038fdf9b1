package schedule

import (
	"time"

	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/task"
)

// Progress returns how far a run is with its first open ask.
func (s *Scheduler) Progress(jobID string, runIndex int) job.Progress {
	j := s.jobs[jobID]
	if j == nil {
		return job.Progress{}
	}
	r := j.runs[runIndex]
	if !r.searching() {
		return job.Progress{}
	}
	b, progress := r.boards[0], job.Progress{Unit: "fits"}
	for _, backlog := range b.Backlogs() {
		progress.Left += r.costs[keyOf(b.Board, backlog.Stage)].of(backlog.Total - backlog.Done)
		progress.Done += int64(backlog.Done)
		progress.Total += int64(backlog.Total)
		if backlog.Kind == task.Part {
			progress.Unit = "strips"
		}
		if backlog.Kind == task.Pair {
			progress.Unit = "pairs"
			progress.Done, progress.Total = b.Pairs()
		}
	}
	progress.Left /= time.Duration(max(r.leases, 1))
	return progress
}
