package result

import (
	"strconv"

	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/search"
)

// Cost returns what some groups cost to measure, or nil if the plan gives no costs.
func Cost(spec *job.Spec, groups []int) *float64 {
	if spec.Prices == nil {
		return nil
	}
	return new(spec.Prices.Cost(groups))
}

// FormatCost words a cost with no more digits than it has.
func FormatCost(cost float64) string { return strconv.FormatFloat(cost, 'f', -1, 64) }

// OverBudget reports whether a cost is more than the plan allows, as that of a rival or a run that selects nothing may be.
func (r *Result) OverBudget(cost *float64) bool {
	return cost != nil && !search.Affords(r.MaxCost, *cost)
}

// CostInWords sets a cost against the budget, as in "cost 46 of 62". It is empty if the plan gives no costs.
func (r *Result) CostInWords(cost *float64) string {
	switch {
	case cost == nil:
		return ""
	case r.MaxCost == 0:
		return "cost " + FormatCost(*cost)
	case r.OverBudget(cost):
		return "cost " + FormatCost(*cost) + ", over the budget of " + FormatCost(r.MaxCost)
	}
	return "cost " + FormatCost(*cost) + " of " + FormatCost(r.MaxCost)
}

// NotingBudget adds to the name of a model that it is over the budget, if its cost is.
func (r *Result) NotingBudget(name string, cost *float64) string {
	if r.OverBudget(cost) {
		return name + " (over the budget)"
	}
	return name
}
