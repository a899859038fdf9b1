package plan

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/dustin/go-humanize/english"

	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/numeric/metric"
)

// What a strategy may do, and so which of a plan's keys it heeds.
func goesBackward(s search.Strategy) bool  { return s.Backward }
func hasExperts(s search.Strategy) bool    { return s.Experts }
func scoresSubsets(s search.Strategy) bool { return !s.Selects }

// strategiesThat names the strategies for which a condition holds, as alternatives.
func strategiesThat(holds func(search.Strategy) bool) string {
	return english.WordSeries(search.StrategyNames(holds), "or")
}

func (l *loader) checkStrategies() {
	byDefault := func(s search.Strategy) bool { return s.Default && s.Takes(len(l.Views)) }
	if !l.Has("strategies") {
		l.Strategies = search.StrategyNames(byDefault)
	}
	if len(l.Strategies) == 0 {
		l.fail("strategies", "strategies is empty: leave it out, or %s", Suggest("", choices["strategy"]))
	}
	names := map[string]string{}
	for i, name := range l.Strategies {
		key := item("strategies", i)
		if _, taken := l.claim(names, name, key); taken {
			l.fail(key, "the strategy %q is listed twice: remove one", name)
			continue
		}
		strategy, _ := search.StrategyNamed(name) // decoding has complained of an unknown one
		if strategy.Experts && l.Data.Category == "" {
			l.fail(key, "%s trains an expert per category: name their column in data.category", name)
		}
		if !strategy.Takes(len(l.Views)) && !l.broken["views"] {
			l.fail(key, "%s needs %s views and the plan has %d: list that many under views, or use %s",
				name, viewCount(strategy.Views), len(l.Views), strategiesThat(byDefault))
		}
	}
	if len(l.Subsets) > 0 && !search.AnyStrategy(l.Strategies, scoresSubsets) && !l.broken["strategies"] {
		var quoted []string
		for _, name := range search.StrategyNames(scoresSubsets) {
			quoted = append(quoted, strconv.Quote(name))
		}
		l.fail("subsets", "only the strategy %s uses subsets: add it to strategies, or remove them",
			english.WordSeries(quoted, "or"))
	}
}

// viewCount words how many views a strategy takes.
func viewCount(views search.Views) string {
	switch {
	case views.Min != views.Max:
		return fmt.Sprintf("%d to %d", views.Min, views.Max)
	case views.Min == 2:
		return "exactly two"
	}
	return fmt.Sprintf("exactly %d", views.Min)
}

func (l *loader) checkViewLearners() {
	votes := search.AnyStrategy(l.Strategies, search.Strategy.Votes)
	for i := range l.Views {
		key := child(item("views", i), "learner")
		if !l.Has(key) {
			continue
		}
		if sound := l.checkLearner(key, &l.Views[i].Learner); sound && !votes {
			l.fail(key, "only %s trains a view by its own learner: add that strategy, or move the learner to learners",
				strategiesThat(search.Strategy.Votes))
		}
	}
}

// checkMetric holds the metric against what is predicted.
func (l *loader) checkMetric() {
	kind, key := metric.Classes, "data.label"
	other := "name the column in data.target if it is a number to predict"
	if l.Data.Regression() {
		kind, key = metric.Numbers, "data.target"
		other = "name the column in data.label if it holds classes"
	}
	l.Metric = cmp.Or(l.Metric, l.defaultMetric())
	if !metric.Exists(l.Metric) || metric.Named(l.Metric).Target == kind || l.Data.Outcome() == "" {
		return // decoding has complained of an unknown one
	}
	var fitting []string
	for _, m := range metric.For(kind) {
		fitting = append(fitting, m.Name)
	}
	l.fail("metric", "%s scores %s, and %s holds %s: use %s, or %s",
		l.Metric, metric.Named(l.Metric).Target, key, kind, english.WordSeries(fitting, "or"), other)
}

func (l *loader) checkSearch() {
	limit := func(key string, value int) {
		if l.Has(key) && value < 1 {
			l.fail(key, "%s must be at least 1: leave it out for no limit", key)
		}
	}
	limit("search.max_steps", l.Search.MaxSteps)
	limit("search.max_groups", l.Search.MaxGroups)
	limit("search.min_groups", l.Search.MinGroups)
	switch s := l.Search; {
	case s.MinGroups > 0 && !search.AnyStrategy(l.Strategies, goesBackward):
		l.fail("search.min_groups", "search.min_groups stops %s alone: add that strategy, or remove the key",
			strategiesThat(goesBackward))
	case s.MaxGroups > 0 && s.MinGroups > s.MaxGroups:
		l.fail("search.min_groups", "search.min_groups is above search.max_groups: lower it")
	}
	switch gain := l.Search.MinGain; {
	case metric.Exists(l.Metric) && metric.Named(l.Metric).InTargetUnits:
		if gain < 0 {
			l.fail("search.min_gain", "search.min_gain must be at least 0: it is an amount of the target")
		}
	case gain < 0 || gain >= 1:
		l.fail("search.min_gain", "search.min_gain must be at least 0 and below 1: "+
			"it is an amount of the metric, such as 0.002")
	}
}

// checkSize holds the keys of a nested search against each other.
func (l *loader) checkSize() {
	const key = "search.size"
	s := l.Search
	if s.Size != HeldOutSize {
		for _, own := range []string{"search.learners", "search.pool"} {
			if l.Has(own) && l.Decoded(key) {
				l.fail(own, "%s needs rows that the search did not see: add size: %s to search, or remove it", own, HeldOutSize)
			}
		}
		return
	}
	if s.Floating == "figueroa" {
		l.fail(key, "size: %s compares the best selection of each size, and floating: figueroa keeps only one: "+
			"remove either", HeldOutSize)
	}
	if search.AnyStrategy(l.Strategies, hasExperts) {
		l.fail(key, "the experts of %s go by their own scores: remove %s, or run them in a plan of their own",
			strategiesThat(hasExperts), key)
	}
	if s.Pool != nil && *s.Pool < 0 {
		l.fail("search.pool", "search.pool must be a number of groups, or 0 for all of them")
	}
}
