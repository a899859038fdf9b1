package eval

import (
	"cmp"
	"context"
	"slices"

	"github.com/tandem-fs/tandem/internal/eval/fit"
	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/job/task"
	"github.com/tandem-fs/tandem/internal/numeric/vote"
)

// A pairSearch looks for an ask's best moves among pairs of candidates, under a metric that sums ranks.
// A screen bounds each pair's score, and only the pairs that might join the best are swept.
type pairSearch struct {
	ask    search.Ask
	points vote.Points
	sides  [2]voterCache
	screen *vote.Screen

	best        []search.Move
	counts      job.Counts
	shortlisted []boundedPair
}

// A boundedPair is one that the screen let through. Its move holds a bound in place of its score.
type boundedPair struct {
	move   search.Move
	second vote.Voter
}

// sweepMargins returns the best of the task's moves so far and those in its cells.
func sweepMargins(ctx context.Context, f *fit.Fitter, t task.Task) (task.Result, error) {
	points := f.Spec.MetricNamed(t.Ask.Metric).RankPoints(f.Classes())
	p := &pairSearch{
		ask: *t.Ask, points: points, best: t.Best, screen: vote.NewScreen(points),
		sides: [2]voterCache{newVoterCache(f, t, 0), newVoterCache(f, t, 1)},
	}
	grid := task.NewGrid(p.ask)

	// Rather than wait for a block that another thread is making, come back to its cell.
	var later [][2]task.Range
	for i := t.Range.From; i < t.Range.To; i++ {
		cell := grid.Cell(i)
		if p.sides[0].busy(cell[0]) || p.sides[1].busy(cell[1]) {
			later = append(later, cell)
		} else if err := p.sweepCell(ctx, cell); err != nil {
			return task.Result{}, err
		}
	}
	for _, cell := range slices.Backward(later) {
		if err := p.sweepCell(ctx, cell); err != nil {
			return task.Result{}, err
		}
	}
	return task.Result{Best: p.best, Counts: p.counts}, nil
}

func (p *pairSearch) sweepCell(ctx context.Context, cell [2]task.Range) error {
	second, err := p.sides[1].block(ctx, cell[1])
	if err != nil {
		return err
	}
	first, err := p.sides[0].block(ctx, cell[0])
	if err != nil {
		return err
	}
	for i, voter := range first.voters {
		if err := ctx.Err(); err != nil {
			return err
		}
		p.pair(cell[0].From+i, voter, cell[1].From, second)
	}
	return nil
}

// pair tries one candidate of the first side with a block of the second, whose candidates start at from.
func (p *pairSearch) pair(candidate int, first vote.Voter, from int, second *candidateBlock) {
	bounds := p.bounds(first, second)
	p.shortlisted = p.shortlisted[:0]
	for lane, voter := range second.voters {
		if !p.ask.Allows(candidate, from+lane) {
			continue
		}
		p.counts.Pairs++
		if bounds[lane] >= 0 {
			groups := [2]int{p.ask.Sides[0].Moved(candidate), p.ask.Sides[1].Moved(from + lane)}
			p.shortlisted = append(p.shortlisted, boundedPair{search.Move{Groups: groups, Score: bounds[lane]}, voter})
		}
	}
	// The highest bounds go first, since their scores tend to shut out the rest.
	slices.SortStableFunc(p.shortlisted, func(x, y boundedPair) int { return cmp.Compare(y.move.Score, x.move.Score) })
	for _, pair := range p.shortlisted {
		move := pair.move
		if !p.ask.Admits(p.best, move) {
			continue
		}
		p.counts.ExactSweeps++
		move.Score, move.Alpha = p.points.Sweep(first, pair.second)
		if p.ask.Admits(p.best, move) {
			p.best = p.ask.Merge(p.best, move)
		}
	}
}

// bounds returns, for each voter of a block, a bound on its score with first, or −1 if that is too low to matter.
func (p *pairSearch) bounds(first vote.Voter, second *candidateBlock) (bounds [vote.Lanes]int64) {
	if second.panel == nil {
		for lane := range bounds {
			bounds[lane] = int64(len(first.Margins)) * vote.Unit
		}
		return bounds
	}
	var floor int64
	if len(p.best) == p.ask.Listed() {
		floor = p.best[len(p.best)-1].Score
	}
	return p.screen.Bounds(first, second.panel, floor)
}
