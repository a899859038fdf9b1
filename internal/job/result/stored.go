package result

import (
	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/numeric/metric"
	"github.com/tandem-fs/tandem/internal/numeric/stats"
)

// Stored is the object that finishing a run leaves in the store.
type Stored struct {
	Format   int      `json:"format"`
	Findings Findings `json:"findings"`
	Baseline Splits   `json:"baseline"`
	// Details and Data go into details.json.
	Details RunDetails `json:"details"`
	Data    Data       `json:"data"`
	// Estimates are all that the paired tests need of the test rows.
	Estimates Estimates `json:"estimates,omitzero"`
}

// Estimates hold the job's metric on the test rows. Each is nil without its interval.
type Estimates struct {
	Run       *stats.Estimate `json:"run,omitempty"`
	Baseline  *stats.Estimate `json:"baseline,omitempty"`
	AllGroups *stats.Estimate `json:"all_groups,omitempty"`
}

// Predictions are how one model classified the validation rows, and the test rows of all trials in turn.
// Test is empty if there are none.
type Predictions struct{ Validation, Test *metric.Predictions }

// Evidence is what a run's figures are made of. All its test predictions list the same rows in the same order.
type Evidence struct {
	Run, Baseline Predictions
	// AllGroups is nil if the run has no such baseline.
	AllGroups *Predictions
	// Units gives each test row its value of split.by, or without one its number in the table.
	Units []int32
}

// NewStored completes findings with the figures of the run and its baselines.
func NewStored(spec *job.Spec, findings Findings, e Evidence) Stored {
	score := func(c Predictions) Splits { return Splits{*NewFigures(c.Validation, spec), NewFigures(c.Test, spec)} }
	s := Stored{Format: Format, Findings: findings, Baseline: score(e.Baseline)}
	s.Findings.Splits = score(e.Run)
	models := []testedModel{
		{e.Run.Test, s.Findings.Test, &s.Estimates.Run},
		{e.Baseline.Test, s.Baseline.Test, &s.Estimates.Baseline},
	}
	if e.AllGroups != nil {
		s.Findings.AllGroups = new(score(*e.AllGroups))
		models = append(models, testedModel{e.AllGroups.Test, s.Findings.AllGroups.Test, &s.Estimates.AllGroups})
	}
	if sample := stats.NewSample(e.Units, overlap(spec), spec.Seed); sample != nil {
		addIntervals(models, sample, spec)
	}
	return s
}

// overlap allows for searches that share training rows, and so do not err independently.
func overlap(spec *job.Spec) float64 {
	if spec.Split.Column != "" { // its test rows never train
		return 0
	}
	t := spec.Trials[0]
	testShare := float64(t.TestRows) / float64(t.TrainRows+t.ValidationRows+t.TestRows)
	return stats.Overlap(spec.Split.TestFolds, spec.Split.Repeats, testShare)
}

// A testedModel is a model's test predictions, with the places of its intervals and its estimate of the job's metric.
type testedModel struct {
	predictions *metric.Predictions
	figures     *Figures
	estimate    **stats.Estimate
}

// addIntervals serves all the models at once, since drawing the resamples is much of the cost.
func addIntervals(models []testedModel, sample *stats.Sample, spec *job.Spec) {
	metrics := spec.Metrics()
	var estimates []stats.Estimate
	for _, model := range models {
		model.figures.Units = sample.Units
		model.figures.Intervals = map[string]stats.Interval{}
		for _, m := range metrics {
			influence := sample.Influence(m, model.predictions)
			estimates = append(estimates, stats.Estimate{
				Metric: m.Name, Value: model.figures.Of(m.Name), Influence: influence,
			})
		}
	}
	for i, interval := range sample.Intervals(estimates) {
		model, name := models[i/len(metrics)], estimates[i].Metric
		model.figures.Intervals[name] = interval
		if name == spec.Metric {
			*model.estimate = &estimates[i]
		}
	}
}
