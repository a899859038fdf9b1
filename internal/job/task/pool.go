package task

import "slices"

const (
	// isolateAfter is how many workers a unit may lose before it runs on its own,
	// which tells the culprit from its neighbours.
	isolateAfter = 2
	// MaxAttempts is how many workers a unit may lose before its run is given up.
	MaxAttempts = 5
)

// A pool follows units from open through leased to done.
type pool struct {
	all        Range
	open, done Set
	losses     map[int]int
}

func newPool(all Range) pool { return pool{all: all, open: Set{all}, losses: map[int]int{}} }

func (p *pool) complete() bool { return p.done.Covers(p.all) }

// take removes up to size open units: the first from offset on, or else the first of all. There must be one.
func (p *pool) take(size int, offset float64) Range {
	first, start := p.open[0], p.all.From+int(offset*float64(p.all.Len()))
	if i := slices.IndexFunc(p.open, func(r Range) bool { return r.To > start }); i >= 0 {
		first = Range{max(p.open[i].From, start), p.open[i].To}
	}
	taken := Range{first.From, first.From + 1}
	for taken.To < first.To && taken.Len() < size && !p.isolated(taken.From) && !p.isolated(taken.To) {
		taken.To++
	}
	p.open = p.open.Without(taken)
	return taken
}

func (p *pool) isolated(unit int) bool { return p.losses[unit] >= isolateAfter }

func (p *pool) finish(r Range) { p.open, p.done = p.open.Without(r), p.done.With(r) }

// reopen puts back the units of r that are not done.
func (p *pool) reopen(r Range) {
	p.open = p.open.With(r)
	for _, done := range p.done {
		if done.overlaps(r) {
			p.open = p.open.Without(done)
		}
	}
}

// countLoss counts a lost worker against r, and reports whether it has had all its attempts.
func (p *pool) countLoss(r Range) (exhausted bool) {
	for unit := r.From; unit < r.To; unit++ {
		p.losses[unit]++
	}
	return p.losses[r.From] >= MaxAttempts
}
