package liblinear

import (
	"context"
	"math"
	"sync"

	"github.com/tandem-fs/tandem/internal/learn/condensed"
	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/learner"
)

// SparseSVC is the L1-regularised support vector classifier with squared hinge loss, by
// coordinate descent with Newton steps and shrinking (Yuan, Chang, Hsieh and Lin 2010).
// With c_i the row's weight times C, it minimises
//
//	‖w‖₁ + Σ c_i·max(0, 1 − y_i·w·x_i)²
//
// It stops after a pass over all features whose violations of optimality sum to at most
// the first pass's, times Tolerance, times the share of the rows on the rarer side.
//
// Between passes the weights coast on with Nesterov's momentum, which restarts when the
// objective rises (O'Donoghue and Candès 2015). On text that saves most of the passes.
type SparseSVC Settings

// A primal is the state of SparseSVC's solver. Its costs are 2·c_i.
type primal struct {
	block
	columns condensed.Lines
	// slacks holds 1 − y·w·x for each row.
	slacks []vector
	// active lists the features that have not been shrunk away.
	active []int32
	// The weights and slacks as they were before the last coast.
	previous, previousSlacks []vector

	// A pass drops a feature if in every lane the size of its slope, plus 1 unless the weight
	// is 0 and was so before the coast, is below shrinkBelow. It moves a weight whose
	// violation is above negligible.
	shrinkBelow, negligible vector
	// A coast repeats this share of the last move.
	momentum vector
	// A pass adds its violations to total and raises worst to them. Passes and coasts add
	// the objective's change to rise.
	total, worst, rise vector
}

// A progress is how far one lane has come.
type progress struct {
	// goal is the total violation to reach.
	goal float64
	// streak counts the passes since the momentum restarted.
	streak float64
	// A lane that reaches its goal rests, so that only the others keep features active.
	// It is done if no feature was missing from that pass.
	resting, done bool
}

var primals = sync.Pool{New: func() any { return new(primal) }}

// Fit implements learner.Learner.
func (l SparseSVC) Fit(ctx context.Context, problem learner.Problem) (learner.Model, error) {
	p := primals.Get().(*primal)
	defer primals.Put(p)
	if err := p.problem.Condense(problem, condensed.Options{Cost: 2 * l.C, Intercept: l.Intercept}); err != nil {
		return nil, err
	}
	p.columns.Transpose(&p.problem.Rows, len(p.problem.Features))
	m, err := p.oneVsRest(ctx, problem, Settings(l), p)
	if err != nil {
		return nil, err
	}
	m.Calibrate(problem)
	return m, nil
}

func (p *primal) solve(ctx context.Context, s Settings) bool {
	p.slacks = numeric.Resize(p.slacks, len(p.problem.Labels))
	for i := range p.slacks {
		p.slacks[i] = vector{1, 1, 1, 1, 1, 1, 1, 1}
	}
	p.previous = numeric.Zeros(p.previous, len(p.weights))
	p.previousSlacks = append(p.previousSlacks[:0], p.slacks...)
	shares, rows := p.rarerShares()
	var classes [lanes]progress
	p.unshrink(&classes)
	for pass := 0; pass < s.MaxPasses && ctx.Err() == nil; pass++ {
		whole := len(p.active) == len(p.weights)
		p.total = vector{}
		p.worst = vector{}
		p.rise = vector{}
		p.coast()
		p.random.Shuffle(p.active)
		p.pass()
		resting, done := true, true
		for lane := range classes {
			c := &classes[lane]
			own := min(lane, p.used-1)
			if pass == 0 {
				c.goal = shares[own] * s.Tolerance * p.total[own]
			}
			if !c.resting && p.total[own] <= c.goal {
				c.resting = true
				c.done = whole
			}
			p.steer(lane, c, p.rise[own] > 0, 1-p.worst[own]/rows)
			resting = resting && c.resting
			done = done && c.done
		}
		if done {
			return true
		}
		if resting {
			p.unshrink(&classes)
		}
	}
	return false
}

// steer sets a lane up for the next coast and pass.
func (p *primal) steer(lane int, c *progress, rose bool, shrinkBelow float64) {
	if c.resting {
		p.shrinkBelow[lane] = math.Inf(1)
		p.negligible[lane] = math.Inf(1)
		p.momentum[lane] = 0
		return
	}
	if rose {
		c.streak = 0
	}
	p.shrinkBelow[lane] = shrinkBelow
	p.momentum[lane] = c.streak / (c.streak + 3)
	// All such violations together come to less than half of the goal.
	p.negligible[lane] = c.goal / float64(2*len(p.active)+2)
	c.streak++
}

// unshrink makes every feature active, and wakes the lanes that are not done.
func (p *primal) unshrink(classes *[lanes]progress) {
	p.active = numeric.Sequence(p.active, len(p.weights))
	for lane := range classes {
		c := &classes[lane]
		c.resting = c.done
		p.steer(lane, c, true, 0)
	}
}

// rarerShares returns each lane's share of the weight on its rarer side, and the number of rows.
func (p *primal) rarerShares() (shares vector, rows float64) {
	var balance vector
	total := 0.0
	for i, cost := range p.problem.Costs {
		total += cost
		rows += float64(p.problem.Copies[i])
		for lane, y := range &p.signs[p.problem.Labels[i]] {
			balance[lane] += float64(y * cost)
		}
	}
	for lane := range shares {
		shares[lane] = max((total-math.Abs(balance[lane]))/(2*total), 1/rows)
	}
	return shares, rows
}
