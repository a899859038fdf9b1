package prepare

import (
	"maps"
	"slices"

	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/plan"
)

// resolvePrices returns the price of each group of the selection's union, or nil if the plan gives no costs.
// Names are those of resolveGroups.
//
// A group's own cost is spread evenly over its columns. A group without one costs what its columns do.
func resolvePrices(p *plan.Plan, s selection, names scope, r *report) search.Prices {
	if len(p.Costs) == 0 {
		return nil
	}
	given := givenCosts(p, names, r)
	holders := map[int]int{}
	for _, g := range s.union {
		for _, column := range s.groups[g].Columns {
			holders[column]++
		}
	}
	prices := make(search.Prices, len(s.union))
	for i, g := range s.union {
		group := s.groups[g]
		whole, priced := given[group.Name]
		for _, column := range group.Columns {
			cost := given[s.columns[column]]
			if priced {
				cost = whole / float64(len(group.Columns))
			}
			switch {
			case holders[column] == 1:
				prices[i].Own += cost
			case cost > 0:
				prices[i].Shared = append(prices[i].Shared, search.ColumnPrice{Column: column, Cost: cost})
			}
		}
	}
	return prices
}

// givenCosts returns the cost of each name that a pattern matches. Of several patterns, the one that matches
// the fewest names counts, so that "*" can give a default.
func givenCosts(p *plan.Plan, names scope, r *report) map[string]float64 {
	names = names.unbarred()
	names.noun = "group or column"
	patterns, matches := slices.Sorted(maps.Keys(p.Costs)), map[string][]int{}
	for _, pattern := range patterns {
		matches[pattern] = names.pickOne("costs."+pattern, pattern, r)
	}
	slices.SortStableFunc(patterns, func(x, y string) int { return len(matches[x]) - len(matches[y]) })
	costs, by := map[string]float64{}, map[string]string{}
	for _, pattern := range patterns {
		for _, match := range matches[pattern] {
			name := names.names[match]
			other, taken := by[name]
			if !taken {
				costs[name] = p.Costs[pattern]
				by[name] = pattern
			} else if len(matches[other]) == len(matches[pattern]) && p.Costs[other] != p.Costs[pattern] {
				r.failAt("costs."+pattern, "%q and %q give %q different costs, and neither is the narrower: "+
					"give it a cost under its own name", other, pattern, name)
				break
			}
		}
	}
	return costs
}

// checkBudget refuses a budget within which a search could select nothing, or not what it must keep.
func checkBudget(budget float64, s selection, r *report) {
	if budget == 0 || s.prices == nil || r.failed() {
		return
	}
	if kept := s.prices.Cost(s.keep); !search.Affords(budget, kept) {
		r.failAt("search.keep", "the groups of search.keep cost %v and search.max_cost is %v: keep fewer, or allow more",
			kept, budget)
		return
	}
	var costs []float64
	for group := range s.prices {
		costs = append(costs, s.prices.Cost([]int{group}))
	}
	if cheapest := slices.Min(costs); !search.Affords(budget, cheapest) {
		r.failAt("search.max_cost", "search.max_cost is %v and the cheapest group costs %v: allow more", budget, cheapest)
	}
}
