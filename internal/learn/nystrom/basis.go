package nystrom

import (
	"math"
	"slices"

	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/internal/numeric/dense"
	"github.com/tandem-fs/tandem/learner"
)

// A basis turns a row's kernel values k into the features L⁻¹k, where L·Lᵀ is the landmarks' own kernel matrix.
// On those, kernel ridge is plain ridge, and much better conditioned than on k.
type basis struct {
	landmarks landmarks
	gamma     float64
	factor    dense.Cholesky
}

// gaussian sets dst to the kernel's values at some squared distances. It may be those.
func gaussian(dst, distances []float64, gamma float64) {
	dense.Affine(dst, -gamma, distances, 0)
	numeric.Exps(dst)
}

func newBasis(marks landmarks, gamma float64) *basis {
	// A landmark that the earlier ones explain this well would add only rounding.
	const floor = 1e-10
	b := &basis{landmarks: marks, gamma: gamma}
	buffer := make([]float64, len(marks.norms))
	for j, norm := range marks.norms {
		row := buffer[:j+1]
		dense.Affine(row, 1, marks.norms, norm)
		for _, values := range marks.byFeature {
			dense.AddScaled(row, -2*values[j], values)
		}
		gaussian(row, row, gamma)
		b.factor.Append(row, floor)
	}
	return b
}

// transform sets features, which like distances has a vector for each landmark. Each row is times its scale.
func (b *basis) transform(features, distances [][]float64, scales []float64) {
	var terms []numeric.Scaled
	for j, feature := range features {
		gaussian(feature, distances[j], b.gamma)
		dense.Multiply(feature, feature, scales)
		before, reciprocal := b.factor.Row(j)
		terms = append(terms[:0], numeric.Scaled{X: feature, Weight: reciprocal})
		for i, entry := range before {
			terms = append(terms, numeric.Scaled{X: features[i], Weight: -entry * reciprocal})
		}
		numeric.Sum(feature, terms)
	}
}

// ofLandmarks turns weights of the features into weights of the kernel values.
func (b *basis) ofLandmarks(weights []float64) []float64 {
	weights = slices.Clone(weights)
	b.factor.Backward(weights)
	return weights
}

// A block holds some rows, in a vector for each quantity.
type block struct {
	distances [][]float64
	// design has the intercept and then the basis's features, and outputs the targets or the classes' indicators.
	// Each row of both is times the root of its weight, which is therefore design[0].
	design, outputs [][]float64
}

func (b *block) setRows(p learner.Problem, rows []int32, marks landmarks) {
	count := len(marks.norms)
	b.distances = dense.Vectors(count, len(rows))
	b.design = dense.Vectors(1+count, len(rows))
	b.outputs = dense.Vectors(p.Classes, len(rows))
	distances := make([]float64, count)
	for i, row := range rows {
		indices, values := p.X.Row(int(row))
		marks.distances(distances, indices, values)
		for j, distance := range distances {
			b.distances[j][i] = distance
		}
		root := math.Sqrt(p.Weight(int(row)))
		b.design[0][i] = root
		b.outputs[p.Labels[row]][i] = root
		if p.Targets != nil {
			b.outputs[0][i] *= p.Targets[row]
		}
	}
}

// moments sets the block's features to those of a basis, and returns their products.
func (b *block) moments(of *basis) *moments {
	of.transform(b.design[1:], b.distances, b.design[0])
	m := newMoments(len(b.design), len(b.outputs))
	for j, feature := range b.design {
		dense.Dots(m.gramRow(j), feature, b.design[:j+1])
	}
	for k, output := range b.outputs {
		dense.Dots(m.cross(k), output, b.design)
	}
	return m
}

// predict writes the block's predictions to its rows of planes, and returns their weighted squared error.
func (b *block) predict(planes []float64, rows []int32, weights [][]float64) (squares float64) {
	terms, predicted := make([]numeric.Scaled, len(b.design)), make([]float64, len(rows))
	for k, output := range b.outputs {
		for j, feature := range b.design {
			terms[j] = numeric.Scaled{X: feature, Weight: weights[k][j]}
		}
		numeric.Sum(predicted, terms)
		plane := planes[k*len(planes)/len(b.outputs):]
		for i, row := range rows {
			plane[row] = predicted[i] / b.design[0][i]
		}
		dense.AddScaled(predicted, -1, output)
		squares += dense.Dot(predicted, predicted)
	}
	return squares
}
