package report

import (
	"fmt"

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

// costCharts plots a run's scores against what its selection cost after each step, if the plan gives costs.
func (jr *jobReport) costCharts(r *runReport) []chart {
	if !r.finished() || r.Cost == nil || len(r.Steps) == 0 {
		return nil
	}
	var costs, scores []float64
	for _, step := range r.Steps {
		if step.Cost == nil {
			return nil
		}
		costs = append(costs, *step.Cost)
		scores = append(scores, step.Score)
	}
	c := chart{Title: capital(jr.metric) + " against cost", XTitle: "cost of the selected groups"}
	c.Note = "Each point is the selection after a step."
	span := append([]float64{0}, costs...)
	if budget := jr.Details.Plan.Search.MaxCost; budget > 0 {
		c.chosen = &budget
		c.Note += fmt.Sprintf(" The upright line is the budget of %s.", result.FormatCost(budget))
		span = append(span, budget)
	}
	c.x = fit(span, 5)
	c.add(line{Class: "validation", Label: "validation", xs: costs, ys: scores})
	if len(r.details.TestBySteps) == len(costs) && !r.choseSize() { // which would invite choosing it by the test rows
		c.add(line{Class: "test", Label: "test", xs: costs, ys: r.details.TestBySteps})
		c.Note += r.pooling()
	}
	return []chart{c}
}
