package rank

import (
	"context"
	"math"
	"slices"
)

const (
	// Each step of the path multiplies the penalty by penaltyStep, until it is lastPenalty times the first.
	penaltyStep, lastPenalty = 0.85, 1e-4
	// mostHalvings is how often a step is shortened to find out which of several groups comes first.
	mostHalvings = 4
)

// LassoOrder returns the first groups to get a weight as the lasso's penalty falls, in that order. A target has
// squared errors, and classes have the log loss of each against the rest. If the path ends with too few groups,
// those follow that were nearest to a weight. A longer order begins with any shorter one.
func (t *Table) LassoOrder(ctx context.Context, length int) ([]int, error) {
	path := t.newPath()
	length = min(length, len(t.groups))
	penalty := slices.Max(append(path.slopes(), 0))
	for last := penalty * lastPenalty; len(path.order) < length && penalty > last; {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		next := penalty * penaltyStep
		entering := path.solve(next)
		for halvings := 0; len(entering) > 1 && halvings < mostHalvings; halvings++ {
			next = math.Sqrt(next * penalty)
			entering = path.solve(next)
		}
		path.enter(entering)
		penalty = next
	}
	path.enter(Descending(path.slopes()))
	return path.order[:length], nil
}

// A path is the lassos of a table's outputs, which share a penalty, and the groups that have had a weight so far.
type path struct {
	table   *Table
	lassos  []*lasso
	order   []int
	entered []bool
}

func (t *Table) newPath() *path {
	p := &path{table: t, entered: make([]bool, len(t.groups))}
	if t.problem.Targets != nil {
		p.lassos = []*lasso{newLasso(t, t.standardTargets(), false)}
		return p
	}
	classes := t.presentClasses()
	if len(classes) <= 2 { // the first tells nothing more than the second
		classes = classes[min(1, len(classes)):]
	}
	for _, class := range classes {
		indicator := make([]float64, len(t.weights))
		for row, label := range t.problem.Labels {
			if label == class {
				indicator[row] = 1
			}
		}
		p.lassos = append(p.lassos, newLasso(t, indicator, true))
	}
	return p
}

// solve moves to a penalty, and returns the groups that have their first weight there, the largest first.
func (p *path) solve(penalty float64) (entering []int) {
	sizes := make([]float64, len(p.table.features))
	for _, l := range p.lassos {
		l.solve(penalty)
		for _, c := range l.active[1:] {
			sizes[c.index] = max(sizes[c.index], math.Abs(c.weight))
		}
	}
	var ownSizes []float64
	var groups []int
	for group, size := range p.table.byGroup(sizes) {
		if size > 0 && !p.entered[group] {
			groups = append(groups, group)
			ownSizes = append(ownSizes, size)
		}
	}
	for _, i := range Descending(ownSizes) {
		entering = append(entering, groups[i])
	}
	return entering
}

func (p *path) enter(groups []int) {
	for _, group := range groups {
		if !p.entered[group] {
			p.entered[group] = true
			p.order = append(p.order, group)
		}
	}
}

// slopes returns, for each group, the steepest slope of any output's loss along any of its features.
func (p *path) slopes() []float64 {
	slopes := make([]float64, len(p.table.features))
	for _, l := range p.lassos {
		for i := range slopes {
			slopes[i] = max(slopes[i], l.slope(i))
		}
	}
	return p.table.byGroup(slopes)
}
