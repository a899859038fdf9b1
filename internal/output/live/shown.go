package live

import (
	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/result"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/numeric/metric"
)

// A shownJob is a Job with what only the page has room for.
type shownJob struct {
	Job
	Runs          []shownRun `json:"runs"`
	Seconds       float64    `json:"seconds"`
	Warnings      []string   `json:"warnings,omitempty"`
	LowerIsBetter bool       `json:"lower_is_better"`
}

type shownRun struct {
	Run
	Strategy string `json:"strategy"`
	Note     string `json:"note,omitempty"`
	Curve    []step `json:"curve"`
}

type step struct {
	Remove bool     `json:"remove,omitempty"`
	Groups []string `json:"groups"`
	Score  float64  `json:"score"`
}

func show(id string, spec *job.Spec, status job.Status) *shownJob {
	shown := &shownJob{
		Job: NewJob(id, spec, status), Seconds: status.Worked.Seconds(), Warnings: spec.Warnings,
		LowerIsBetter: metric.Named(spec.Metric).IsLoss(),
	}
	for i, run := range shown.Job.Runs {
		shown.Runs = append(shown.Runs, shownRun{run, spec.Runs[i].Strategy, run.Note(), curve(spec, status.Runs[i].Search.Outcome().Steps)})
	}
	return shown
}

func curve(spec *job.Spec, taken []search.Step) []step {
	steps := make([]step, len(taken))
	for i, s := range taken {
		steps[i] = step{s.Remove, result.Names(spec, s.Groups[:]), result.Score(spec, s.Score)}
	}
	return steps
}
