package live

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tandem-fs/tandem/internal/data/blob"
	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/result"
	"github.com/tandem-fs/tandem/internal/job/search"
)

// An Overview is where a job stands, as the page and tandem status show it.
type Overview struct {
	Job       string    `json:"job"`
	Name      string    `json:"name"`
	State     job.State `json:"state"`
	Waiting   string    `json:"waiting,omitempty"`
	Submitted time.Time `json:"submitted"`
	Metric    string    `json:"metric"`
	// Best names the best of the finished runs, which is the result's once all have ended.
	Best string `json:"best,omitempty"`
	// Unranked says why there is no Best, although runs have finished.
	Unranked string `json:"unranked,omitempty"`
	// TimeLeft is there while the job runs.
	TimeLeft *TimeLeft     `json:"time_left,omitempty"`
	Runs     []RunOverview `json:"runs"`
	// ranking lists the finished runs, the best first.
	ranking []int
}

// A RunOverview holds a run's best selection so far.
type RunOverview struct {
	Name     string    `json:"name"`
	State    job.State `json:"state"`
	Steps    int       `json:"steps"`
	Selected []string  `json:"selected"`
	// Score is on the validation rows, and absent until a selection has been scored.
	Score *float64 `json:"score,omitempty"`
	// HeldOut is there once a nested search has finished, and then ranks the run in the place of Score.
	HeldOut *float64 `json:"held_out,omitempty"`
	// Searcher names the learner behind Score and HeldOut, if that is not the run's own.
	Searcher string `json:"searcher,omitempty"`
	// Test is the final model's score on the test rows, once the run has finished. It has no say in the ranking.
	Test *float64 `json:"test,omitempty"`
	// Copies counts the test rows that have a copy in training, and so flatter Test.
	Copies   int          `json:"copies,omitempty"`
	Alpha    *float64     `json:"alpha,omitempty"`
	Progress job.Progress `json:"progress,omitzero"`
	// Weights take the place of Alpha among three or more views. They are by the view's name.
	Weights map[string]float64 `json:"weights,omitempty"`
	Cost    *float64           `json:"cost,omitempty"`
	// Experts counts those of a CbTL run so far. Selected leaves them out, as does Score until the run is done.
	Experts int    `json:"experts,omitempty"`
	Stopped string `json:"stopped,omitempty"`
	Failure string `json:"failure,omitempty"`
}

// Overview puts names to a job's status, and ranks its finished runs by what they have stored.
func (j *Judge) Overview(
	ctx context.Context, id string, spec *job.Spec, status job.Status, blobs blob.Getter,
) Overview {
	o := Overview{
		Job: id, Name: spec.Name, State: status.State, Waiting: status.Waiting, Submitted: status.Submitted,
		Metric: spec.ScoreName(), TimeLeft: newTimeLeft(spec, status),
	}
	findings, err := j.readFindings(ctx, spec, status, blobs)
	for i, own := range findings {
		run := newRunOverview(spec, status, i)
		if own != nil {
			run.Score = new(own.Validation.Of(spec.Metric))
			run.HeldOut = own.HeldOut()
			run.Cost = own.Cost
			if own.Test != nil {
				run.Test = new(own.Test.Of(spec.Metric))
				run.Copies = own.Copies
			}
		} else if run.Experts > 0 && run.State == job.Done {
			run.Score = nil // it would pass for the score with the experts
		}
		o.Runs = append(o.Runs, run)
	}
	if err != nil {
		o.Unranked = err.Error()
		return o
	}
	o.ranking = rank(spec, findings)
	if len(o.ranking) > 0 {
		o.Best = o.Runs[o.ranking[0]].Name
	}
	return o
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
		report.Searcher = searcher(spec, spec.Runs[i], outcome)
		report.Alpha = result.Alpha(spec.Runs[i], outcome.Alpha)
		report.Weights = weightsByName(spec.Runs[i], outcome.Weights())
		report.Cost = result.Cost(spec, slices.Concat(outcome.Selected...))
	}
	return report
}

// searcher is empty if the run's own learners search.
func searcher(spec *job.Spec, run job.Run, found search.Outcome) string {
	if found.Choice == nil || found.Choice.Learner == run.Nesting.Replaced {
		return ""
	}
	return spec.Learners[found.Choice.Learner].Name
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

// Caveats say where a run's scores are not what they seem.
func (r RunOverview) Caveats() (sentences []string) {
	if r.Searcher != "" {
		scores := "validation score"
		if r.HeldOut != nil {
			scores = "validation and held-out scores"
		}
		sentences = append(sentences, fmt.Sprintf("%s has the %s of %s, a quicker model that searches in its place. "+
			"Only a test score is the final model's.", r.Name, scores, r.Searcher))
	}
	if r.Copies > 0 {
		sentences = append(sentences,
			fmt.Sprintf("%s has test rows with a copy in training (%d), which flatter its test score.", r.Name, r.Copies))
	}
	return sentences
}

// Note says what a run's line in a table cannot.
func (r RunOverview) Note() string {
	switch {
	case r.Failure != "":
		return "failed: " + r.Failure
	case r.Stopped != "":
		return "was stopped by the time budget"
	case r.Experts > 0 && r.State == job.Done:
		return fmt.Sprintf("has experts (%d), which count in its score but not in its steps and selection", r.Experts)
	case r.Experts > 0:
		return fmt.Sprintf("has experts (%d), which will count in its score once it has finished", r.Experts)
	}
	var facts []string
	if r.Weights != nil {
		var weights []string
		for _, name := range slices.Sorted(maps.Keys(r.Weights)) {
			weights = append(weights, fmt.Sprintf("%s %.2f", name, r.Weights[name]))
		}
		facts = append(facts, "weighs its views' votes as "+strings.Join(weights, ", "))
	}
	if r.Cost != nil {
		facts = append(facts, "costs "+result.FormatCost(*r.Cost))
	}
	return strings.Join(facts, " and ")
}
