package vote

// Losses are counted in bytes, in units that make ranks up to 6 exact.
const (
	lossesPerUnit = 240
	lossUnit      = Unit / lossesPerUnit
)

// A Screen rules out pairs that cannot reach a given score, Lanes of them at a time.
//
// A rival that is ahead at both ends of a span of α is ahead throughout, so counting only
// such rivals bounds the span's score from above. The screen bounds a few wide spans, splits
// those in which some lane might still reach the floor, and so on down to single steps, where
// the bound is all but exact. Every rounding favours the pair, so none is ruled out wrongly.
//
// A Screen serves one thread.
type Screen struct {
	points Points
	// losses[sure][n] is what n more rivals ahead cost a row that has sure ahead already.
	losses []lossTable

	// What is undecided for the current voter and panel.
	words         []rivalWord
	rivals        []int32
	undecidedRows []undecidedRow
	leads         [][Lanes]int8
	rising        []uint8
	spans         []span
}

type lossTable [16]uint8

// An undecidedRow has rivals that are ahead in some lanes or at some α, but not in all.
type undecidedRow struct {
	end  int32 // its rivals are those from the previous row's end up to this
	sure int32 // how many others are ahead in every lane at every α
}

// A span is the steps from first to last, both included.
type span struct{ first, last int }

// NewScreen returns a screen for one metric.
func NewScreen(points Points) *Screen {
	s := &Screen{points: points, losses: make([]lossTable, len(points))}
	for sure := range s.losses {
		for n := range s.losses[sure] {
			s.losses[sure][n] = uint8((points[sure] - points[min(sure+n, points.rivals())]) / lossUnit)
		}
	}
	return s
}

// Bounds pairs a, as the first view, with each voter of the panel. A pair whose best score
// reaches floor gets a bound at or above that score; any other may get −1.
func (s *Screen) Bounds(a Voter, panel *Panel, floor int64) (bounds [Lanes]int64) {
	for lane := range bounds {
		bounds[lane] = -1
	}
	ceiling := s.listUndecided(a, panel)
	if ceiling < floor {
		return bounds
	}
	maxLoss := int32(min((ceiling-floor)/lossUnit, 1<<31-1))
	findLeads(s.leads, s.rising, s.rivals, a.Margins, panel.margins)

	s.spans = span{0, Steps}.split(s.spans[:0], 2*spansPerPass)
	for next := 0; next < len(s.spans); {
		batch := s.spans[next:min(next+spansPerPass, len(s.spans))]
		next += len(batch)
		lost := s.countLosses(batch)
		for i, sp := range batch {
			reachable := false
			for lane, loss := range lost[i][:panel.voters] {
				if loss > maxLoss {
					continue
				}
				reachable = true
				if sp.first < sp.last {
					break
				}
				bounds[lane] = max(bounds[lane], ceiling-int64(loss)*lossUnit)
			}
			if reachable && sp.first < sp.last {
				s.spans = sp.split(s.spans, spansPerPass)
			}
		}
	}
	return bounds
}

// split appends the span cut into at most n even parts.
func (sp span) split(dst []span, n int) []span {
	length := sp.last - sp.first + 1
	n = min(n, length)
	for i := range n {
		dst = append(dst, span{sp.first + i*length/n, sp.first + (i+1)*length/n - 1})
	}
	return dst
}

// countLosses returns, for each span and lane, a lower bound on the undecided rows' losses.
func (s *Screen) countLosses(spans []span) (lost spanLosses) {
	var needs leadsNeeded
	for i, sp := range spans {
		needs.set(i, sp)
	}
	// A byte per row adds up in 16 bits for this many.
	const chunk = 1 << 16 / lossesPerUnit
	from := 0
	for first := 0; first < len(s.undecidedRows); first += chunk {
		undecidedRows := s.undecidedRows[first:min(first+chunk, len(s.undecidedRows))]
		addLosses(&lost, &needs, undecidedRows, from, s.leads, s.rising, s.losses)
		from = int(undecidedRows[len(undecidedRows)-1].end)
	}
	return lost
}
