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
	// λ moves by penaltyStep, from firstPenalty and later from the best for the nearest γ.
	firstPenalty, penaltyStep, maxPenaltySteps = 0.3, 4, 8
	// A step must take at least this share off the error.
	leastGain = 1e-3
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

// A trial is the outcome of one γ and λ.
type trial struct {
	basis *basis
	// moments are those of all rows.
	moments          *moments
	penalty, squares float64
	// planes has the held-out predictions, class after class.
	planes []float64
}

// descend finds the best of the trials that steps lead to from a first: down while that gains, or else up.
func descend(first *trial, step float64, steps int, move func(from *trial, by float64) *trial) *trial {
	best := first
	for _, factor := range []float64{1 / step, step} {
		for range steps {
			next := move(best, factor)
			if !(next.squares < (1-leastGain)*best.squares) {
				break
			}
			best = next
		}
		if best != first {
			break
		}
	}
	return best
}

// Tune cross-validates on folds, each a list of rows. Every row is in one fold, and there are at least two.
func Tune(ctx context.Context, p learner.Problem, folds [][]int32) (*Tuned, error) {
	marks, variance := chooseLandmarks(p.X, p.Seed)
	v := newValidator(p, folds, marks)
	first := v.tryGamma(firstGamma/variance, firstPenalty)
	best := descend(first, gammaStep, maxGammaSteps, func(from *trial, by float64) *trial {
		if ctx.Err() != nil {
			return from
		}
		return v.tryGamma(from.basis.gamma*by, from.penalty*by) // a wider kernel needs larger weights
	})
	if err := ctx.Err(); err != nil {
		return nil, err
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

// tryGamma returns the trial of the best penalty, which it seeks from a guess.
func (v *validator) tryGamma(gamma, guess float64) *trial {
	features := newBasis(v.landmarks, gamma)
	training := make([]*moments, len(v.blocks))
	all := newMoments(1+len(v.landmarks.norms), v.problem.Classes)
	for i := range v.blocks {
		training[i] = v.blocks[i].moments(features)
		all.add(training[i])
	}
	for _, own := range training {
		own.subtractFrom(all)
	}
	try := func(penalty float64) *trial {
		t := &trial{basis: features, moments: all, penalty: penalty}
		t.planes = make([]float64, len(v.problem.Labels)*v.problem.Classes)
		for i := range v.blocks {
			t.squares += v.blocks[i].predict(t.planes, v.folds[i], v.solver.solve(training[i], penalty))
		}
		return t
	}
	return descend(try(guess), penaltyStep, maxPenaltySteps, func(from *trial, by float64) *trial {
		return try(from.penalty * by)
	})
}
