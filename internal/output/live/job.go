package live

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/result"
)

// An Overview is where a job stands, as the page and tandem status show it.
type Overview struct {
	Job       string        `json:"job"`
	Name      string        `json:"name"`
	State     job.State     `json:"state"`
	Waiting   string        `json:"waiting,omitempty"`
	Submitted time.Time     `json:"submitted"`
	Metric    string        `json:"metric"`
	Runs      []RunOverview `json:"runs"`
}

// A RunOverview holds a run's best selection so far.
type RunOverview struct {
	Name     string    `json:"name"`
	State    job.State `json:"state"`
	Steps    int       `json:"steps"`
	Selected []string  `json:"selected"`
	// Score is absent until a selection has been scored.
	Score    *float64     `json:"score,omitempty"`
	Alpha    *float64     `json:"alpha,omitempty"`
	Progress job.Progress `json:"progress,omitzero"`
	// Weights take the place of Alpha among three or more views. They are by the view's name.
	Weights map[string]float64 `json:"weights,omitempty"`
	Cost    *float64           `json:"cost,omitempty"`
	// Experts counts those of a CbTL run so far. Selected and Score leave them out.
	Experts int    `json:"experts,omitempty"`
	Stopped string `json:"stopped,omitempty"`
	Failure string `json:"failure,omitempty"`
}

// NewOverview puts names to a job's status.
func NewOverview(id string, spec *job.Spec, status job.Status) Overview {
	j := Overview{
		Job: id, Name: spec.Name, State: status.State, Waiting: status.Waiting, Submitted: status.Submitted,
		Metric: spec.ScoreName(),
	}
	for run := range status.Runs {
		j.Runs = append(j.Runs, newRunOverview(spec, status, run))
	}
	return j
}

func newRunOverview(spec *job.Spec, status job.Status, i int) RunOverview {
	run := status.Runs[i]
	outcome := run.Search.Outcome()
	report := RunOverview{
		Name: spec.Runs[i].Name, State: status.State, Steps: len(outcome.Steps),
		Selected: result.Names(spec, slices.Concat(outcome.Selected...)),
		Progress: status.Progress[i], Experts: len(outcome.Experts), Failure: run.Failure,
	}
	if run.Stopped {
		report.Stopped = "time"
	}
	switch {
	case run.Failure != "":
		report.State = job.Failed
	case run.Ended():
		report.State = job.Done
	}
	if report.Steps > 0 || report.State == job.Done {
		report.Score = new(result.Score(spec, outcome.Score))
		report.Alpha = result.Alpha(spec.Runs[i], outcome.Alpha)
		report.Weights = weightsByName(spec.Runs[i], outcome.Weights())
		report.Cost = result.Cost(spec, slices.Concat(outcome.Selected...))
	}
	return report
}

func weightsByName(run job.Run, weights []float64) map[string]float64 {
	if weights == nil {
		return nil
	}
	byName := map[string]float64{}
	for view, weight := range weights {
		byName[run.Views[view].Name] = weight
	}
	return byName
}

// Note says what a run's line in a table cannot.
func (r RunOverview) Note() string {
	switch {
	case r.Failure != "":
		return "failed: " + r.Failure
	case r.Stopped != "":
		return "was stopped by the time budget"
	case r.Experts > 0:
		return fmt.Sprintf("also has experts (%d), which its line leaves out: the result scores them", r.Experts)
	}
	var facts []string
	if r.Weights != nil {
		var weights []string
		for _, name := range slices.Sorted(maps.Keys(r.Weights)) {
			weights = append(weights, fmt.Sprintf("%s %.2f", name, r.Weights[name]))
		}
		facts = append(facts, "weighs "+strings.Join(weights, ", "))
	}
	if r.Cost != nil {
		facts = append(facts, "costs "+result.FormatCost(*r.Cost))
	}
	return strings.Join(facts, " and ")
}
