package plan

import (
	"maps"
	"slices"

	"github.com/tandem-fs/tandem/internal/job/search"
)

// maxCost keeps any sum of costs finite.
const maxCost = 1e15

func heedsBudget(s search.Strategy) bool { return s.Budgets }

func (l *loader) checkCosts() {
	for _, pattern := range slices.Sorted(maps.Keys(l.Costs)) {
		if cost := l.Costs[pattern]; !(cost >= 0 && cost <= maxCost) {
			l.fail(child("costs", pattern), "the cost of %.60q must be from 0 to %g", pattern, maxCost)
		}
	}
	const key = "search.max_cost"
	if !l.Has(key) {
		return
	}
	if budget := l.Search.MaxCost; !(budget > 0 && budget <= maxCost) {
		l.fail(key, "%s must be above 0 and at most %g: leave it out for no limit", key, maxCost)
	} else if len(l.Costs) == 0 && !l.broken["costs"] {
		l.fail(key, `%s needs to know what the groups cost: add costs, as in costs: {"lab.*": 20, mri: 400}`, key)
	}
	for i, name := range l.Strategies {
		if s, _ := search.StrategyNamed(name); s.Selects && !heedsBudget(s) {
			l.fail(item("strategies", i), "%s cannot keep to %s: use %s, or remove the key",
				name, key, strategiesThat(heedsBudget))
		}
	}
}
