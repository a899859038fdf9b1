package main

import (
	"fmt"

	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/result"
)

// groupCosts sum up what a plan's groups cost to measure.
type groupCosts struct {
	MaxCost    float64 `json:"max_cost,omitempty"`
	AllGroups  float64 `json:"all_groups"`
	FreeGroups int     `json:"free_groups"`
}

// newGroupCosts returns nil if the plan gives no costs.
func newGroupCosts(spec *job.Spec) *groupCosts {
	if spec.Prices == nil {
		return nil
	}
	c := &groupCosts{MaxCost: spec.MaxCost}
	var all []int
	for group := range spec.Prices {
		all = append(all, group)
		if spec.Prices.Cost([]int{group}) == 0 {
			c.FreeGroups++
		}
	}
	c.AllGroups = spec.Prices.Cost(all)
	return c
}

func (c groupCosts) text() string {
	budget := "no budget"
	if c.MaxCost > 0 {
		budget = "a budget of " + result.FormatCost(c.MaxCost)
	}
	free := commas(c.FreeGroups) + " are"
	switch c.FreeGroups {
	case 0:
		free = "none is"
	case 1:
		free = "1 is"
	}
	return fmt.Sprintf("%s; all groups together cost %s, and %s free", budget, result.FormatCost(c.AllGroups), free)
}
