package nystrom

import (
	"math"
	"slices"
	"testing"

	"github.com/tandem-fs/tandem/internal/learn/learnertest"
	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/internal/numeric/dense"
	"github.com/tandem-fs/tandem/learner"
)

func tune(t *testing.T, p learner.Problem, folds [][]int32) *Tuned {
	t.Helper()
	tuned, err := Tune(t.Context(), p, folds)
	if err != nil {
		t.Fatal(err)
	}
	return tuned
}

// At the optimum the residuals r sum to 0, and Σ w_i·r_i·k(x_i, z_j) = λ·Σ α_l·k(z_l, z_j) for each landmark.
func TestTheModelIsTheOptimumOfAllItsRows(t *testing.T) {
	p := learnertest.Weighted(learnertest.Regression(1, 150, 6))
	for row, target := range p.Targets {
		p.Targets[row] = math.Sin(target)
	}
	rows := numeric.Sequence(nil, 150)
	tuned := tune(t, p.Select(rows[:100]), [][]int32{rows[:50], rows[50:100]})
	fitted, err := tuned.Fit(t.Context(), p.Select(rows[100:]))
	if err != nil {
		t.Fatal(err)
	}
	m, predicted := fitted.(*model), make([]float64, len(rows))
	if err := m.Probabilities(predicted, p.X); err != nil {
		t.Fatal(err)
	}
	points := pointsOf(m.landmarks)
	for j, z := range points {
		var residuals, slope float64
		for row, x := range denseRows(p.X) {
			residual := p.Weights[row] * (p.Targets[row] - predicted[row])
			residuals += residual
			slope += residual * math.Exp(-m.gamma*distance(x, z))
		}
		for l, other := range points {
			slope -= tuned.penalty * m.weights[1+l] * math.Exp(-m.gamma*distance(other, z))
		}
		if !(math.Abs(residuals) < 1e-6 && math.Abs(slope) < 1e-4) {
			t.Fatalf("the residuals sum to %v, and the slope at landmark %d is %v", residuals, j, slope)
		}
	}
}

func TestNoLandmarkIsARow(t *testing.T) {
	for _, rows := range []int{MinRows, 101, 600} {
		x := learnertest.Random(1, rows, 30, 2).X
		marks, _ := chooseLandmarks(x, 1)
		for _, z := range pointsOf(marks) {
			if slices.ContainsFunc(denseRows(x), func(row []float64) bool { return distance(row, z) < 0.1 }) {
				t.Fatalf("of %d rows, one is the landmark %v", rows, z)
			}
		}
	}
}

// The landmarks of a small table are as many sums as it has rows. Those of an identity matrix show the sums' weights,
// which must not be the ones that give back the rows of another table.
func TestTheLandmarksCannotBeSolvedForTheRows(t *testing.T) {
	const rows = 40
	identity := &learner.Matrix{
		Offsets: numeric.Sequence(nil, rows+1), Columns: numeric.Sequence(nil, rows+1),
		Indices: numeric.Sequence(nil, rows), Values: slices.Repeat([]float64{1}, rows),
	}
	x := learnertest.Random(1, rows, 30, 2).X
	weights, _ := chooseLandmarks(identity, 1)
	marks, _ := chooseLandmarks(x, 1)

	var normal dense.Cholesky
	for i, own := range weights.byFeature {
		products := make([]float64, i+1)
		dense.Dots(products, own, weights.byFeature[:i+1])
		normal.Append(products, 0)
	}
	solved := landmarks{byFeature: dense.Vectors(x.Features(), rows), norms: make([]float64, rows)}
	for feature, values := range solved.byFeature {
		dense.Dots(values, marks.byFeature[feature], weights.byFeature)
		normal.Solve(values)
	}
	for _, z := range pointsOf(solved) {
		if slices.ContainsFunc(denseRows(x), func(row []float64) bool { return distance(row, z) < 0.1 }) {
			t.Fatalf("the landmarks give away the row %v", z)
		}
	}
}

func pointsOf(marks landmarks) [][]float64 {
	points := make([][]float64, len(marks.norms))
	for _, values := range marks.byFeature {
		for j, value := range values {
			points[j] = append(points[j], value)
		}
	}
	return points
}

func distance(x, z []float64) (squares float64) {
	for i := range x {
		squares += (x[i] - z[i]) * (x[i] - z[i])
	}
	return squares
}
