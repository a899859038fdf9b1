package schedule

import (
	"time"

	"github.com/tandem-fs/tandem/coordinator/internal/ledger"
	"github.com/tandem-fs/tandem/internal/job"
)

// Submit starts a job, unless its id is taken.
func (s *Scheduler) Submit(id string, spec *job.Spec, now time.Time) {
	if s.ledger[id] == nil {
		s.change(ledger.Command{Job: id, Submit: spec}, now)
	}
}

// Revive starts a job from where another cluster left it, unless its id is taken.
func (s *Scheduler) Revive(j *ledger.Job, now time.Time) {
	if s.ledger[j.ID] == nil {
		s.change(ledger.Command{Job: j.ID, Revive: j}, now)
	}
}

// Cancel sets a job aside if it is running.
func (s *Scheduler) Cancel(id string, now time.Time) {
	if j := s.ledger[id]; j.Live() && j.State() == job.Running {
		s.change(ledger.Command{Job: id, Order: ledger.Cancel}, now)
	}
}

// Resume continues a job if it is cancelled or has a failed run.
func (s *Scheduler) Resume(id string, now time.Time) {
	if j := s.ledger[id]; j.Live() && (j.Cancelled || j.HasFailure()) {
		s.change(ledger.Command{Job: id, Order: ledger.Resume}, now)
	}
}

// Delete puts a tombstone in the place of a job, which need not be known.
func (s *Scheduler) Delete(id string, now time.Time) {
	if j := s.ledger[id]; j == nil || j.Live() {
		s.change(ledger.Command{Job: id, Order: ledger.Delete}, now)
	}
}

// Swept notes that the store holds nothing more of a deleted job.
func (s *Scheduler) Swept(id string, now time.Time) {
	s.issue(ledger.Command{Job: id, Order: ledger.Sweep}, now)
}

func (s *Scheduler) change(c ledger.Command, now time.Time) {
	s.issue(c, now)
	s.syncJob(c.Job, now)
	s.effects.Awaited = true
}
