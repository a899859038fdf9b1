//go:build unix

package plugins

import (
	"context"
	"errors"
	"slices"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tandem-fs/tandem/internal/learn"
	"github.com/tandem-fs/tandem/learner"
)

const (
	quick   = 5 * time.Millisecond
	forever = 1000 * time.Hour
)

var aFit = workload{kind: "fit", size: 100}

// An otherCall ends beside the call under test.
type otherCall struct {
	workload
	takes time.Duration
}

func taking(d time.Duration) func(context.Context) error {
	return func(ctx context.Context) error {
		select {
		case <-time.After(d):
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func TestHungCallsAreToldFromSlowOnes(t *testing.T) {
	const second, minute = time.Second, time.Minute
	for name, c := range map[string]struct {
		other           otherCall
		budget, timeout time.Duration
		stage           learn.Stage
		takes           time.Duration
		// 0 stands for never.
		warned, stopped time.Duration
	}{
		"among quick fits":    {other: otherCall{aFit, quick}, takes: forever, warned: minute, stopped: 2 * minute},
		"among slower fits":   {other: otherCall{aFit, 9 * second}, takes: forever, warned: 90 * second, stopped: 30 * minute},
		"alone":               {takes: forever, warned: minute, stopped: time.Hour},
		"all are slow":        {other: otherCall{aFit, 20 * minute}, takes: 50 * minute, warned: minute},
		"all take half a min": {other: otherCall{aFit, 30 * second}, takes: 4 * minute},
		"after a trivial fit": {other: otherCall{workload{"fit", 100, true}, quick}, takes: 50 * minute, warned: minute},
		"after another kind":  {other: otherCall{workload{"save", 100, false}, quick}, takes: 50 * minute, warned: minute},
		"far wider":           {other: otherCall{workload{"fit", 1, false}, second / 10}, takes: 50 * minute},
		"a timeout is given":  {other: otherCall{aFit, quick}, timeout: 3 * time.Hour, takes: 2 * time.Hour, warned: minute},

		"a final model after fits of nearly an hour": {
			other: otherCall{aFit, 50 * minute}, stage: learn.Finishing, takes: 70 * minute, warned: minute,
		},
		"a hang after fits of nearly an hour": {
			other: otherCall{aFit, 50 * minute}, takes: forever, warned: minute, stopped: 200 * minute,
		},
		"a baseline after fits of nearly an hour": {
			other: otherCall{aFit, 50 * minute}, stage: learn.Comparing, takes: forever, warned: time.Hour,
			stopped: time.Hour,
		},

		"a search is left to the coordinator": {budget: 20 * second, takes: minute, warned: 10 * second},
		"a final model that hangs": {
			budget: 20 * second, stage: learn.Finishing, takes: forever, warned: 10 * second, stopped: 20 * second,
		},
		"a final model as slow as the others": {
			other: otherCall{aFit, 9 * second}, budget: 20 * second, stage: learn.Finishing, takes: 30 * second,
		},
		"a final model after a tiny budget": {budget: quick, stage: learn.Finishing, takes: 4 * second},
		"a baseline": {
			budget: 20 * second, timeout: time.Hour, stage: learn.Comparing, takes: forever,
			warned: 4 * second, stopped: 4 * second,
		},
		"a baseline without a budget": {stage: learn.Comparing, takes: 30 * second},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				start := time.Now()
				var warned, stopped time.Duration
				watch := learn.Watch{Pace: new(learn.Pace), Warn: func(error) {}}
				if c.other.takes > 0 {
					beside := learn.WithWatch(t.Context(), watch)
					go func() { _ = timed(beside, 0, c.other.workload, taking(c.other.takes)) }()
				}
				watch.Budget = c.budget
				watch.Stage = c.stage
				watch.Warn = func(error) { warned = time.Since(start) }
				if timed(learn.WithWatch(t.Context(), watch), c.timeout, aFit, taking(c.takes)) != nil {
					stopped = time.Since(start)
				}
				if warned != c.warned || stopped != c.stopped {
					t.Errorf("warned at %s and stopped at %s, want %s and %s", warned, stopped, c.warned, c.stopped)
				}
			})
		})
	}
}

func TestOnlyFitsWithSomethingToLearnSetThePace(t *testing.T) {
	l, err := openFake(t).Learner("fake", nil)
	must(t, err)
	equalRows, oneClass := easy, easy
	equalRows.X = easy.X.Select(make([]int32, easy.X.Rows()))
	oneClass.Labels = make([]int32, easy.X.Rows())
	var known []bool
	for _, p := range []learner.Problem{equalRows, oneClass, easy} {
		watch, _ := learn.WatchOf(t.Context())
		_, err := l.Fit(learn.WithWatch(t.Context(), watch), p)
		must(t, err)
		known = append(known, watch.Pace.Expected("fit", 1) > 0)
	}
	if !slices.Equal(known, []bool{false, false, true}) {
		t.Errorf("equal rows, one class and a real problem set the pace: %v", known)
	}
}

func TestAHungFitIsKilledAndNotRepeated(t *testing.T) {
	t.Parallel()
	l, log := faulty(t, openFake(t), "hang", 99, nil)
	watch, _ := learn.WatchOf(t.Context())
	watch.Budget = time.Second
	watch.Stage = learn.Comparing
	_, err := l.Fit(learn.WithWatch(t.Context(), watch), easy)
	wantError(t, err, "plugin fake: one fit was stopped after 2s", "last words")
	if pids := logged(log); len(pids) != 1 || syscall.Kill(pids[0], 0) == nil {
		t.Errorf("of processes %v, want one, and gone", pids)
	}
}

func TestAHungPredictionEndsWithItsTask(t *testing.T) {
	t.Parallel()
	l, _ := faulty(t, openFake(t), "hang later", 99, nil)
	watch, _ := learn.WatchOf(t.Context())
	ctx, cancel := context.WithCancel(learn.WithWatch(t.Context(), watch))
	defer cancel()
	m, err := l.Fit(ctx, easy)
	must(t, err)
	time.AfterFunc(50*time.Millisecond, cancel)
	if err := m.Probabilities(make([]float64, easy.X.Rows()*easy.Classes), easy.X); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want a cancellation", err)
	}
}
