package rank

import (
	"cmp"
	"math"
	"slices"

	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/internal/numeric/dense"
	"github.com/tandem-fs/tandem/learner"
)

const (
	// A column of up to plainFeatures is left as it is. A number has two if its gaps are flagged.
	plainFeatures = 2
	// A training row is predicted by the other folds, of condenseFolds.
	condenseFolds = 5
	// priorRows of no effect are added to every key, so that a rare one counts for little.
	priorRows = 5
	// A column is condensed once for each of the mostOutputs commonest classes, or fewer to keep within mostEntries.
	mostOutputs, mostEntries = 8, 1 << 25
)

// Condense replaces each column of many keys, such as categories or words, by what it predicts of the target or of
// each class (target encoding, Micci-Barreca 2001). It does the same to other rows, which may be nil.
//
// A column then counts as a whole, and having no key is a key too. No training row has a part in its own
// prediction, so many keys or rare ones gain nothing by chance. A prediction that does not help is left 0.
func Condense(p learner.Problem, others *learner.Matrix) (train, scored *learner.Matrix) {
	if widest(p.X) <= plainFeatures {
		return p.X, others
	}
	c := newCondenser(p, others)
	own, other := transpose(p.X), transpose(c.others)
	var ofTrain, ofOthers []feature
	columns := []int32{0}
	for column, end := range p.X.Columns[1:] {
		start := p.X.Columns[column]
		if end-start <= plainFeatures {
			ofTrain = append(ofTrain, own[start:end]...)
			ofOthers = append(ofOthers, other[start:end]...)
		} else {
			for _, residuals := range c.residuals {
				a, b := c.predict(own[start:end], other[start:end], residuals)
				ofTrain = append(ofTrain, a)
				ofOthers = append(ofOthers, b)
			}
		}
		columns = append(columns, int32(len(ofTrain)))
	}
	return matrixOf(ofTrain, columns, p.X.Rows()), matrixOf(ofOthers, columns, c.others.Rows())
}

// widest returns the most features that any column has.
func widest(x *learner.Matrix) (most int) {
	for column, end := range x.Columns[1:] {
		most = max(most, int(end-x.Columns[column]))
	}
	return most
}

type condenser struct {
	others *learner.Matrix
	// folds and weights are the training rows'. The weights have a mean of 1.
	folds   []int
	weights []float64
	// residuals has, for each output, the target or the class's indicator less its mean.
	residuals [][]float64
}

func newCondenser(p learner.Problem, others *learner.Matrix) condenser {
	rows := p.X.Rows()
	c := condenser{others: cmp.Or(others, &learner.Matrix{Columns: p.X.Columns, Offsets: []int32{0}})}
	total := 0.0
	for row := range rows {
		total += p.Weight(row)
	}
	foldOfUnit := map[int32]int{}
	for row := range rows {
		fold := row % condenseFolds
		if p.Units != nil && p.Units[row] >= 0 {
			if _, placed := foldOfUnit[p.Units[row]]; !placed {
				foldOfUnit[p.Units[row]] = len(foldOfUnit) % condenseFolds
			}
			fold = foldOfUnit[p.Units[row]]
		}
		c.folds = append(c.folds, fold)
		c.weights = append(c.weights, p.Weight(row)/total*float64(rows))
	}
	for _, output := range outputsOf(p) {
		dense.Affine(output, 1, output, -dense.Dot(c.weights, output)/float64(rows))
		c.residuals = append(c.residuals, output)
	}
	return c
}

// outputsOf returns the targets in a range that cannot overflow, or the indicators of the commonest classes.
func outputsOf(p learner.Problem) (outputs [][]float64) {
	if p.Targets != nil {
		targets := feature{values: slices.Clone(p.Targets)}
		low, high := numeric.Extremes(p.Targets)
		targets.divide(cmp.Or(max(-low, high), 1))
		return [][]float64{targets.values}
	}
	count := min(p.Classes, mostOutputs, max(mostEntries/max(len(p.X.Values), 1), 1))
	if p.Classes == 2 {
		count = 1
	}
	for _, class := range Descending(p.Priors())[:count] {
		indicator := make([]float64, len(p.Labels))
		for row, label := range p.Labels {
			if int(label) == class {
				indicator[row] = 1
			}
		}
		outputs = append(outputs, indicator)
	}
	return outputs
}

