package live

import (
	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/result"
	"github.com/tandem-fs/tandem/internal/job/search"
)

// A pageJob is an Overview with what only the page has room for.
type pageJob struct {
	Overview
	Runs          []pageRun `json:"runs"`
	Seconds       float64   `json:"seconds"`
	Warnings      []string  `json:"warnings,omitempty"`
	MetricTitle   string    `json:"metric_title"`
	LowerIsBetter bool      `json:"lower_is_better"`
}

type pageRun struct {
	RunOverview
	Strategy string `json:"strategy"`
	// Selects and Votes, which says that it has an α, spare the page knowing the strategy by name.
	Selects bool         `json:"selects"`
	Votes   bool         `json:"votes"`
	Note    string       `json:"note,omitempty"`
	Curve   []curvePoint `json:"curve"`
}

type curvePoint struct {
	Remove bool     `json:"remove,omitempty"`
	Groups []string `json:"groups"`
	Score  float64  `json:"score"`
}

func newPageJob(id string, spec *job.Spec, status job.Status) *pageJob {
	shown := &pageJob{
		Overview: NewOverview(id, spec, status), Seconds: status.Worked.Seconds(), Warnings: spec.Warnings,
		MetricTitle: spec.ScoreTitle(), LowerIsBetter: spec.Scorer == nil && spec.Scoring().IsLoss(),
	}
	for i, run := range shown.Overview.Runs {
		strategy := spec.Runs[i].Method()
		shown.Runs = append(shown.Runs, pageRun{
			RunOverview: run, Strategy: strategy.Name, Selects: strategy.Selects, Votes: len(spec.Runs[i].Views) == 2,
			Note: run.Note(), Curve: curve(spec, status.Runs[i].Search.Outcome().Steps),
		})
	}
	return shown
}

func curve(spec *job.Spec, taken []search.Step) []curvePoint {
	steps := make([]curvePoint, len(taken))
	for i, s := range taken {
		steps[i] = curvePoint{s.Remove, result.Names(spec, s.Groups[:]), result.Score(spec, s.Score)}
	}
	return steps
}
