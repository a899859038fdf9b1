package finish

import (
	"context"
	"iter"
	"math"
	"slices"

	"github.com/tandem-fs/tandem/internal/eval/fit"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/numeric/metric"
	"github.com/tandem-fs/tandem/internal/numeric/vote"
)

// A replay has the selections that a search passed through vote on one split, step after step.
type replay struct {
	ensemble
	split      search.Split
	selections [][][]int
	// final are the votes after the last step, and current those of the latest call.
	final, current votes
}

func newReplay(e ensemble, split search.Split, final votes) *replay {
	r := &replay{ensemble: e, split: split, selections: e.found.Selections(), final: final, current: final}
	r.current.views = slices.Clone(final.views)
	return r
}

// after returns the votes after a step, good until the next call. It fits only the views that the step has
// changed, so the steps must come in order. Beyond the search's last step it returns the final votes.
func (r *replay) after(ctx context.Context, f *fit.Fitter, step int) (votes, error) {
	last := len(r.selections) - 1
	if step >= last {
		return r.final, nil
	}
	for side, groups := range r.selections[step] {
		if step > 0 && slices.Equal(groups, r.selections[step-1][side]) {
			continue
		}
		if slices.Equal(groups, r.selections[last][side]) {
			r.current.views[side] = r.final.views[side]
			continue
		}
		probabilities, err := f.Predict(ctx, r.split, r.run.LearnerOn(r.split, side, r.found), groups)
		if err != nil {
			return votes{}, err
		}
		r.current.views[side] = metric.NewPosterior(probabilities, r.current.truth.Labels, f.Classes())
	}
	r.current.alpha = r.found.Steps[step].Alpha
	r.current.vote = r.found.Steps[step].Vote
	return r.current, nil
}

// testBySteps scores the pooled test rows after each step of the last search. At its last step every trial
// counts with its final selection, however long its own search was, so that the curve ends at the test figure.
func testBySteps(ctx context.Context, f *fit.Fitter, e evaluation, steps int) ([]float64, error) {
	var replays []*replay
	for _, t := range e.trials {
		replays = append(replays, newReplay(t.ensemble, f.Spec.Test(t.trial), t.test))
	}
	scores := make([]float64, steps)
	pooled := pool(f.Data)
	for step := range scores {
		at := step
		if step == steps-1 {
			at = math.MaxInt
		}
		pooled.Reset()
		for _, r := range replays {
			v, err := r.after(ctx, f, at)
			if err != nil {
				return nil, unlessOfTheModel(ctx, err)
			}
			v.addTo(pooled)
		}
		scores[step] = f.Spec.Scoring().Of(pooled)
	}
	return scores, nil
}

// hasAlpha reports whether so many views are weighed by one α.
func hasAlpha(views int) bool { return views == 2 }

// pointsByAlpha returns the points of some votes of two views, pooled, at every α.
func pointsByAlpha(data *fit.Data, all ...votes) (points [vote.Steps + 1]int64) {
	scoring := data.Spec.Scoring()
	if scoring.SumsRanks() && !all[0].tiesByName { // the sweep counts ties against the model
		byRank := scoring.RankPoints(data.Classes())
		for _, v := range all {
			for alpha, own := range byRank.Curve(v.views[0].Voter(), v.views[1].Voter()) {
				points[alpha] += own
			}
		}
		return points
	}
	for alpha, pooled := range pooledByAlpha(data, all) {
		points[alpha] = scoring.Points(pooled)
	}
	return points
}

// scoresByAlpha is pointsByAlpha as people read it.
func scoresByAlpha(data *fit.Data, all ...votes) (scores []float64) {
	scoring := data.Spec.Scoring()
	if scoring.SumsRanks() {
		rows := len(rowsOf(all))
		for _, points := range pointsByAlpha(data, all...) {
			scores = append(scores, scoring.Value(points, rows))
		}
		return scores
	}
	for _, pooled := range pooledByAlpha(data, all) { // points would cut off a large error
		scores = append(scores, scoring.Of(pooled))
	}
	return scores
}

// pooledByAlpha yields the predictions of some votes at each α. They are good until the next.
func pooledByAlpha(data *fit.Data, all []votes) iter.Seq2[int, *metric.Predictions] {
	return func(yield func(int, *metric.Predictions) bool) {
		pooled := pool(data)
		for alpha := range vote.Steps + 1 {
			pooled.Reset()
			for _, v := range all {
				v.alpha = alpha
				v.addTo(pooled)
			}
			if !yield(alpha, pooled) {
				return
			}
		}
	}
}