// predict returns the sum of the effects of each row's keys, less the effect of having none, which keeps a sparse
// column sparse. It has a variance of 1 in the training rows, or is 0.
func (c condenser) predict(own, other []feature, residuals []float64) (train, scored feature) {
	ofTrain, ofOthers := make([]float64, len(c.folds)), make([]float64, c.others.Rows())
	for i := range own {
		effects := c.effectsOf(&own[i], residuals)
		for row, value := range own[i].entries {
			ofTrain[row] += float64(value * effects[c.folds[row]])
		}
		other[i].addTo(ofOthers, effects[condenseFolds])
	}
	keyless, otherKeyless := keylessRows(c.recurring(own), len(ofTrain)), keylessRows(other, len(ofOthers))
	effects := c.effectsOf(&feature{values: keyless}, residuals)
	for row := range ofTrain {
		ofTrain[row] -= float64((1 - keyless[row]) * effects[c.folds[row]])
	}
	for row := range ofOthers {
		ofOthers[row] -= float64((1 - otherKeyless[row]) * effects[condenseFolds])
	}

	weighted := make([]float64, len(ofTrain))
	dense.Multiply(weighted, c.weights, ofTrain)
	rows := float64(len(ofTrain))
	mean := dense.Dot(c.weights, ofTrain) / rows
	variance := dense.Dot(weighted, ofTrain)/rows - float64(mean*mean)
	if !(dense.Dot(weighted, residuals) > 0 && variance > 0) {
		return feature{}, feature{}
	}
	return sparseOf(ofTrain, math.Sqrt(variance)), sparseOf(ofOthers, math.Sqrt(variance))
}

// effectsOf returns the shrunk slope of the residuals on a key: without each fold in turn, and last on all rows.
func (c condenser) effectsOf(key *feature, residuals []float64) (effects [condenseFolds + 1]float64) {
	var products, squares [condenseFolds + 1]float64
	for row, value := range key.entries {
		weighted := float64(c.weights[row] * value)
		for _, fold := range [2]int{c.folds[row], condenseFolds} {
			products[fold] += float64(weighted * residuals[row])
			squares[fold] += float64(weighted * value)
		}
	}
	product, square := products[condenseFolds], squares[condenseFolds]
	for fold := range condenseFolds {
		effects[fold] = (product - products[fold]) / (square - squares[fold] + priorRows)
	}
	effects[condenseFolds] = product / (square + priorRows)
	return effects
}

// recurring returns the keys that several folds have. Any other is new to the folds that predict its rows, and
// so must look like no key, as a new one does in other rows.
func (c condenser) recurring(keys []feature) []feature {
	return slices.DeleteFunc(slices.Clone(keys), func(key feature) bool {
		first := -1
		for row := range key.entries {
			if first >= 0 && c.folds[row] != first {
				return false
			}
			first = c.folds[row]
		}
		return true
	})
}

// keylessRows returns 1 for each row in which all of some features are 0, and 0 for the others.
func keylessRows(features []feature, rows int) []float64 {
	keyless := slices.Repeat([]float64{1}, rows)
	for i := range features {
		for row := range features[i].entries {
			keyless[row] = 0
		}
	}
	return keyless
}

// entries yields the rows in which the feature is not 0, and its values there.
func (f *feature) entries(yield func(row int, value float64) bool) {
	for entry, value := range f.values {
		row := entry
		if f.rows != nil {
			row = int(f.rows[entry])
		}
		if value != 0 && !yield(row, value) {
			return
		}
	}
}

func sparseOf(values []float64, divisor float64) (f feature) {
	for row, value := range values {
		if value != 0 {
			f.rows = append(f.rows, int32(row))
			f.values = append(f.values, value/divisor)
		}
	}
	return f
}

// matrixOf undoes transpose.
func matrixOf(features []feature, columns []int32, rows int) *learner.Matrix {
	x := &learner.Matrix{Columns: columns, Offsets: make([]int32, rows+1)}
	for i := range features {
		for row := range features[i].entries {
			x.Offsets[row+1]++
		}
	}
	for row := range rows {
		x.Offsets[row+1] += x.Offsets[row]
	}
	x.Indices, x.Values = make([]int32, x.Offsets[rows]), make([]float64, x.Offsets[rows])
	next := slices.Clone(x.Offsets)
	for i := range features {
		for row, value := range features[i].entries {
			x.Indices[next[row]], x.Values[next[row]] = int32(i), value
			next[row]++
		}
	}
	return x
}
