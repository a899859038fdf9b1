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

// overBudget reports whether a finished run costs more than the plan allows, as one that selects nothing may.
func (r Run) overBudget(spec *job.Spec) bool {
	return r.Cost != nil && !search.Affords(spec.MaxCost, *r.Cost)
}

// FormatCost words a cost with no more digits than it has.
func FormatCost(cost float64) string { return strconv.FormatFloat(cost, 'f', -1, 64) }
