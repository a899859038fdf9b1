package finish

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/tandem-fs/tandem/internal/eval/rank"
	"github.com/tandem-fs/tandem/internal/job/result"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/numeric/metric"
)

const (
	// mostWeighed is the largest selection whose groups are weighed. Each costs a fit of the others in every fold.
	mostWeighed = 100
	// A group's substitutes are sought among the mostTried that are most like it, from a correlation of leastLikeness.
	mostTried, leastLikeness = 3, 0.3
	// leastRegained is the share of the loss that a substitute wins back.
	leastRegained = 0.5
	// leastLoss is the share of the run's gain over the baseline below which a loss is too small to win back.
	leastLoss = 0.01
)

// worth weighs each selected group on the validation rows, and lists the greatest loss first.
func (c contest) worth(ctx context.Context, baseline *metric.Predictions) (all []result.Worth, err error) {
	t := c.last()
	if !t.run.Method().Selects || t.run.Method().Experts || t.size() > mostWeighed {
		return nil, nil
	}
	scoring := c.Spec.Scoring()
	gain := math.Abs(scoring.Of(pool(c.Data, t.validation)) - scoring.Of(baseline))
	for side := range t.run.Views {
		own, err := c.worthInView(ctx, side, leastLoss*gain)
		if err != nil {
			return nil, unlessOfTheModel(ctx, err)
		}
		all = append(all, own...)
	}
	slices.SortStableFunc(all, func(a, b result.Worth) int { return cmp.Compare(b.Loss, a.Loss) })
	return all, nil
}

// worthInView seeks substitutes for the groups whose loss is more than negligible.
func (c contest) worthInView(ctx context.Context, side int, negligible float64) (all []result.Worth, err error) {
	t := c.last()
	view, selected := t.run.Views[side], t.found.Selected[side]
	alike, err := c.alike(ctx, side)
	if err != nil {
		return nil, err
	}
	for i, group := range selected {
		w := result.Worth{Group: c.Spec.Groups[group].Name, View: view.Name, Chosen: c.shareChosen(side, group)}
		others := slices.Concat(selected[:i], selected[i+1:])
		w.Loss, err = c.lossWith(ctx, side, others)
		if err != nil {
			return nil, err
		}
		if w.Loss > negligible {
			w.Substitutes, err = c.substitutes(ctx, side, others, alike[group], w.Loss)
		}
		if err != nil {
			return nil, err
		}
		all = append(all, w)
	}
	return all, nil
}

// lossWith returns how much worse the validation score is if one view has other groups.
func (c contest) lossWith(ctx context.Context, side int, groups []int) (float64, error) {
	t := c.last()
	split := c.Spec.Validation(t.trial)
	probabilities, err := c.Predict(ctx, split, t.run.LearnerOn(split, side, t.found), groups)
	if err != nil {
		return 0, err
	}
	changed := t.validation
	changed.views = slices.Clone(changed.views)
	changed.views[side] = metric.NewPosterior(probabilities, changed.truth.Labels, c.Classes())
	scoring := c.Spec.Scoring()
	before, after := scoring.Of(pool(c.Data, t.validation)), scoring.Of(pool(c.Data, changed))
	if scoring.Better(1, 0) {
		return before - after, nil
	}
	return after - before, nil
}

// substitutes tries some candidates beside the other groups of a view, which alone have a loss.
func (c contest) substitutes(
	ctx context.Context, side int, others, candidates []int, loss float64,
) (found []result.Substitute, err error) {
	for _, candidate := range candidates {
		left, err := c.lossWith(ctx, side, append(slices.Clone(others), candidate))
		if err != nil {
			return nil, err
		}
		if regains := 1 - left/loss; regains >= leastRegained {
			found = append(found, result.Substitute{Group: c.Spec.Groups[candidate].Name, Regains: regains})
		}
	}
	slices.SortStableFunc(found, func(a, b result.Substitute) int { return cmp.Compare(b.Regains, a.Regains) })
	return found, nil
}

// alike returns, for each group that a view has selected, the few others that correlate with it most,
// of those that the budget allows in its place.
func (c contest) alike(ctx context.Context, side int) (map[int][]int, error) {
	groups, selected := c.last().run.Views[side].Groups, c.last().found.Selected[side]
	if c.values > mostValues || len(selected) == 0 {
		return nil, nil
	}
	table, err := c.RankTable(ctx, c.Spec.TestFrame(c.last().trial), c.linearSettings()[0], groups, false)
	if err != nil {
		return nil, err
	}
	alike := map[int][]int{}
	for place, group := range groups {
		if !slices.Contains(selected, group) {
			continue
		}
		likeness := table.Likeness(place)
		for _, other := range rank.Descending(likeness) {
			if len(alike[group]) == mostTried || likeness[other] < leastLikeness {
				break
			}
			if !slices.Contains(selected, groups[other]) && c.affordsSwap(group, groups[other]) {
				alike[group] = append(alike[group], groups[other])
			}
		}
	}
	return alike, nil
}

// affordsSwap reports whether the selection keeps to the budget with another group in the place of one of its own.
func (c contest) affordsSwap(own, other int) bool {
	if c.Spec.MaxCost == 0 {
		return true
	}
	groups := c.last().groups()
	groups[slices.Index(groups, own)] = other
	return search.Affords(c.Spec.MaxCost, c.Spec.Prices.Cost(groups))
}

// shareChosen goes by the other trials or, without those, by the searches that withheld a validation fold.
func (c contest) shareChosen(side, group int) *float64 {
	var searches []search.Outcome
	for _, t := range c.trials[:len(c.trials)-1] {
		searches = append(searches, t.found)
	}
	if len(searches) == 0 {
		searches = c.last().found.Inner
	}
	if len(searches) == 0 {
		return nil
	}
	chosen := 0
	for _, found := range searches {
		if slices.Contains(found.Selected[side], group) {
			chosen++
		}
	}
	return new(float64(chosen) / float64(len(searches)))
}
