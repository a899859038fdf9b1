package finish

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/tandem-fs/tandem/internal/data/blob"
	"github.com/tandem-fs/tandem/internal/eval/fit"
	"github.com/tandem-fs/tandem/internal/eval/rank"
	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/result"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/learn/model"
)

// A run saves models of at most mostSizes other sizes, and stops once they have mostSizeBytes before compression.
const mostSizes, mostSizeBytes = 64, 16 << 20

// From slowRows training rows on, the models of other sizes are the searcher's.
const slowRows = 1000

// sizesOf returns the best selection of each size. A search that did not visit every size has those of its steps.
func sizesOf(spec *job.Spec, t trial) []search.Record {
	if len(t.found.Sizes) > 0 || !spec.Rivals || t.run.Method().Experts {
		return t.found.Sizes
	}
	best := map[int]search.Record{}
	selections := t.found.Selections()
	for i, step := range t.found.Steps {
		size := len(slices.Concat(selections[i]...))
		if known, ok := best[size]; size > 0 && (!ok || step.Score > known.Score || i == len(selections)-1) {
			best[size] = search.Record{
				Size: size, Selected: selections[i], Score: step.Score, Alpha: step.Alpha, Vote: step.Vote,
			}
		}
	}
	return slices.SortedFunc(maps.Values(best), func(a, b search.Record) int { return cmp.Compare(a.Size, b.Size) })
}

// saveSizes stores a model of each size as one object, and notes that in the sizes, which are those of sizesOf.
// It begins with the nearest to the run's own, which has its model already.
func saveSizes(ctx context.Context, f *fit.Fitter, e evaluation, sizes []result.Size) (blob.Ref, error) {
	last := e.last()
	records := sizesOf(f.Spec, last)
	own := len(slices.Concat(last.found.Selected...))
	distances := make([]float64, len(sizes))
	for i, size := range sizes {
		distances[i] = -float64(max(len(size.Groups)-own, own-len(size.Groups)))
	}
	run := last.run
	learner := f.Spec.Learners[run.Views[0].Learner]
	if len(f.Frame(f.Spec.TestFrame(last.trial), learner).Problem.Labels) >= slowRows {
		run = searchedBy(f.Spec, last)
	}
	var archive model.Archive
	for _, i := range rank.Descending(distances) {
		if archive.Len() == mostSizes || archive.Size() >= mostSizeBytes {
			break
		}
		if size := len(sizes[i].Groups); size != own {
			other := ensemble{run: run, trial: last.trial, found: outcomeOf(records[i])}
			saved, _, err := other.save(ctx, f)
			if err == nil {
				err = archive.Add(size, saved)
			}
			if err != nil {
				if err := unlessOfTheModel(ctx, err); err != nil {
					return blob.Ref{}, err
				}
				break // a plugin that timed out would do so again
			}
		}
		sizes[i].Saved = true
	}
	if archive.Len() == 0 {
		return blob.Ref{}, nil
	}
	data, err := archive.Bytes()
	if err != nil {
		return blob.Ref{}, err
	}
	return f.Blobs.Put(ctx, blob.Outputs, data)
}

// searchedBy returns a trial's run with the learners whose scores the sizes have. Where one has searched in place of
// a slow learner, a model of that for every size of a long table would take a quarter of the job's time.
func searchedBy(spec *job.Spec, t trial) job.Run {
	run := t.run
	run.Views = slices.Clone(run.Views)
	for side := range run.Views {
		run.Views[side].Learner = t.run.LearnerOn(spec.Validation(t.trial), side, t.found)
	}
	return run
}

func outcomeOf(r search.Record) search.Outcome {
	return search.Outcome{Selected: r.Selected, Alpha: r.Alpha, Vote: r.Vote}
}
