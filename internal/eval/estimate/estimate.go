// Package estimate says what a step of each of a job's runs will cost, by timing a sample of its tasks.
package estimate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tandem-fs/tandem/internal/data/blob"
	"github.com/tandem-fs/tandem/internal/data/dataset"
	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/job/task"
	"github.com/tandem-fs/tandem/internal/sys/cache"
)

const (
	// laterStep is timed beside the first, since a step costs more as the selection grows.
	laterStep = 10
	// overrun is how many budgets may pass before a task is cut off.
	overrun = 3
)

// A Run is the cost of one of a job's runs.
type Run struct {
	Name string `json:"name"`
	// Steps has the first step and perhaps a later one. It lacks those that the budget was too short for.
	Steps []Step `json:"steps"`
}

// A Step is a move and the first try at floating back, in each of the run's searches.
type Step struct {
	Number     int   `json:"number"`
	Candidates int   `json:"candidates"`
	Pairs      int64 `json:"pairs,omitempty"`
	// Seconds is the time on one thread.
	Seconds float64 `json:"seconds"`
	// Bytes is what a worker would keep in memory, if it may.
	Bytes int64 `json:"bytes"`
}

// A Runner does the work that is timed, as eval.Runner does.
type Runner interface {
	Preload(ctx context.Context, spec *job.Spec, blobs blob.Store, memory *cache.Cache, groups []int) error
	Run(context.Context, *job.Spec, blob.Store, *cache.Cache, task.Task) (task.Result, error)
}

// A Job is prepared data and the means to work on it.
type Job struct {
	Spec     *job.Spec
	Manifest *dataset.Manifest
	// Blobs also takes the margins that tasks store.
	Blobs blob.Store
	// Memory is the most to cache.
	Memory int64
	Runner Runner
	// Clock tells the time that tasks are charged with. It may be nil.
	Clock func() time.Duration
}

var started = time.Now()

func wallTime() time.Duration { return time.Since(started) }

// Runs times each run for its share of a budget. It scores validation rows only.
func (j Job) Runs(ctx context.Context, budget time.Duration) ([]Run, error) {
	limited, cancel := context.WithTimeout(ctx, overrun*budget)
	defer cancel()
	runs, failures := make([]Run, len(j.Spec.Runs)), []error{}
	for i, run := range j.Spec.Runs {
		runs[i] = Run{Name: run.Name, Steps: []Step{}}
		s := j.newSampler(limited, run)
		numbers := j.stepsOf(run)
		for _, number := range numbers {
			step, err := s.step(number, j.ask(run, number, s.favourites), budget/time.Duration(len(runs)*len(numbers)))
			if err != nil {
				if limited.Err() == nil {
					failures = append(failures, fmt.Errorf("%s: %w", run.Name, err))
				}
				break
			}
			runs[i].Steps = append(runs[i].Steps, step)
		}
	}
	return runs, errors.Join(append(failures, ctx.Err())...)
}

// stepsOf picks the steps to time.
func (j Job) stepsOf(run job.Run) []int {
	later := laterStep
	for _, view := range run.Views {
		later = min(later, (len(view.Groups)-len(view.Keep)+1)/2)
	}
	for _, limit := range []int{j.Spec.MaxSteps, j.Spec.MaxGroups / len(run.Views)} {
		if limit > 0 {
			later = min(later, limit)
		}
	}
	if later < 2 || !run.Method().Selects || run.Method().Backward {
		return []int{1}
	}
	return []int{1, later}
}

// ask returns the like of a run's ask at some step, with favourites standing in for what it would have selected.
func (j Job) ask(run job.Run, number int, favourites []int) search.Ask {
	ask := search.Ask{Split: j.Spec.Validation(len(j.Spec.Trials) - 1), Metric: j.Spec.Metric, Remove: run.Method().Backward}
	for _, view := range run.Views {
		side := search.Side{Learner: view.Learner, Base: slices.Clone(view.Keep)}
		for _, group := range slices.Concat(favourites, shuffled(view.Groups)) {
			if len(side.Base) < len(view.Keep)+number-1 && has(view.Groups, group) && !slices.Contains(side.Base, group) {
				side.Base = append(side.Base, group)
			}
		}
		slices.Sort(side.Base)
		if run.Method().Selects {
			side.Moves = slices.DeleteFunc(slices.Clone(view.Groups), func(group int) bool { return has(side.Base, group) })
		}
		if !run.Method().Selects || ask.Remove {
			side.Base = view.Groups
		}
		ask.Sides = append(ask.Sides, side)
	}
	return ask
}

func has(ascending []int, group int) bool {
	_, found := slices.BinarySearch(ascending, group)
	return found
}
