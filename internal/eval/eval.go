// Package eval runs one task: it trains candidates, scores them and finishes runs.
// It reads and writes a job's objects and knows nothing of the order of a search.
package eval

import (
	"context"
	"fmt"

	"github.com/tandem-fs/tandem/internal/data/blob"
	"github.com/tandem-fs/tandem/internal/data/dataset"
	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/task"
	"github.com/tandem-fs/tandem/internal/learn"
	"github.com/tandem-fs/tandem/internal/numeric/metric"
	"github.com/tandem-fs/tandem/internal/numeric/vote"
	"github.com/tandem-fs/tandem/internal/sys/cache"
)

// A session is the running of one task, on one thread.
type session struct {
	ctx     context.Context
	spec    *job.Spec
	blobs   blob.Store
	memory  *cache.Cache
	plugins learn.Plugins
	grams   task.Grams
	strips  []task.Block

	manifest *dataset.Manifest
	rows     *dataset.Rows
	metric   metric.Metric
	// points is nil unless the metric sums ranks.
	points vote.Points
	counts job.Counts
	// unconverged says that some fit ran out of passes.
	unconverged bool
}

// A Runner runs tasks. Plugins may be nil if no job names one.
type Runner struct{ Plugins learn.Plugins }

// Run runs a task on the calling goroutine. Its result is a function of spec and task, apart
// from the counts. An error other than blob.ErrUnavailable or the context's would recur.
func (r Runner) Run(ctx context.Context, spec *job.Spec, blobs blob.Store, memory *cache.Cache, t task.Task) (task.Result, error) {
	s := &session{ctx: ctx, spec: spec, blobs: blobs, memory: memory, plugins: r.Plugins, grams: t.Grams, strips: t.Strips}
	if err := s.open(); err != nil {
		return task.Result{}, err
	}
	var (
		result task.Result
		err    error
	)
	switch {
	case t.Kind == task.Part:
		result.Block, err = s.storeStrip(t.Range.From)
	case t.Kind == task.Fit && len(t.Ask.Sides) == 1:
		result.Best, err = s.scoreCandidates(*t.Ask, t.Range)
	case t.Kind == task.Fit && !s.metric.SumsRanks():
		result.Block, err = s.storeProbabilities(*t.Ask, t.Side, t.Range)
	case t.Kind == task.Pair && !s.metric.SumsRanks():
		result.Best, err = s.sweepPlainly(t)
	case t.Kind == task.Fit:
		result.Block, err = s.storeMargins(*t.Ask, t.Side, t.Range)
	case t.Kind == task.Pair:
		result.Best, err = s.sweepCells(t)
	case t.Kind == task.Finish:
		result.Output, err = s.finish(spec.Runs[t.Run], *t.Outcome)
	default:
		err = fmt.Errorf("unknown kind of task %q", t.Kind)
	}
	result.Counts = s.counts
	return result, err
}
