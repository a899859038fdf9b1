package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tandem-fs/tandem/internal/job/result"
)

// amount shows a cost as the plan would write it.
func amount(cost *float64) cell {
	if cost == nil {
		return cell{}
	}
	c := score(*cost)
	c.text = result.FormatCost(*cost)
	return c
}

// markOverBudget follows a cost that is more than the plan allows.
const markOverBudget = "†"

// againstBudget is amount for a model that need not keep to the budget.
func (jr *jobReport) againstBudget(cost *float64) cell {
	c := amount(cost)
	if jr.Result.OverBudget(cost) {
		c.mark = markOverBudget
	}
	return c
}

// explainingBudget adds to a table's note what markOverBudget means, if a cell has it.
func (jr *jobReport) explainingBudget(t tabular) tabular {
	if slices.ContainsFunc(slices.Concat(t.rows...), func(c cell) bool { return c.mark == markOverBudget }) {
		meaning := fmt.Sprintf(" %s is over the budget of %s.", markOverBudget, result.FormatCost(jr.Result.MaxCost))
		t.note = strings.TrimSpace(t.note + meaning)
	}
	return t
}

// costCharts plots the scores of a run's steps and sizes against what they cost, if the plan gives costs.
func (jr *jobReport) costCharts(r *runReport) []chart {
	if !r.finished() {
		return nil
	}
	steps := line{Class: "validation", Label: "validation"}
	for _, step := range r.Steps {
		if step.Cost != nil {
			steps.extend(*step.Cost, step.Score)
		}
	}
	sizes := line{Class: "each-size", Label: "best of each size", unjoined: true}
	for _, best := range r.Sizes {
		if best.Cost != nil {
			sizes.extend(*best.Cost, best.Score)
		}
	}
	if steps.xs == nil && sizes.xs == nil {
		return nil
	}
	c := chart{Title: capital(jr.metric) + " against cost", XTitle: "cost of the selected groups"}
	c.Note = "The line joins the selections after each step."
	if sizes.xs != nil {
		c.Note += " The dots off it are the best selections of each size, on validation rows too."
	}
	span := slices.Concat([]float64{0}, steps.xs, sizes.xs)
	if budget := jr.Details.Plan.Search.MaxCost; budget > 0 {
		c.chosen = &budget
		c.Note += fmt.Sprintf(" The upright line is the budget of %s.", result.FormatCost(budget))
		span = append(span, budget)
	}
	c.x = fit(span, 5)
	c.add(steps)
	c.add(sizes)
	if len(r.details.TestBySteps) == len(steps.xs) && !r.choseSize() { // which would invite choosing it by the test rows
		c.add(line{Class: "test", Label: "test", xs: steps.xs, ys: r.details.TestBySteps})
		c.Note += r.pooling()
	}
	return []chart{c}
}
