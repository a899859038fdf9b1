package finish

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tandem-fs/tandem/internal/data/table"
	"github.com/tandem-fs/tandem/internal/eval/fit"
	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/result"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/learn"
	"github.com/tandem-fs/tandem/internal/sys/cache"
)

// mostWeights bounds features × classes in a model of all groups. A search may get by on far less memory.
const mostWeights = 1 << 24

// mostDearGroups bounds the model of all groups of a learner that is too dear to search with, where rivals stand in for it.
const mostDearGroups = 100

// An allGroupsKey names the predictions that the runs of one learner share.
type allGroupsKey struct {
	spec, views string
	trials      int
	// searcher names the run, if its validation figures may be another learner's.
	searcher string
}

// allGroups predicts by a run's learner without selection. It returns nil if that model cannot be trained.
// It also does if the run selects nothing: the model is then the run's own, whose predictions it leaves
// in the cache for the other runs.
func allGroups(ctx context.Context, f *fit.Fitter, e evaluation) (*result.Predictions, error) {
	run := e.last().run
	if run.Nesting != nil && run.Nesting.Searchers != nil && f.Spec.Rivals && len(f.Spec.Groups) > mostDearGroups {
		return nil, nil
	}
	whole := unselected(run)
	own := !run.Method().Selects && len(run.Views) == len(whole.Views)
	key := allGroupsKey{f.SpecKey(), fmt.Sprint(whole.Views), len(e.trials), ""}
	if run.Nesting != nil && run.Nesting.Searchers != nil {
		key.searcher = run.Name
	}
	if own && f.Memory.Loading(key) {
		return nil, nil
	}
	size := e.predictionBytes(f.Classes())
	predictions, err := cache.Get(f.Memory, key, func() (*result.Predictions, int64, error) {
		if err := checkWidth(ctx, f, whole); err != nil {
			return nil, 0, unlessOfTheModel(ctx, err)
		}
		if own {
			return asBaseline(f.Data, e.last().validation, e.tests()), size, nil
		}
		predictions, err := predictByAll(ctx, f, whole, e.trials)
		if err != nil {
			return nil, 0, unlessOfTheModel(ctx, err)
		}
		return predictions, size, nil
	})
	if own {
		return nil, err
	}
	return predictions, err
}

// unselected returns the views that a run would have without selection: one of all its groups,
// unless each has a learner of its own.
func unselected(run job.Run) job.Run {
	var views []job.View
	for _, view := range run.Views {
		i := slices.IndexFunc(views, func(other job.View) bool { return other.Learner == view.Learner })
		if i < 0 {
			i = len(views)
			views = append(views, job.View{View: search.View{Learner: view.Learner}})
		}
		views[i].Groups = slices.Compact(slices.Sorted(slices.Values(slices.Concat(views[i].Groups, view.Groups))))
	}
	return job.Run{Views: views, Nesting: run.Nesting}
}

// predictByAll classifies both splits by every group of a run's views.
// Several views vote by the weights that are best on each trial's validation rows.
func predictByAll(ctx context.Context, f *fit.Fitter, whole job.Run, trials []trial) (_ *result.Predictions, err error) {
	f.Stage = learn.Comparing
	defer func() { f.Stage = learn.Finishing }()
	var validation votes
	tests := make([]votes, len(trials))
	for i := range tests {
		trial := trials[i].trial
		e := ensemble{run: whole, trial: trial, found: search.Outcome{Choice: trials[i].found.Choice}}
		for _, view := range whole.Views {
			e.found.Selected = append(e.found.Selected, view.Groups)
		}
		if len(whole.Views) > 1 || i == len(tests)-1 {
			validation, err = e.vote(ctx, f.Data, f.Spec.Validation(trial), f.PredictWide)
			if err != nil {
				return nil, err
			}
		}
		if hasAlpha(len(whole.Views)) {
			points := pointsByAlpha(f.Data, validation)
			validation.alpha = slices.Index(points[:], slices.Max(points[:]))
		}
		if len(whole.Views) > 2 {
			validation.vote = search.EvenVote(e.found.Selected)
			validation.vote = bestVote(f.Data, validation)
		}
		e.found.Alpha = validation.alpha
		e.found.Vote = validation.vote
		tests[i], err = e.vote(ctx, f.Data, f.Spec.Test(trial), f.PredictWide)
		if err != nil {
			return nil, err
		}
	}
	return asBaseline(f.Data, validation, tests), nil
}

// asBaseline pools the votes of a model that no search has scored, so that its ties fall by name on any rows.
func asBaseline(data *fit.Data, validation votes, tests []votes) *result.Predictions {
	validation.tiesByName = true
	return &result.Predictions{Validation: pool(data, validation), Test: pool(data, tests...)}
}

// checkWidth refuses a model that is too large. An additive learner never holds all its weights at once.
func checkWidth(ctx context.Context, f *fit.Fitter, whole job.Run) error {
	for _, view := range whole.Views {
		additive, err := f.IsAdditive(view.Learner)
		if err != nil {
			return err
		}
		if additive {
			continue
		}
		var size modelSize
		for _, index := range f.ColumnsOf(view.Groups) {
			column, err := f.Column(ctx, index)
			if err != nil {
				return err
			}
			size.add(column)
			if size.tooLarge(column.Rows(), f.Classes()) {
				return errors.New("a model of all groups would be too large")
			}
		}
	}
	return nil
}

// A modelSize counts a model's features, and those among them that hold a number in every row.
type modelSize struct{ features, dense int }

func (s *modelSize) add(column *table.Column) {
	s.features += max(len(column.Keys), 1)
	if column.Numbers != nil {
		s.dense++
	}
}

// tooLarge also holds for many numbers in a table wider than long, where this one model would cost more than the search.
func (s modelSize) tooLarge(rows, classes int) bool {
	return s.features*classes > mostWeights || s.dense > rows && s.dense*rows > mostWeights
}
