package prepare

import (
	"fmt"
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
	patternOf := givenCosts(p, names, r)
	used := map[string]bool{}
	holders := map[int]int{}
	for _, g := range s.union {
		for _, column := range s.groups[g].Columns {
			holders[column]++
		}
	}
	prices := make(search.Prices, len(s.union))
	for i, g := range s.union {
		group := s.groups[g]
		whole, priced := patternOf[group.Name]
		for _, column := range group.Columns {
			var cost float64
			if priced {
				cost = p.Costs[whole] / float64(len(group.Columns))
				used[whole] = true
			} else if own, ok := patternOf[s.columns[column]]; ok {
				cost = p.Costs[own]
				used[own] = true
			}
			switch {
			case holders[column] == 1:
				prices[i].Own += cost
			case cost > 0:
				prices[i].Shared = append(prices[i].Shared, search.ColumnPrice{Column: column, Cost: cost})
			}
		}
	}
	if r.failed() { // a cost may be idle by that same mistake
		return prices
	}
	for _, pattern := range slices.Sorted(maps.Keys(p.Costs)) {
		if !used[pattern] {
			r.failAt("costs."+pattern, "the cost of %q has no effect, since %s", pattern, whyIdle(pattern, patternOf, s))
		}
	}
	return prices
}

// whyIdle says why no price depends on a pattern of the costs, and how to mend that.
func whyIdle(pattern string, patternOf map[string]string, s selection) string {
	for _, g := range s.union {
		group := s.groups[g]
		for _, column := range group.Columns {
			if name := s.columns[column]; patternOf[name] == pattern {
				return fmt.Sprintf("the column %q is in the group %q, which has a cost as a whole: "+
					"remove this one, or give costs to the group's columns and none to the group", name, group.Name)
			}
		}
	}
	if slices.Contains(slices.Collect(maps.Values(patternOf)), pattern) {
		return "no run uses what it names: remove it, or put that in a view or subset and do not exclude it"
	}
	return "other patterns give a cost to all that it matches: remove it"
}

// givenCosts returns the pattern that gives each name its cost. Of several patterns, the one that matches
// the fewest names counts, so that "*" can give a default.
func givenCosts(p *plan.Plan, names scope, r *report) map[string]string {
	names = names.unbarred()
	names.noun = "group or column"
	patterns, matches := slices.Sorted(maps.Keys(p.Costs)), map[string][]int{}
	for _, pattern := range patterns {
		matches[pattern] = names.pickOne("costs."+pattern, pattern, r)
	}
	slices.SortStableFunc(patterns, func(x, y string) int { return len(matches[x]) - len(matches[y]) })
	by := map[string]string{}
	for _, pattern := range patterns {
		for _, match := range matches[pattern] {
			name := names.names[match]
			other, taken := by[name]
			if !taken {
				by[name] = pattern
			} else if len(matches[other]) == len(matches[pattern]) && p.Costs[other] != p.Costs[pattern] {
				r.failAt("costs."+pattern, "%q and %q give %q different costs, and neither is the narrower: "+
					"give it a cost under its own name", other, pattern, name)
				break
			}
		}
	}
	return by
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
