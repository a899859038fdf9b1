package subset

import (
	"context"
	"errors"
	"math"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/tandem-fs/tandem/internal/data/blob"
	"github.com/tandem-fs/tandem/internal/eval/fit"
	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/job/task"
	"github.com/tandem-fs/tandem/internal/learn"
	"github.com/tandem-fs/tandem/internal/learn/fast"
)

// rate overwrites the ratings of some candidates with the rating learner's mean over the folds. A twin's rating
// is never below the scorer's score. Where it cannot promise that, or the learner fails, a rating stays as it is.
func (e Evaluator) rate(ctx context.Context, ratings []float64, ask search.Ask, span task.Range) error {
	built, err := learn.New(e.Data.Spec.Learners[job.RatingLearner])
	if err != nil {
		return err
	}
	ask.Sides = slices.Clone(ask.Sides)
	ask.Sides[0].Learner = job.RatingLearner
	_, ask.Sides[0].StandIn = built.(fast.Screened)

	threads := max(min(e.Threads, span.Len()), 1)
	group, ctx := errgroup.WithContext(ctx)
	for thread := range threads {
		from, to := span.Len()*thread/threads, span.Len()*(thread+1)/threads
		data := *e.Data // which serves one thread
		group.Go(func() error { return rateRange(ctx, ratings[from:to], &data, ask, span.From+from) })
	}
	return group.Wait()
}

func rateRange(ctx context.Context, ratings []float64, data *fit.Data, ask search.Ask, first int) error {
	side, folds := ask.Sides[0], newFolds(data, ask.Split)
	collinear, err := findCollinear(ctx, data, ask, first, len(ratings))
	if err != nil {
		return err
	}
	predictor, err := (&fit.Fitter{Data: data}).Side(ctx, ask, 0)
	if err != nil {
		return unlessOfTheModel(ctx, err)
	}
	predictions := make([]float64, predictor.ProbabilityCount())
	for i := range ratings {
		if collinear[i] {
			continue
		}
		if failure := predictor.Probabilities(ctx, predictions, side.Groups(first+i)); failure != nil {
			if err := unlessOfTheModel(ctx, failure); err != nil {
				return err
			}
			continue
		}
		if rating := folds.rate(predictions); !math.IsNaN(rating) {
			ratings[i] = rating
		}
	}
	return nil
}

// unlessOfTheModel passes over a failure of the rating learner, since the scorer has the last word.
func unlessOfTheModel(ctx context.Context, err error) error {
	if errors.Is(err, blob.ErrUnavailable) || errors.Is(err, blob.ErrLost) {
		return err
	}
	return ctx.Err()
}
