package eval

import (
	"cmp"
	"slices"

	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/job/task"
	"github.com/tandem-fs/tandem/internal/numeric/vote"
)

// A pairing looks for an ask's best moves among pairs of candidates.
type pairing struct {
	*session
	ask       search.Ask
	suppliers [2]*supplier
	screen    *vote.Screen
	best      []search.Move
	hopefuls  []hopeful
}

// A hopeful is a pair that the screen let through. Its move holds a bound in place of its score.
type hopeful struct {
	move   search.Move
	second vote.Voter
}

// sweepCells returns the best of the task's moves so far and those in its cells.
func (s *session) sweepCells(t task.Task) ([]search.Move, error) {
	p := &pairing{
		session: s, ask: *t.Ask, best: t.Best, screen: vote.NewScreen(s.points),
		suppliers: [2]*supplier{s.newSupplier(t, 0), s.newSupplier(t, 1)},
	}
	grid := task.NewGrid(p.ask)

	// Rather than wait for a slate that another thread is making, come back to its cell.
	var later [][2]task.Range
	for i := t.Range.From; i < t.Range.To; i++ {
		cell := grid.Cell(i)
		if p.suppliers[0].busy(cell[0]) || p.suppliers[1].busy(cell[1]) {
			later = append(later, cell)
		} else if err := p.sweep(cell); err != nil {
			return nil, err
		}
	}
	for _, cell := range slices.Backward(later) {
		if err := p.sweep(cell); err != nil {
			return nil, err
		}
	}
	return p.best, nil
}

func (p *pairing) sweep(cell [2]task.Range) error {
	second, err := p.suppliers[1].slate(cell[1])
	if err != nil {
		return err
	}
	first, err := p.suppliers[0].slate(cell[0])
	if err != nil {
		return err
	}
	for i, voter := range first.voters {
		if err := p.ctx.Err(); err != nil {
			return err
		}
		p.pair(cell[0].From+i, voter, cell[1].From, second)
	}
	return nil
}

// pair tries one candidate of the first side with a slate of the second, whose candidates start at from.
func (p *pairing) pair(candidate int, first vote.Voter, from int, second *slate) {
	bounds := p.bounds(first, second)
	p.hopefuls = p.hopefuls[:0]
	for lane, voter := range second.voters {
		if !p.ask.Allows(candidate, from+lane) {
			continue
		}
		p.counts.Pairs++
		if bounds[lane] >= 0 {
			groups := [2]int{p.ask.Sides[0].Moved(candidate), p.ask.Sides[1].Moved(from + lane)}
			p.hopefuls = append(p.hopefuls, hopeful{search.Move{Groups: groups, Score: bounds[lane]}, voter})
		}
	}
	// The highest bounds go first, since their scores tend to shut out the rest.
	slices.SortStableFunc(p.hopefuls, func(x, y hopeful) int { return cmp.Compare(y.move.Score, x.move.Score) })
	for _, h := range p.hopefuls {
		if !p.admits(h.move) {
			continue
		}
		p.counts.ExactSweeps++
		if h.move.Score, h.move.Alpha = p.points.Sweep(first, h.second); p.admits(h.move) {
			p.best = p.ask.Merge(p.best, h.move)
		}
	}
}

// bounds returns, for each voter of a slate, a bound on its score with first, or −1 if that is too low to matter.
func (p *pairing) bounds(first vote.Voter, second *slate) (bounds [vote.Lanes]int64) {
	if second.panel == nil {
		for lane := range bounds {
			bounds[lane] = int64(len(first.Margins)) * vote.Unit
		}
		return bounds
	}
	var floor int64
	if len(p.best) == search.Kept {
		floor = p.best[search.Kept-1].Score
	}
	return p.screen.Bounds(first, second.panel, floor)
}

// admits reports whether a move would join the best.
func (p *pairing) admits(move search.Move) bool {
	return len(p.best) < search.Kept || p.ask.Compare(move, p.best[search.Kept-1]) < 0
}
