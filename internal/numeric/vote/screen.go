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
	scoring Scoring
	// losses[sure][n] is what n more rivals ahead cost a row that has sure ahead already.
	losses []lossTable

	// What is undecided for the current voter and panel.
	words         []rivalWord
	rivals        []int32
	undecidedRows []undecidedRow
	leads         [][Lanes]int8
	rising        []uint8
	spans         []Span
	parts         []screenedPart

	// earned is scratch memory for the points of each part.
	earned []int64
}

// A screenedPart is one part of the rows, for the current voter and panel.
type screenedPart struct {
	// ceiling is its points if all undecided rivals stay behind.
	ceiling int64
	// Its undecided rows are those from the previous part's end up to this.
	end int
	// lost is a lower bound on their losses in the current spans.
	lost spanLosses
}

type lossTable [16]uint8

// An undecidedRow has rivals that are ahead in some lanes or at some α, but not in all.
type undecidedRow struct {
	end  int32 // its rivals are those from the previous row's end up to this
	sure int32 // how many others are ahead in every lane at every α
}

// NewScreen returns a screen for one metric.
func NewScreen(scoring Scoring) *Screen {
	points, parts := scoring.Points, len(scoring.Ends)
	s := &Screen{
		scoring: scoring, losses: make([]lossTable, len(points)),
		parts: make([]screenedPart, parts), earned: make([]int64, parts),
	}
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
	if ceiling := s.listUndecided(a, panel); ceiling < floor {
		return bounds
	}
	findLeads(s.leads, s.rising, s.rivals, a.Margins, panel.margins)

	s.spans = Span{0, Steps}.Split(s.spans[:0], 2*spansPerPass)
	for next := 0; next < len(s.spans); {
		batch := s.spans[next:min(next+spansPerPass, len(s.spans))]
		next += len(batch)
		s.countLosses(batch)
		for i, sp := range batch {
			reachable := false
			for lane := range panel.voters {
				bound := s.bound(i, lane)
				if bound < floor {
					continue
				}
				reachable = true
				if sp.First < sp.Last {
					break
				}
				bounds[lane] = max(bounds[lane], bound)
			}
			if reachable && sp.First < sp.Last {
				s.spans = sp.Split(s.spans, spansPerPass)
			}
		}
	}
	return bounds
}

// bound returns no less than one lane scores in one of the current spans.
func (s *Screen) bound(sp, lane int) int64 {
	for i := range s.parts {
		part := &s.parts[i]
		s.earned[i] = part.ceiling - int64(part.lost[sp][lane])*lossUnit
	}
	return s.scoring.total(s.earned)
}

// countLosses makes some spans the current ones.
func (s *Screen) countLosses(spans []Span) {
	var needs leadsNeeded
	for i, sp := range spans {
		needs.set(i, sp)
	}
	// A byte per row adds up in 16 bits for this many.
	const chunk = 1 << 16 / lossesPerUnit
	row, rival := 0, 0
	for i := range s.parts {
		part := &s.parts[i]
		part.lost = spanLosses{}
		for row < part.end {
			undecidedRows := s.undecidedRows[row:min(row+chunk, part.end)]
			addLosses(&part.lost, &needs, undecidedRows, rival, s.leads, s.rising, s.losses)
			row += len(undecidedRows)
			rival = int(undecidedRows[len(undecidedRows)-1].end)
		}
	}
}
