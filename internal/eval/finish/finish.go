// Package finish turns the outcome of a run's searches into its saved model and its figures.
// Nothing else scores test rows.
//
// It first evaluates every trial's selection. The findings, the comparisons and the details are
// then each made from that evaluation.
package finish

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/tandem-fs/tandem/internal/data/blob"
	"github.com/tandem-fs/tandem/internal/eval/fit"
	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/result"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/learn/model"
)

// Run stores a run's figures and its saved model.
func Run(ctx context.Context, f *fit.Fitter, run job.Run, outcome search.Outcome) (*job.Output, error) {
	e, err := evaluate(ctx, f, run, outcome)
	if err != nil {
		return nil, err
	}
	// The job waits for this task alone, so the wait for the store overlaps the figures.
	var output job.Output
	var storing errgroup.Group
	storing.Go(func() (err error) {
		output.Model, err = putJSON(ctx, f.Blobs, e.saved)
		return err
	})
	stored, err := figures(ctx, f, e)
	if err == nil && f.Spec.Rivals {
		output.Sizes, err = saveSizes(ctx, f, e, stored.Findings.Sizes)
	}
	if err == nil {
		output.Figures, err = putJSON(ctx, f.Blobs, stored)
	}
	return &output, cmp.Or(err, storing.Wait())
}

// An evaluation is how the ensembles of a run's trials classify their rows.
type evaluation struct {
	trials []trial
	// saved is the last trial's ensemble, trained.
	saved *model.Saved
	// unconverged says that one of those fits ran out of passes.
	unconverged bool
}

// A trial is one partition's ensemble, and its votes on that partition's rows.
type trial struct {
	ensemble
	validation, test votes
}

// last returns the trial that yields the run's selection. The others exist for their test rows.
func (e evaluation) last() trial { return e.trials[len(e.trials)-1] }

// tests returns the votes on every trial's test rows.
func (e evaluation) tests() (tests []votes) {
	for _, t := range e.trials {
		tests = append(tests, t.test)
	}
	return tests
}

// predictionBytes is about what one model's result.Predictions take.
func (e evaluation) predictionBytes(classes int) int64 {
	const rowBytes = 20
	return int64((len(e.last().validation.rows) + len(rowsOf(e.tests()))) * (rowBytes + 8*classes))
}

func evaluate(ctx context.Context, f *fit.Fitter, run job.Run, outcome search.Outcome) (e evaluation, err error) {
	for i, found := range slices.Concat(outcome.Trials, []search.Outcome{outcome}) {
		if outcome.Uneven && i < len(outcome.Trials) {
			continue
		}
		t := trial{ensemble: ensemble{run: run, trial: i, found: found}}
		if i < len(outcome.Trials) {
			t.test, err = t.vote(ctx, f.Data, f.Spec.Test(i), f.Predict)
		} else {
			e.saved, t.test, err = t.save(ctx, f)
		}
		if err != nil {
			return evaluation{}, err
		}
		t.validation, err = t.vote(ctx, f.Data, f.Spec.Validation(i), f.Predict)
		if err != nil {
			return evaluation{}, err
		}
		e.trials = append(e.trials, t)
	}
	e.unconverged = f.Unconverged
	return e, nil
}

func figures(ctx context.Context, f *fit.Fitter, e evaluation) (*result.Stored, error) {
	findings, err := describe(ctx, f, e)
	if err != nil {
		return nil, err
	}
	own := result.Predictions{Validation: pool(f.Data, e.last().validation), Test: pool(f.Data, e.tests()...)}
	evidence := result.Evidence{
		Run: own, Baseline: baseline(f.Data, e), Units: unitsOf(f.Data, e.tests()), Unseen: unseen(f.Data, e),
	}
	evidence.AllGroups, err = allGroups(ctx, f, e)
	if err != nil {
		return nil, err
	}
	if f.Spec.Rivals {
		if err := addRivalsAndWorth(ctx, f, e, &findings, &evidence); err != nil {
			return nil, err
		}
	}
	stored := result.NewStored(f.Spec, findings, evidence)
	stored.Data = describeData(f.Data)
	stored.Details, err = details(ctx, f, e, own)
	return &stored, err
}

// unlessOfTheModel passes over the failure of a model that a run can do without. A failure of the store is none
// of the model's: the result would then depend on what was lost.
func unlessOfTheModel(ctx context.Context, err error) error {
	if errors.Is(err, blob.ErrUnavailable) || errors.Is(err, blob.ErrLost) || errors.Is(err, context.Canceled) {
		return err
	}
	return ctx.Err()
}

func putJSON(ctx context.Context, blobs blob.Store, value any) (blob.Ref, error) {
	text, err := json.Marshal(value)
	if err != nil {
		return blob.Ref{}, err
	}
	return blobs.Put(ctx, blob.Outputs, text)
}
