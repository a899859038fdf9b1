// Package liblinear has two solvers of LIBLINEAR (Fan, Chang, Hsieh, Wang and Lin 2008),
// with its objectives and stopping rules. Each class is trained against the rest, eight at
// a time in vector lanes. An intercept is a feature that is 1 in every row, and is
// penalised like any other.
package liblinear

import (
	"context"

	"github.com/tandem-fs/tandem/internal/learn/condensed"
	"github.com/tandem-fs/tandem/internal/learn/linear"
	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/learner"
)

const lanes = condensed.Lanes

type vector = condensed.Vector

// Settings are the parameters of both solvers.
type Settings struct {
	linear.Loader
	// C weighs the loss against the penalty.
	C         float64
	Tolerance float64
	MaxPasses int
	Intercept bool
}

// A block is up to eight binary problems over the same rows.
type block struct {
	problem condensed.Problem
	// signs holds y for each label: +1 in the lane of its class, and −1 in the others.
	signs []vector
	// weights holds w for each feature.
	weights []vector
	// used counts the lanes with a class of their own. The plain passes skip the others.
	used   int
	random numeric.Random
}

// A solver minimises the problems of its block, starting from weights of 0.
type solver interface {
	solve(ctx context.Context, s Settings) (converged bool)
}

// oneVsRest solves one block after another. Two classes need only the second one's problem.
func (b *block) oneVsRest(ctx context.Context, p learner.Problem, s Settings, solver solver) (*linear.Model, error) {
	m := linear.New(p)
	classes := b.problem.Classes
	first := 0
	if len(classes) <= 2 {
		first = 1
	}
	for ; first < len(classes); first += lanes {
		b.start(first, p.Seed)
		if !solver.solve(ctx, s) {
			m.OutOfPasses = true
		}
		if err := ctx.Err(); err != nil {
			m.Recycle()
			return nil, err
		}
		b.store(m, classes[first:][:b.used])
	}
	if len(classes) == 2 {
		for j := range m.Features + 1 {
			m.Feature(j)[classes[0]] = -m.Feature(j)[classes[1]]
		}
	}
	return m, nil
}

// start gives the lanes the classes from first on. Spare lanes repeat the last class, and so
// need no mask: they move and converge exactly as it does.
func (b *block) start(first int, seed uint64) {
	b.signs = numeric.Resize(b.signs, len(b.problem.Classes))
	for label := range b.signs {
		for lane := range lanes {
			b.signs[label][lane] = -1
			if label == min(first+lane, len(b.signs)-1) {
				b.signs[label][lane] = 1
			}
		}
	}
	b.weights = numeric.Zeros(b.weights, len(b.problem.Features))
	b.random = numeric.Random(seed)
	b.used = min(lanes, len(b.signs)-first)
}

func (b *block) store(m *linear.Model, classes []int32) {
	for j, feature := range b.problem.Features {
		weights := m.Feature(int(feature))
		for lane, class := range classes {
			weights[class] = b.weights[j][lane]
		}
	}
}
