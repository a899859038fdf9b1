package report

import (
	"fmt"
	"slices"

	"github.com/tandem-fs/tandem/internal/job/result"
	"github.com/tandem-fs/tandem/internal/output/figure"
)

// charts returns those of a run's lines and points, as far as it has them.
func (jr *jobReport) charts(r *runReport) (charts []chart) {
	if r.finished() && len(r.Sizes) > 1 {
		charts = append(charts, jr.sizeChart(r))
	}
	if steps := r.steps(); len(steps) > 0 && !r.choseSize() {
		charts = append(charts, jr.stepChart(r, steps))
	}
	charts = slices.Concat(charts, jr.pooledCharts(r), jr.costCharts(r))
	if r.finished() && len(r.details.Validation.ByAlpha) > 0 && r.Alpha != nil && len(r.Views) > 0 {
		charts = append(charts, jr.alphaChart(r))
	}
	return append(charts, jr.regressionCharts(r)...)
}

// scoreChart starts a chart of the job's metric. Against completes its title.
func (jr *jobReport) scoreChart(name, against, xTitle string, x figure.Scale) chart {
	return chart{
		name:  name,
		Chart: figure.Chart{Title: capital(jr.metric) + " " + against, XTitle: xTitle, YTitle: jr.axisTitle(), X: x},
	}
}

func (jr *jobReport) sizeChart(r *runReport) chart {
	validation := figure.Line{Series: figure.Validation, Label: "validation"}
	heldOut := figure.Line{Series: figure.HeldOut, Label: "held out"}
	for _, best := range r.Sizes {
		validation.Extend(float64(len(best.Groups)), best.Score)
		if best.HeldOut != nil {
			heldOut.Extend(float64(len(best.Groups)), *best.HeldOut)
		}
	}
	own := float64(len(r.Selected))
	x := figure.Counting(int(max(slices.Max(validation.Xs), own)))
	x.Low = min(slices.Min(validation.Xs), own) - 0.5
	c := jr.scoreChart("sizes", "against size", jr.noun+"s kept", x)
	c.Upright = &own
	c.UprightLabel = "chosen size"
	c.Note = r.sizesNote()
	c.Add(heldOut)
	c.Add(validation)
	if len(heldOut.Xs) > 0 {
		c.Note += " Held-out scores are of rows that their search did not see, and they chose the size."
	}
	return c
}

// stepChart is of the search that made the selection.
func (jr *jobReport) stepChart(r *runReport, steps []result.Step) chart {
	c := jr.scoreChart("steps", "by step", "step of the search", figure.Counting(len(steps)))
	var scores []float64
	for _, step := range steps {
		scores = append(scores, step.Score)
	}
	c.Add(along(figure.Validation, "validation", scores, 1, 1))
	c.Note = r.stepsNote()
	if len(r.testBySteps()) == 0 {
		return c
	}
	c.Add(along(figure.Test, "test", r.testBySteps(), 1, 1))
	if r.AllGroups != nil && r.AllGroups.Test != nil {
		c.Add(level("all "+jr.noun+"s on test", jr.score(r.AllGroups.Test), c.X))
	}
	return c
}

// pooledCharts gives the test scores by step of test folds or repeats a chart of their own.
func (jr *jobReport) pooledCharts(r *runReport) []chart {
	if !r.finished() || len(r.Trials) == 0 || len(r.details.TestBySteps) == 0 {
		return nil
	}
	scores := r.details.TestBySteps
	c := jr.scoreChart("pooled-steps", "by step, pooled", "steps taken (at the last point, all)",
		figure.Counting(len(scores)))
	c.Note = "Each fold or repeat took steps of its own. The last point has each at its end, however many that took."
	c.Add(along(figure.Test, r.testLabel(), scores, 1, 1))
	if r.AllGroups != nil && r.AllGroups.Test != nil {
		c.Add(level("all "+jr.noun+"s", jr.score(r.AllGroups.Test), c.X))
	}
	return []chart{c}
}

// testLabel names a line of test scores, which may be of other searches than the validation line beside it.
func (r runReport) testLabel() string {
	if len(r.Trials) == 0 {
		return "test"
	}
	return fmt.Sprintf("test, pooled over %d other searches", len(r.Trials))
}

func (jr *jobReport) alphaChart(r *runReport) chart {
	c := jr.scoreChart("alpha", "against α", "α, the weight of "+visible(r.Views[0].Name),
		figure.Scale{High: 1, Step: 0.2})
	c.Upright = r.Alpha
	c.UprightLabel = fmt.Sprintf("chosen α, %.2f", *r.Alpha)
	c.Note = "The final selection at every weight. The validation rows chose among them."
	c.Add(along(figure.Validation, "validation", r.details.Validation.ByAlpha, 0, 0.01))
	if r.details.Test != nil {
		c.Add(along(figure.Test, r.testLabel(), r.details.Test.ByAlpha, 0, 0.01))
	}
	return c
}
