package live

import (
	"context"
	"fmt"

	"golang.org/x/sync/semaphore"

	"github.com/tandem-fs/tandem/internal/data/blob"
	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/result"
	"github.com/tandem-fs/tandem/internal/rpc/api"
	"github.com/tandem-fs/tandem/internal/sys/cache"
	"github.com/tandem-fs/tandem/internal/sys/versioned"
)

// A Judge makes overviews. A finished run's score is not its search's: experts and withheld rows have a part in it.
// So the Judge reads what the run has stored, as the result does, and remembers the few numbers that it shows.
type Judge struct {
	// mostBytes bounds an object that it reads, and reading has it read one at a time.
	mostBytes int64
	reading   *semaphore.Weighted
	findings  *cache.Cache
}

// NewJudge returns one that reads objects of any size.
func NewJudge() *Judge { return newJudge(api.MaxObjectBytes) }

func newJudge(mostBytes int64) *Judge {
	return &Judge{mostBytes, semaphore.NewWeighted(1), cache.New(2 * job.MaxRuns)}
}

// readFindings has an entry for each run, which is nil unless it has finished.
func (j *Judge) readFindings(ctx context.Context, spec *job.Spec, status job.Status, blobs blob.Getter) (
	[]*result.Findings, error,
) {
	all := make([]*result.Findings, len(status.Runs))
	for i, run := range status.Runs {
		if run.Output == nil || spec.Scorer != nil { // a scorer's run stores no figures
			continue
		}
		var err error
		all[i], err = cache.Get(j.findings, run.Output.Figures, func() (*result.Findings, int64, error) {
			if status.Wait.For == job.NeedsStore { // asking would only keep the caller from saying so
				return nil, 0, blob.ErrUnavailable
			}
			findings, err := j.download(ctx, blobs, run.Output.Figures)
			return findings, 1, err
		})
		if err != nil {
			return all, fmt.Errorf("the figures of %s cannot be read: %w", spec.Runs[i].Name, err)
		}
	}
	return all, nil
}

func (j *Judge) download(ctx context.Context, blobs blob.Getter, ref blob.Ref) (*result.Findings, error) {
	if ref.Size > j.mostBytes {
		return nil, errTooLarge
	}
	if err := j.reading.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer j.reading.Release(1)
	text, err := blobs.Get(ctx, ref)
	if err != nil {
		return nil, err
	}
	stored, err := versioned.Decode[result.Stored](text, result.Format)
	if err != nil {
		return nil, err
	}
	brief := stored.Findings.ForRanking()
	brief.Test = stored.Findings.Test
	brief.Copies = stored.Findings.Copies
	return brief, nil
}

// rank orders the runs that have findings as the job's result will.
func rank(spec *job.Spec, findings []*result.Findings) []int {
	r := result.Result{Metric: spec.Metric, MaxCost: spec.MaxCost}
	for _, own := range findings {
		r.Runs = append(r.Runs, result.Run{Findings: own})
	}
	return r.Ranking()
}
