package ridge

import "github.com/tandem-fs/tandem/learner"

// InverseTemperature returns the factor with which a softmax of least-squares predictions best fits a problem's
// labels. The predictions lie in planes, class after class, and come from models that did not see their rows.
func InverseTemperature(p learner.Problem, planes []float64) float64 {
	const guess = 4
	var c calibrator
	c.setRows(p.Labels, p.Weights, p.ClassCounts())
	return c.inverseTemperature(planes, guess)
}
