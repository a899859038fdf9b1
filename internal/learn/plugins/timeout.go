package plugins

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/tandem-fs/tandem/internal/learn"
	"github.com/tandem-fs/tandem/internal/learn/plugins/process"
	"github.com/tandem-fs/tandem/learner"
)

const (
	timeoutParam = "fit_timeout"

	// Without a fit_timeout, a call is taken for hung at hungFactor times its expected time, within these bounds.
	hungFactor      = 200
	shortestTimeout = 2 * time.Minute
	longestTimeout  = time.Hour

	// A call is warned of at slowFactor times its expected time, but not before warnAfter or half the time budget.
	slowFactor = 10
	warnAfter  = time.Minute

	// shortestBudget stands in for a smaller one, since even a quick call may have to import its libraries.
	shortestBudget = 10 * time.Second
	// baselineShare is the part of the budget that a call for the baseline may take.
	baselineShare = 5
	// finalFactor leaves room for the final model, which is trained on more rows than those of the search.
	finalFactor = 4
)

// parseTimeout returns 0 if no timeout is given.
func parseTimeout(given any) (time.Duration, error) {
	if given == nil {
		return 0, nil
	}
	text := fmt.Sprint(given)
	if seconds, err := strconv.ParseFloat(text, 64); err == nil {
		text = fmt.Sprintf("%fs", seconds)
	}
	timeout, err := time.ParseDuration(text)
	if err != nil || timeout <= 0 {
		return 0, fmt.Errorf("%s must be a time above 0, such as 90s or 10m, not %q", timeoutParam, fmt.Sprint(given))
	}
	return timeout, nil
}

// A workload says which earlier calls a call is to be compared with.
type workload struct {
	// kind is a noun for messages, such as "fit".
	kind string
	// size is the cells of the call's matrix.
	size int
	// trivial says that a plugin may answer at once, so that the time says nothing of other calls.
	trivial bool
}

// nothingToLearn reports whether all the rows are alike, or all their labels.
func nothingToLearn(p learner.Problem) bool {
	firstIndices, firstValues := p.X.Row(0)
	rowsDiffer, labelsDiffer := false, false
	for row := range p.X.Rows() {
		indices, values := p.X.Row(row)
		rowsDiffer = rowsDiffer || !slices.Equal(indices, firstIndices) || !slices.Equal(values, firstValues)
		labelsDiffer = labelsDiffer || p.Labels[row] != p.Labels[0] || p.Targets != nil && p.Targets[row] != p.Targets[0]
		if rowsDiffer && labelsDiffer {
			return false
		}
	}
	return true
}

// A watchdog times one call.
type watchdog struct {
	learn.Watch
	workload
	// timeout is the plan's, or 0.
	timeout time.Duration
}

// timed runs a call until it ends or overruns. The plugin is not told the deadline, so that it cannot
// be the first to give up, with an error of its own.
func timed(ctx context.Context, timeout time.Duration, load workload, run func(context.Context) error) error {
	watch, _ := learn.WatchOf(ctx)
	dog := watchdog{watch, load, timeout}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	overrun := make(chan error, 1)
	go func() {
		overrun <- dog.await(ctx)
		cancel()
	}()
	started := time.Now()
	err := run(ctx)
	cancel()
	if cause := <-overrun; err != nil && cause != nil {
		return cause
	}
	if err == nil && !load.trivial {
		watch.Pace.Record(load.kind, load.size, time.Since(started))
	}
	return err
}

// await returns an error when the call overruns, or nil when the context ends. It asks the pace anew at each tick,
// as other calls end. Counting ticks leaves out any time in which this process was suspended.
func (d watchdog) await(ctx context.Context) error {
	tick := time.Second
	if d.timeout > 0 {
		tick = min(tick, d.timeout)
	}
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	warned := false
	for waited := tick; ; waited += tick {
		select {
		case <-ctx.Done():
			return nil
		case <-ticker.C:
		}
		expected := d.Pace.Expected(d.kind, d.size)
		if err := d.overrun(waited, expected); err != nil {
			if d.Stage == learn.Comparing { // where the error is passed over
				d.Warn(fmt.Errorf("training the baseline of all groups, %w", err))
			}
			return err
		}
		if !warned && waited >= d.warningTime(expected) {
			warned = true
			d.Warn(fmt.Errorf("one %s has run for %s, and may be hung%s", d.kind, waited, comparison(expected)))
		}
	}
}

// overrun says why a call must end now, if it must. Only a call that overran the plan's own timeout is tried again.
func (d watchdog) overrun(waited, expected time.Duration) error {
	budget := max(d.Budget, shortestBudget)
	stopped := func(reason string) error {
		return process.Permanent(fmt.Errorf("one %s was stopped after %s%s", d.kind, waited, reason))
	}
	const advice = ". Look for columns of very large values, which `scale: standard` mends, and at the parameters. " +
		"If it does need that long, give the learner a " + timeoutParam
	switch {
	case d.Budget > 0 && d.Stage == learn.Comparing && waited >= budget/baselineShare:
		return stopped(", to keep to search.time_budget")
	case d.timeout > 0 && waited >= d.timeout:
		return fmt.Errorf("it overran its %s of %s", timeoutParam, d.timeout)
	case d.timeout > 0:
		return nil
	case d.Budget > 0 && d.Stage == learn.Finishing && waited >= max(budget, finalFactor*expected):
		return stopped(", longer than the whole search.time_budget" + advice)
	case waited >= d.hungTime(expected):
		return stopped(comparison(expected) + advice)
	}
	return nil
}

// hungTime is how long a call may run when neither a timeout nor a budget says.
func (d watchdog) hungTime(expected time.Duration) time.Duration {
	if expected == 0 {
		return longestTimeout
	}
	longest := longestTimeout
	if d.Stage != learn.Comparing { // a run cannot do without this call, and its like have been slow too
		longest = max(longest, finalFactor*expected)
	}
	return min(max(shortestTimeout, hungFactor*expected), longest)
}

func (d watchdog) warningTime(expected time.Duration) time.Duration {
	earliest := warnAfter
	if d.Budget > 0 {
		earliest = min(earliest, max(d.Budget, shortestBudget)/2)
	}
	return max(earliest, slowFactor*expected)
}

func comparison(expected time.Duration) string {
	if expected == 0 {
		return ""
	}
	return fmt.Sprintf(" (by the others it should take %s)", max(expected.Round(time.Millisecond), time.Millisecond))
}
