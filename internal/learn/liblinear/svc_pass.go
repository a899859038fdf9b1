package liblinear

import (
	"math"

	"github.com/tandem-fs/tandem/internal/numeric"
)

// svc_amd64.s repeats the fractions.
const (
	leastCurvature = 1e-12
	// A step must gain this share of what its slope promises, give or take the rounding.
	sufficientGain = 0.01
	roundingGain   = 1e-10
	maxHalvings    = 20
)

// pass visits the active features in order.
func (p *primal) pass() {
	if numeric.AVX2 {
		p.active = p.active[:primalPassAVX2(p, p.problem.Labels, p.problem.Costs)]
		return
	}
	p.plainPass()
}

func (p *primal) plainPass() {
	kept := p.active[:0]
	for _, j := range p.active {
		pulls, curvatures := p.derivatives(int(j))
		idle := true
		for lane := range p.used {
			w, pull := p.weights[j][lane], pulls[lane]
			size := math.Abs(pull)
			violation := max(math.Abs(pull)-1, 0)
			if w != 0 {
				violation = math.Abs(pull - math.Copysign(1, w))
			}
			if w != 0 || p.previous[j][lane] != 0 {
				size++
			}
			idle = idle && size < p.shrinkBelow[lane]
			p.total[lane] += violation
			p.worst[lane] = max(p.worst[lane], violation)
			if violation > p.negligible[lane] {
				p.descend(int(j), lane, pull, max(curvatures[lane], leastCurvature))
			}
		}
		if !idle {
			kept = append(kept, j)
		}
	}
	p.active = kept
}

// derivatives returns the loss's slope along a feature, negated, and its curvature.
func (p *primal) derivatives(j int) (pulls, curvatures vector) {
	rows, values := p.columns.Line(j)
	for entry, i := range rows {
		y := &p.signs[p.problem.Labels[i]]
		weighted := float64(values[entry] * p.problem.Costs[i])
		squared := float64(weighted * values[entry])
		for lane, slack := range p.slacks[i][:p.used] {
			if slack > 0 {
				pulls[lane] = math.FMA(weighted, slack*y[lane], pulls[lane])
				curvatures[lane] += squared
			}
		}
	}
	return pulls, curvatures
}

// descend takes the Newton step of one weight, and takes half of it back until it gains enough.
func (p *primal) descend(j, lane int, pull, curvature float64) {
	w := p.weights[j][lane]
	step := min(max(-w, (pull-1)/curvature), (pull+1)/curvature)
	promised := math.FMA(-pull, step, math.Abs(w+step)-math.Abs(w))
	allowed := float64(promised * sufficientGain)
	loss := p.move(j, lane, step, 0)
	for range maxHalvings {
		if math.FMA(loss, 0.5, math.Abs(w+step)-math.Abs(w)) <= allowed+roundingGain {
			break
		}
		step = float64(step * 0.5)
		allowed = float64(allowed * 0.5)
		loss = p.move(j, lane, -step, loss)
	}
	p.accept(j, lane, step, loss)
}

// accept adds a step to its weight, once move has applied it to the slacks.
func (p *primal) accept(j, lane int, step, loss float64) {
	w := p.weights[j][lane]
	p.rise[lane] += math.FMA(loss, 0.5, math.Abs(w+step)-math.Abs(w))
	p.weights[j][lane] = w + step
}

// move updates the slacks for a step of one weight, and adds twice the change in loss to loss.
func (p *primal) move(j, lane int, step, loss float64) float64 {
	rows, values := p.columns.Line(j)
	for entry, i := range rows {
		slack := &p.slacks[i][lane]
		before := *slack
		*slack = math.FMA(-values[entry], step*p.signs[p.problem.Labels[i]][lane], *slack)
		loss = math.FMA(p.problem.Costs[i], squaredHingeChange(before, *slack), loss)
	}
	return loss
}

func squaredHingeChange(before, after float64) float64 {
	before, after = max(before, 0), max(after, 0)
	return (after - before) * (after + before)
}

// coast moves the active weights on by their momentum. A weight stops at 0 rather than cross it.
func (p *primal) coast() {
	if numeric.AVX2 {
		primalCoastAVX2(p, p.problem.Labels, p.problem.Costs)
		return
	}
	p.plainCoast()
}

// plainCoast lets the slacks coast by themselves, since they are linear in the weights.
// Only a weight that stops short needs its column read, to correct them.
func (p *primal) plainCoast() {
	var loss vector
	for i, cost := range p.problem.Costs {
		for lane, slack := range p.slacks[i][:p.used] {
			next := math.FMA(p.momentum[lane], slack-p.previousSlacks[i][lane], slack)
			p.previousSlacks[i][lane], p.slacks[i][lane] = slack, next
			loss[lane] = math.FMA(cost, squaredHingeChange(slack, next), loss[lane])
		}
	}
	for lane := range loss {
		p.rise[lane] = math.FMA(loss[lane], 0.5, p.rise[lane])
	}
	for _, j := range p.active {
		for lane, w := range p.weights[j][:p.used] {
			step := float64(p.momentum[lane] * (w - p.previous[j][lane]))
			correction := 0.0
			if step != 0 && (w+step)*w <= 0 {
				step, correction = -w, p.move(int(j), lane, -w-step, 0)
			}
			p.previous[j][lane] = w
			p.accept(int(j), lane, step, correction)
		}
	}
}
