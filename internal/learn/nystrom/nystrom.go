// Package nystrom is kernel ridge regression with the Gaussian kernel k(x, z) = exp(−γ·|x − z|²), in a low-rank
// form whose time is linear in the rows (Williams and Seeger 2001). With z_j a few hundred landmarks, it minimises
//
//	Σ w_i·(y_i − a − f(x_i))² + λ·‖f‖²  over  f(x) = Σ α_j·k(x, z_j)
//
// and chooses γ and λ by cross-validation. For classes, y is each class's indicator, and the probabilities are a
// softmax at the temperature that fits the held-out rows best. Features should have like sizes and no NaN.
package nystrom

import (
	"context"
	"math"
	"slices"

	"github.com/tandem-fs/tandem/internal/learn/ridge"
	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/learner"
)

const (
	// MinRows and MaxFeatures bound the problems that are worth a fit: fewer rows give too few centroids,
	// and with more features all rows are about equally far apart.
	MinRows, MaxFeatures = 4 * centroidRows, 1000

	// γ is counted in units of one over the rows' total variance. It moves by gammaStep from firstGamma.
	firstGamma, gammaStep, maxGammaSteps = 0.25, 4, 4
	// λ falls by penaltyStep from a tenth of the rows' weight until the error has risen twice.
	penaltyStep, leastPenalty = 5, 1e-9
)

// A Tuned holds the settings that cross-validation chose.
type Tuned struct {
	// HeldOut has each row's predictions by the model that did not see it, row after row.
	HeldOut []float64

	basis              *basis
	penalty            float64
	inverseTemperature float64
	// moments are those of all the rows.
	moments *moments
	priors  []float64
}

// A trial is the best penalty for one γ.
type trial struct {
	basis          *basis
	moments        *moments
	penalty, error float64
	// planes has the held-out predictions, class after class.
	planes []float64
}

// Tune cross-validates on folds, each a list of rows. Every row is in one fold, and there are at least two.
func Tune(ctx context.Context, p learner.Problem, folds [][]int32) (*Tuned, error) {
	marks, variance := chooseLandmarks(p.X, p.Seed)
	v := newValidator(p, folds, marks)
	best, err := v.try(ctx, firstGamma/variance)
	if err != nil {
		return nil, err
	}
	first := best
	for _, step := range []float64{1.0 / gammaStep, gammaStep} {
		for range maxGammaSteps {
			next, err := v.try(ctx, best.basis.gamma*step)
			if err != nil {
				return nil, err
			}
			if !(next.error < best.error) {
				break
			}
			best = next
		}
		if best != first {
			break
		}
	}
	t := &Tuned{basis: best.basis, moments: best.moments, penalty: best.penalty, priors: p.Priors()}
	if p.Targets == nil {
		t.inverseTemperature = ridge.InverseTemperature(p, best.planes)
	}
	t.HeldOut = make([]float64, len(best.planes))
	link{t.inverseTemperature, t.priors}.apply(t.HeldOut, best.planes)
	return t, nil
}

// Fit returns the model of the rows that were tuned on and of more rows, which may be none
// and must bring no new class.
func (t *Tuned) Fit(ctx context.Context, more learner.Problem) (learner.Model, error) {
	const blockRows = 512
	all := t.moments.clone()
	var b block
	for some := range slices.Chunk(numeric.Sequence(nil, len(more.Labels)), blockRows) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		b.setRows(more, some, t.basis.landmarks)
		all.add(b.moments(t.basis))
	}
	m := &model{landmarks: t.basis.landmarks, gamma: t.basis.gamma, link: link{t.inverseTemperature, t.priors}}
	for _, weights := range new(solver).solve(all, t.penalty) {
		m.weights = append(append(m.weights, weights[0]), t.basis.ofLandmarks(weights[1:])...)
	}
	return m, nil
}

// A validator scores settings on the folds of one problem.
type validator struct {
	problem   learner.Problem
	folds     [][]int32
	landmarks landmarks
	blocks    []block
	solver    solver
}

func newValidator(p learner.Problem, folds [][]int32, marks landmarks) *validator {
	v := &validator{problem: p, folds: folds, landmarks: marks, blocks: make([]block, len(folds))}
	for i, rows := range folds {
		v.blocks[i].setRows(p, rows, marks)
	}
	return v
}

func (v *validator) try(ctx context.Context, gamma float64) (*trial, error) {
	best := &trial{basis: newBasis(v.landmarks, gamma), error: math.Inf(1)}
	training := make([]*moments, len(v.blocks))
	for i := range v.blocks {
		training[i] = v.blocks[i].moments(best.basis)
	}
	best.moments = training[0].clone()
	for _, own := range training[1:] {
		best.moments.add(own)
	}
	for _, own := range training {
		own.subtractFrom(best.moments)
	}

	var planes []float64
	rises := 0
	for penalty := best.moments.weight() / 10; penalty >= leastPenalty && rises < 2; penalty /= penaltyStep {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		planes = numeric.Resize(planes, len(v.problem.Labels)*v.problem.Classes)
		squares := 0.0
		for i := range v.blocks {
			squares += v.blocks[i].predict(planes, v.folds[i], v.solver.solve(training[i], penalty))
		}
		if squares < best.error || best.planes == nil {
			best.error, best.penalty = squares, penalty
			best.planes, planes = planes, best.planes
			rises = 0
		} else {
			rises++
		}
	}
	return best, nil
}
