package report

import (
	"cmp"
	"fmt"
	"slices"
)

// regressionCharts shows how a run's predicted numbers miss, on the test rows or else on the validation rows.
func (jr *jobReport) regressionCharts(r *runReport) []chart {
	if !r.finished() {
		return nil
	}
	last := len(r.breakdowns()) - 1
	split, points := splitNames[last], r.breakdowns()[last].Points
	if len(points) == 0 {
		return nil
	}
	var observed, predicted, residuals []float64
	for _, point := range points {
		observed = append(observed, point[0])
		predicted = append(predicted, point[1])
		residuals = append(residuals, point[0]-point[1])
	}
	target := jr.Details.Data.Label
	shown := "Each dot is one " + split + " row."
	if rows := cmp.Or(r.Test, &r.Validation).Rows; rows > len(points) {
		shown = fmt.Sprintf("The dots are %d of the %s %s rows.", len(points), count(rows).text, split)
	}

	fitted := chart{Title: "Predicted against observed", XTitle: "observed " + visible(target), x: fit(observed, 4)}
	fitted.Note = shown + " A perfect prediction lies on the dashed line."
	fitted.add(line{Class: split, Label: split, xs: observed, ys: predicted, scattered: true})
	ends := []float64{slices.Min(observed), slices.Max(observed)}
	fitted.add(line{Class: "baseline", Label: "perfect", xs: ends, ys: ends})

	missed := chart{Title: "Residuals", XTitle: "predicted " + visible(target), x: fit(predicted, 4)}
	missed.Note = "A residual is the observed number less the predicted one. A curve or a funnel among them " +
		"is something that the model has missed."
	missed.add(line{Class: split, Label: split, xs: predicted, ys: residuals, scattered: true})
	missed.add(along("baseline", "no error", []float64{0, 0}, missed.x.low, missed.x.high-missed.x.low))
	return []chart{fitted, missed}
}

// predictedNumbers lists the points of those charts, for both splits.
func predictedNumbers(r *runReport) tabular {
	t := tabular{
		name: "predicted", title: "Predicted against observed",
		columns: append(texts("split"), numbers("observed", "predicted")...),
	}
	for split, parts := range r.breakdowns() {
		for _, point := range parts.Points {
			t.rows = append(t.rows, []cell{text(splitNames[split]), score(point[0]), score(point[1])})
		}
	}
	return t
}
