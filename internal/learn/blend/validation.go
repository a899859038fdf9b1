package blend

import (
	"cmp"
	"slices"

	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/learner"
)

const (
	maxFolds = 5
	// sampleRows bounds the rows that are cross-validated, but for a few of each rare class.
	sampleRows = 8000
)

// A validation is a sample of a problem's rows, cut into folds. A problem of up to sampleRows is its own sample.
type validation struct {
	sample learner.Problem
	// rows gives the sample's places in the problem, ascending. others has the rest, in a random order.
	rows, others []int32
	// folds lists the sample's rows, ascending within each of two or more folds.
	folds [][]int32
}

// newValidation needs two rows.
func newValidation(p learner.Problem) *validation {
	random := numeric.NewStream(p.Seed, 0)
	v := new(validation)
	v.rows, v.others = drawSample(p, random)
	v.sample = p
	if len(v.others) > 0 {
		v.sample = p.Select(v.rows)
	}
	if v.sample.Units != nil && slices.Min(v.sample.Units) == slices.Max(v.sample.Units) {
		v.sample.Units = nil // one unit cannot fill two folds
	}
	v.folds = deal(v.sample, random)
	return v
}

// drawSample takes random rows, and beyond sampleRows only those of a class that has too few for the folds.
func drawSample(p learner.Problem, random numeric.Stream) (rows, others []int32) {
	const leastOfClass = 2 * maxFolds
	taken := make([]int, p.Classes)
	for _, row := range random.Permutation(len(p.Labels)) {
		if label := p.Labels[row]; len(rows) < sampleRows || taken[label] < leastOfClass {
			rows = append(rows, int32(row))
			taken[label]++
		} else {
			others = append(others, int32(row))
		}
	}
	slices.Sort(rows)
	return rows, others
}

// deal cuts rows into folds of about equal size. It keeps each unit whole, and spreads each class evenly.
func deal(p learner.Problem, random numeric.Stream) [][]int32 {
	units := listUnits(p.Units, random.Permutation(len(p.Labels)))
	slices.SortStableFunc(units, func(a, b []int32) int {
		return cmp.Or(cmp.Compare(len(b), len(a)), cmp.Compare(p.Labels[a[0]], p.Labels[b[0]]))
	})
	folds := make([][]int32, min(maxFolds, len(units)))
	for _, unit := range units {
		smallest := 0
		for i, fold := range folds {
			if len(fold) < len(folds[smallest]) {
				smallest = i
			}
		}
		folds[smallest] = append(folds[smallest], unit...)
	}
	for _, fold := range folds {
		slices.Sort(fold)
	}
	return folds
}

// listUnits gathers rows, taken in some order, by the units of learner.Problem.
func listUnits(unitOf []int32, order []int) (units [][]int32) {
	places := map[int32]int{}
	for _, row := range order {
		if unitOf == nil || unitOf[row] < 0 {
			units = append(units, []int32{int32(row)})
			continue
		}
		place, seen := places[unitOf[row]]
		if !seen {
			place = len(units)
			places[unitOf[row]] = place
			units = append(units, nil)
		}
		units[place] = append(units[place], int32(row))
	}
	return units
}

// wholeUnits returns the folds as rows of the whole problem, with every other row of their units.
func (v *validation) wholeUnits(p learner.Problem) [][]int32 {
	folds, foldOfUnit := make([][]int32, len(v.folds)), map[int32]int{}
	for fold, rows := range v.folds {
		for _, row := range rows {
			folds[fold] = append(folds[fold], v.rows[row])
			if v.sample.Units != nil && v.sample.Units[row] >= 0 {
				foldOfUnit[v.sample.Units[row]] = fold
			}
		}
	}
	if len(foldOfUnit) == 0 {
		return folds
	}
	for _, row := range v.others {
		if fold, isHeld := foldOfUnit[p.Units[row]]; isHeld {
			folds[fold] = append(folds[fold], row)
		}
	}
	return folds
}

// training lists the sample's rows that are not in a fold.
func (v *validation) training(fold int) []int32 {
	return slices.Concat(slices.Concat(v.folds[:fold]...), slices.Concat(v.folds[fold+1:]...))
}

// scatterRows copies each row of some predictions to its place in dst.
func scatterRows(dst, predictions []float64, places []int32, classes int) {
	for row := range len(predictions) / classes {
		copy(dst[int(places[row])*classes:], predictions[row*classes:][:classes])
	}
}

// loss returns the mean squared error or log loss of predictions for the sample.
func (v *validation) loss(predictions []float64) float64 { return v.lossOf(v.outcomes(predictions)) }

// outcomes returns what the loss reads of each row: its error, or the probability of its class.
// The outcomes of a weighted mean of predictions are that mean of their outcomes.
func (v *validation) outcomes(predictions []float64) []float64 {
	p := v.sample
	outcomes := make([]float64, len(p.Labels))
	for row, label := range p.Labels {
		outcomes[row] = predictions[row*p.Classes+int(label)]
		if p.Targets != nil {
			outcomes[row] -= p.Targets[row]
		}
	}
	return outcomes
}

// lossOf overwrites the outcomes.
func (v *validation) lossOf(outcomes []float64) float64 {
	p := v.sample
	if p.Targets == nil {
		// The floor keeps one row, such as the only one of its class, from deciding.
		numeric.Logs(outcomes, 0.1/float64(len(outcomes)*p.Classes))
	}
	var sum, weight float64
	for row, outcome := range outcomes {
		loss := -outcome
		if p.Targets != nil {
			loss = outcome * outcome
		}
		sum += float64(p.Weight(row) * loss)
		weight += p.Weight(row)
	}
	return sum / weight
}
