package logistic

import (
	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/internal/numeric/dense"
	"github.com/tandem-fs/tandem/learner"
)

// A loss is the weighted log loss of the training rows, as a function of their scores.
type loss struct {
	// classes lists those that have rows, and counts has their weights.
	classes []int
	counts  []float64
	// outputs counts the scores of a row: one for two classes, and otherwise one for each.
	outputs int
	// penalty is 1/c.
	penalty float64
	// weights has the rows' weights, and total their sum.
	weights []float64
	total   float64
	// targets has a plane for each output, with a row's weight in the plane of its class.
	targets []float64
	// ones has a 1 for each row, and zeros a 0 for each class.
	ones, zeros []float64
}

func (l *loss) prepare(p learner.Problem, c float64) {
	rows := len(p.Labels)
	l.penalty = 1 / c
	l.ones = numeric.Zeros(l.ones, rows)
	shift(l.ones, 1)
	l.weights = append(l.weights[:0], l.ones...)
	copy(l.weights, p.Weights)
	l.total = dense.Total(l.weights)

	l.classes, l.counts = l.classes[:0], l.counts[:0]
	planeOf := make([]int, p.Classes)
	for class, count := range p.ClassCounts() {
		if count > 0 {
			planeOf[class] = len(l.classes)
			l.classes = append(l.classes, class)
			l.counts = append(l.counts, count)
		}
	}
	l.zeros = numeric.Zeros(l.zeros, len(l.classes))
	l.targets = numeric.Zeros(l.targets, len(l.classes)*rows)
	for row, label := range p.Labels {
		l.targets[planeOf[label]*rows+row] = l.weights[row]
	}
	l.outputs = len(l.classes)
	if l.outputs == 2 {
		l.outputs = 1
		l.targets = l.targets[:copy(l.targets, l.targets[rows:])]
	}
}

// scoredClasses returns the class of each output.
func (l *loss) scoredClasses() []int { return l.classes[len(l.classes)-l.outputs:] }

func (l *loss) plane(planes []float64, k int) []float64 {
	return planes[k*len(l.weights):][:len(l.weights)]
}

// priorScores writes the intercepts that are best when there is no feature.
func (l *loss) priorScores(dst []float64) {
	if l.outputs == 1 {
		dst[0] = numeric.Log(l.counts[1] / l.counts[0])
		return
	}
	for k, count := range l.counts {
		dst[k] = numeric.Log(count)
	}
	centre(dst)
}

// A point is the rows' scores and the loss's derivatives there, all in planes.
type point struct {
	scores []float64
	// slopes is r·(p − y) and curvatures r·p·(1 − p): the first and second derivatives by each score.
	slopes, curvatures []float64
	// probabilities is p and masses r·p. One output needs neither.
	probabilities, masses []float64
}

func (at *point) bytes() int64 { return int64(8 * (3*len(at.scores) + 2*len(at.masses))) }

// differentiate sets the rest of a point from its scores.
func (l *loss) differentiate(at *point) {
	size := len(at.scores)
	at.slopes = numeric.Resize(at.slopes, size)
	at.curvatures = numeric.Resize(at.curvatures, size)
	if l.outputs == 1 {
		binaryDerivatives(at.slopes, at.curvatures, at.scores, l.weights, l.targets)
		return
	}
	at.probabilities = append(at.probabilities[:0], at.scores...)
	numeric.Softmax(at.probabilities, l.zeros)
	at.masses = numeric.Resize(at.masses, size)
	for k := range l.outputs {
		dense.Multiply(l.plane(at.masses, k), l.plane(at.probabilities, k), l.weights)
	}
	subtract(at.slopes, at.masses, l.targets)
	dense.Multiply(at.curvatures, at.masses, at.probabilities)
	subtract(at.curvatures, at.masses, at.curvatures)
}

// curvatureAlong returns the second derivative of the loss as the scores change in some direction.
// It overwrites spare, which has room for two planes.
func (l *loss) curvatureAlong(at *point, change, spare []float64) float64 {
	product, mean := l.plane(spare, 0), l.plane(spare, 1)
	if l.outputs == 1 {
		dense.Multiply(product, at.curvatures, change)
		return dense.Dot(product, change)
	}
	// It is the weighted sum of the variances of each row's changes under its probabilities.
	clear(mean)
	squares := 0.0
	for k := range l.outputs {
		dense.Multiply(product, l.plane(at.masses, k), l.plane(change, k))
		squares += dense.Dot(product, l.plane(change, k))
		dense.Multiply(product, l.plane(at.probabilities, k), l.plane(change, k))
		dense.AddScaled(mean, 1, product)
	}
	dense.Multiply(product, mean, l.weights)
	return max(squares-dense.Dot(product, mean), 0)
}

func subtract(dst, x, y []float64) { addScaled(dst, x, -1, y) }

// addScaled sets dst to x + weight·y.
func addScaled(dst, x []float64, weight float64, y []float64) {
	numeric.Sum(dst, []numeric.Scaled{{X: x, Weight: 1}, {X: y, Weight: weight}})
}
