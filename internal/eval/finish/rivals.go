package finish

import (
	"context"
	"slices"

	"github.com/tandem-fs/tandem/internal/eval/fit"
	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/result"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/learn"
	"github.com/tandem-fs/tandem/internal/numeric/metric"
)

// Rivals are left out by the size of the table and never by the clock, so that every worker decides alike.
const (
	// mostValues bounds the memory of one frame of all groups.
	mostValues = 1 << 25
	// mostWork bounds values × scores of a row × frames, for the rivals that fit a model of all groups.
	mostWork = 1 << 27
)

// Why a rival is left out. Each completes a sentence that ends in "since".
const (
	tooManyValues = "the table has over 2²⁵ values"
	tooMuchWork   = "values × classes × folds come to over 2²⁷"
	noFigures     = "leave-one-out cannot score it, and there are no test rows"
	notTrained    = "its model could not be trained"
)

// A rival is a result.Rival before it is scored.
type rival struct {
	result.Rival
	predictions result.Predictions
}

// A contest is what the rivals of one run have in common.
type contest struct {
	*fit.Fitter
	evaluation
	// groups are all that the run could select, and learner is that of its first view.
	groups  []int
	learner int
	values  int64
	// keys is the most that one of their columns has.
	keys int
}

func addRivalsAndWorth(
	ctx context.Context, f *fit.Fitter, e evaluation, findings *result.Findings, evidence *result.Evidence,
) error {
	c, err := newContest(ctx, f, e)
	if err != nil {
		return err
	}
	// What is the run's own comes first, since another run may be making what they share.
	findings.Worth, err = c.worth(ctx, evidence.Baseline.Validation)
	if err != nil {
		return err
	}
	findings.Rivals, evidence.Rivals, err = c.rivals(ctx)
	return err
}

func newContest(ctx context.Context, f *fit.Fitter, e evaluation) (c contest, err error) {
	run := e.last().run
	c = contest{Fitter: f, evaluation: e, groups: offered(run), learner: run.Views[0].Learner}
	c.values, c.keys, err = countValues(ctx, f.Data, c.groups)
	return c, err
}

// offered lists the groups that a run could select, in ascending order.
func offered(run job.Run) (groups []int) {
	for _, view := range run.Views {
		groups = append(groups, view.Groups...)
	}
	return slices.Compact(slices.Sorted(slices.Values(groups)))
}

// countValues counts the entries and the features of some groups, and the most keys of any column.
// It reads no more columns once they are too many.
func countValues(ctx context.Context, data *fit.Data, groups []int) (values int64, keys int, err error) {
	for _, index := range data.ColumnsOf(groups) {
		column, err := data.Column(ctx, index)
		if err != nil {
			return 0, 0, err
		}
		keys = max(keys, len(column.Keys))
		values += int64(len(column.Numbers) + len(column.Codes) + max(len(column.Keys), 1))
		if column.Sparse != nil {
			values += int64(len(column.Sparse.Values))
		}
		if values > mostValues {
			break
		}
	}
	return values, keys, nil
}

// tooCostly says why a rival is left out, or is empty.
func (c contest) tooCostly(name string) string {
	scores := int64(c.Classes())
	if scores == 2 {
		scores = 1
	}
	frames := int64(0)
	for _, t := range c.trials {
		frames += int64(1 + len(c.Spec.ValidationFrames(t.trial)))
	}
	switch {
	case c.values > mostValues:
		return tooManyValues
	case name != result.Filter && c.values*scores*frames > mostWork:
		return tooMuchWork
	}
	return ""
}

// rivals returns the run's, and their predictions. One that selects nothing or everything has none that select.
func (c contest) rivals(ctx context.Context) (rivals []result.Rival, predictions []result.Predictions, err error) {
	names := []string{result.Linear, result.Trees}
	if size := c.last().size(); c.last().run.Method().Selects && 0 < size && size < len(c.groups) {
		names = append(names, result.Lasso, result.Filter)
	}
	for _, name := range names {
		r, err := c.rival(ctx, name)
		if err != nil {
			return nil, nil, err
		}
		r.Name = name
		rivals = append(rivals, r.Rival)
		predictions = append(predictions, r.predictions)
	}
	return rivals, predictions, nil
}

func (c contest) rival(ctx context.Context, name string) (r rival, err error) {
	if reason := c.tooCostly(name); reason != "" {
		return leftOut(reason), nil
	}
	switch name {
	case result.Linear:
		r, err = c.sharedTuned(ctx, grid{settings: c.linearSettings(), linear: true})
	case result.Trees:
		wide := len(c.ColumnsOf(c.groups)) > c.Manifest.Rows
		r, err = c.sharedTuned(ctx, grid{settings: learn.TreeRivals(c.Spec.Learners[c.learner], wide)})
	default:
		r, err = c.selecting(ctx, name)
	}
	if err != nil {
		return leftOut(notTrained), unlessOfTheModel(ctx, err)
	}
	if r.predictions.Validation == nil && len(r.predictions.Test.Rows) == 0 {
		return leftOut(noFigures), nil
	}
	return r, nil
}

func leftOut(reason string) rival { return rival{Rival: result.Rival{LeftOut: reason}} }

// linearSettings are of ridge where logistic cannot serve: for a target, and to leave one row out.
func (c contest) linearSettings() []job.Learner {
	return learn.LinearRivals(c.Spec.Learners[c.learner], c.Rows.Targets != nil || c.Spec.Split.LeaveOneOut)
}

// size counts the different groups that the ensemble's views have selected.
func (e ensemble) size() int {
	return len(slices.Compact(slices.Sorted(slices.Values(slices.Concat(e.found.Selected...)))))
}

// votesOf returns the votes of one model that no search has scored, so that its ties fall by name on any rows.
func votesOf(data *fit.Data, split search.Split, probabilities []float64) votes {
	v := votes{tiesByName: true}
	v.rows, v.truth = data.Scored(split)
	v.views = []metric.Posterior{metric.NewPosterior(probabilities, v.truth.Labels, data.Classes())}
	return v
}
