package ledger

import (
	"github.com/tandem-fs/tandem/internal/job"
)

// Summary returns a live job's line in a list.
func (j *Job) Summary() job.Summary {
	s := job.Summary{ID: j.ID, Name: j.Spec.Name, State: j.State(), Submitted: j.Submitted, Runs: len(j.Runs)}
	for _, run := range j.Runs {
		if run.Ended() {
			s.RunsEnded++
		}
	}
	return s
}

// Status returns the part of a live job's status that has been committed.
func (j *Job) Status() job.Status {
	s := job.Status{Submitted: j.Submitted, State: j.State(), Worked: j.Worked, Plugins: j.Plugins}
	for _, run := range j.Runs {
		run.RunState = run.Brief()
		s.Runs = append(s.Runs, run)
	}
	return s
}
