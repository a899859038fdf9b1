package job

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/numeric/metric"
)

// maxFolds is the most validation folds that a trial may have.
const maxFolds = 1000

// MaxCategories is the most categories that CbTL takes. Its work grows with their cube.
const MaxCategories = 200

// CheckNames refuses a stored spec with a metric or a strategy that only a later release has.
func (s *Spec) CheckNames() error {
	const advice = "which this Tandem lacks: use the release that wrote it, or a later one"
	if !metric.Exists(s.Metric) {
		return fmt.Errorf("it has the metric %q, %s", s.Metric, advice)
	}
	for _, run := range s.Runs {
		if _, known := search.StrategyNamed(run.Strategy); !known {
			return fmt.Errorf("it has the strategy %q, %s", run.Strategy, advice)
		}
	}
	return nil
}

// check finds what would make a search or a task index out of range.
func (s *Spec) check() error {
	if len(s.Runs) == 0 || len(s.Trials) == 0 {
		return errors.New("it needs a run and a split")
	}
	if !metric.Exists(s.Metric) {
		return fmt.Errorf("there is no metric %q", s.Metric)
	}
	if s.Classes < 1 || (s.Classes == 1) != (s.Scoring().Target == metric.Numbers) {
		return fmt.Errorf("the metric %s does not fit its %d classes", s.Metric, s.Classes)
	}
	if s.Positive != nil && (*s.Positive < 0 || *s.Positive >= s.Classes) {
		return errors.New("its positive class is none of its classes")
	}
	for _, trial := range s.Trials {
		if len(trial.CategoryRows) > MaxCategories || len(trial.Sources) > MaxCategories {
			return fmt.Errorf("a split may have %d categories", MaxCategories)
		}
		if trial.Folds < 1 || trial.Folds > maxFolds || trial.ValidationRows < 1 {
			return fmt.Errorf("a split needs validation rows in 1 to %d folds", maxFolds)
		}
	}
	if repeats := s.Split.ValidationRepeats; repeats < 0 || repeats > maxFolds/s.Trials[0].Folds {
		return fmt.Errorf("a split may have %d folds in all its repeats", maxFolds)
	}
	if (s.Prices != nil || s.MaxCost != 0) && (len(s.Prices) != len(s.Groups) || s.MaxCost < 0) {
		return errors.New("it needs a price for each group, and a budget that is not negative")
	}
	for _, l := range s.Learners {
		if err := l.Tree.Check(s.Classes); err != nil {
			return err
		}
	}
	for _, run := range s.Runs {
		if err := s.checkRun(run); err != nil {
			return fmt.Errorf("run %q: %w", run.Name, err)
		}
	}
	return s.checkScorer()
}

func (s *Spec) checkRun(run Run) error {
	strategy, known := search.StrategyNamed(run.Strategy)
	if !known || !strategy.Takes(len(run.Views)) || !strategy.Votes() && len(run.Views) != 1 {
		return fmt.Errorf("no strategy %q takes %d views", run.Strategy, len(run.Views))
	}
	if err := s.checkNesting(run); err != nil {
		return err
	}
	for _, view := range run.Views {
		if min(view.Learner, run.Learner) < 0 || max(view.Learner, run.Learner) >= len(s.Learners) {
			return errors.New("it names a learner that the job lacks")
		}
		groups := view.Groups
		if len(groups) == 0 || !slices.IsSorted(groups) || groups[0] < 0 || groups[len(groups)-1] >= len(s.Groups) {
			return errors.New("a view must list groups of the job, in order")
		}
		if !slices.IsSorted(view.Keep) || slices.ContainsFunc(view.Keep, func(group int) bool {
			_, found := slices.BinarySearch(groups, group)
			return !found
		}) {
			return errors.New("a view must keep groups of its own, in order")
		}
	}
	return nil
}

func (s *Spec) checkNesting(run Run) error {
	n := run.Nesting
	if n == nil {
		return nil
	}
	if strategy := run.Method(); !strategy.Selects || strategy.Experts || !s.Pudil || n.Pool < 0 {
		return errors.New("its search cannot be nested")
	}
	for _, searcher := range append(slices.Clip(n.Searchers), search.Searcher{Learner: n.Replaced}) {
		if searcher.Learner < 0 || searcher.Learner >= len(s.Learners) {
			return errors.New("it searches with a learner that the job lacks")
		}
	}
	return nil
}
