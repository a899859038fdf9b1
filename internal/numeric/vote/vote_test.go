package vote

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// marginStyles are the ways in which margins get awkward.
var marginStyles = []func(*rand.Rand) float32{
	func(r *rand.Rand) float32 { return Margin(r.Float64(), r.Float64()) },
	func(r *rand.Rand) float32 { return Margin(r.Float64()*0.6, r.Float64()*0.5+0.5) },
	// Small whole ratios cross exactly on a step.
	func(r *rand.Rand) float32 { return Margin(float64(r.IntN(9))/8, float64(r.IntN(9))/8) },
	func(r *rand.Rand) float32 { return Margin(float64(r.IntN(101))/128, float64(r.IntN(101))/128) },
	// A hair to either side of such a crossing.
	func(r *rand.Rand) float32 {
		return Margin(float64(r.IntN(5))/4*(1-float64(r.IntN(3))*0x1p-24), float64(r.IntN(5))/4)
	},
	func(r *rand.Rand) float32 { return Margin(math.Exp(-120*r.Float64()), math.Exp(-120*r.Float64())) },
	func(r *rand.Rand) float32 { return []float32{-1, -1, 1, 0, smallestMargin, -smallestMargin}[r.IntN(6)] },
}

type trial struct {
	Scoring
	first  Voter
	second []Voter
}

// newTrial draws voters that share part of their margins, as the candidates of one step do.
func newTrial(t *testing.T, r *rand.Rand) trial {
	classes := []int{2, 2, 3, 6, 7, 9, 17, 2 + r.IntN(99)}[r.IntN(8)]
	rows := 1 + r.IntN(max(3, 700/classes))
	points := []Points{mrr(classes), mrr(classes), accuracy(classes)}[r.IntN(3)]
	styles := [2]int{r.IntN(len(marginStyles)), r.IntN(len(marginStyles))}
	draw := func(like []float32, share float64) []float32 {
		margins := make([]float32, rows*(classes-1))
		for i := range margins {
			margins[i] = marginStyles[styles[r.IntN(2)]](r)
			if r.Float64() < share {
				margins[i] = like[i]
			}
		}
		return margins
	}
	tr := trial{Scoring: randomScoring(r, points, rows), first: NewVoter(draw(nil, 0))}
	base, share := draw(nil, 0), []float64{0, 0.9, 0.99}[r.IntN(3)]
	for range []int{1, 3, 1 + r.IntN(Lanes), Lanes}[r.IntN(4)] {
		tr.second = append(tr.second, NewVoter(draw(base, share)))
	}
	return tr
}

// randomScoring sums the rows' points, or weighs those of a few parts, of which some may be empty.
func randomScoring(r *rand.Rand, points Points, rows int) Scoring {
	s := points.Sum(rows)
	if r.IntN(2) == 0 {
		return s
	}
	for range r.IntN(5) {
		s.Ends = append(s.Ends, r.IntN(rows+1))
	}
	slices.Sort(s.Ends)
	s.Total = func(earned []int64) (total int64) {
		for part, points := range earned {
			total += points / int64(part+1)
		}
		return total
	}
	return s
}

func forTrials(t *testing.T, n int, check func(*rand.Rand, trial) error) {
	t.Parallel()
	for seed := range uint64(n) {
		r := rand.New(rand.NewPCG(seed, 1))
		if err := check(r, newTrial(t, r)); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
	}
}

func TestReferenceOnAWorkedExample(t *testing.T) {
	// Row 1 is right from α = 0.26 on, as 0.25 is a tie; row 2 until 0.49; row 3 is always last.
	a := []float32{-0.75, -1, 0.5, -1, 0, 1}
	b := []float32{0.25, -1, -0.5, -1, 0, 1}
	points := mrr(3)
	if score, step := points.Sum(3).Reference(a, b); score != 2*Unit+Unit/3 || step != 26 {
		t.Errorf("got score %d at step %d", score, step)
	}
	if score := points.scoreAt(a, b, 50); score != Unit+Unit/2+Unit/3 {
		t.Errorf("got score %d at the tie", score)
	}
}

func TestSweepMatchesReference(t *testing.T) {
	forTrials(t, 600, func(_ *rand.Rand, tr trial) error {
		a, b := tr.first, tr.second[0]
		score, step := tr.Sweep(a, b)
		if wantScore, wantStep := tr.Reference(a.Margins, b.Margins); score != wantScore || step != wantStep {
			return fmt.Errorf("got %d at step %d, want %d at step %d", score, step, wantScore, wantStep)
		}
		if got, want := tr.Points.Score(a), tr.Points.scoreAt(a.Margins, b.Margins, Steps); got != want {
			return fmt.Errorf("one view scores %d, want %d", got, want)
		}
		return nil
	})
}

func TestScreenKeepsEveryPairThatReachesTheFloor(t *testing.T) {
	forTrials(t, 150, func(r *rand.Rand, tr trial) error {
		var scores []int64
		for _, b := range tr.second {
			score, _ := tr.Sweep(tr.first, b)
			scores = append(scores, score)
		}
		screen, panel := NewScreen(tr.Scoring), NewPanel(tr.second)
		for _, floor := range []int64{slices.Max(scores), scores[r.IntN(len(scores))]} {
			bounds := screen.Bounds(tr.first, panel, floor)
			for lane, score := range scores {
				if score >= floor && bounds[lane] < score {
					return fmt.Errorf("lane %d scores %d but is bounded by %d", lane, score, bounds[lane])
				}
			}
		}
		return nil
	})
}

func TestScreenRulesOutPairsJustBelowTheFloor(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	scoring := mrr(6).Sum(600)
	voters := make([]Voter, Lanes+1)
	for i := range voters {
		margins := make([]float32, 5*600)
		for j := range margins {
			margins[j] = marginStyles[1](r)
			if j%7 == 0 {
				margins[j] = float32(2*r.IntN(2) - 1) // certain, and so tied at α = ½ half the time
			}
		}
		voters[i] = NewVoter(margins)
	}
	var best int64
	for _, b := range voters[1:] {
		score, _ := scoring.Sweep(voters[0], b)
		best = max(best, score)
	}
	bounds := NewScreen(scoring).Bounds(voters[0], NewPanel(voters[1:]), best+1)
	if slices.Max(bounds[:]) != -1 {
		t.Errorf("no pair reaches the floor, yet the bounds are %v", bounds)
	}
}

func TestMarginsFromPlanesAndRowsFollowTheDefinition(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		rows, classes := 1+r.IntN(40), 2+r.IntN(11)
		byRow := make([]float64, rows*classes)
		byClass := make([]float64, rows*classes)
		labels := make([]int32, rows)
		var want []float32
		for row := range rows {
			p := byRow[row*classes:][:classes]
			for class := range p {
				p[class] = []float64{0, 0.5, 5e-324, 0x1p-100, r.Float64(), math.Exp(-100 * r.Float64())}[r.IntN(6)]
				byClass[class*rows+row] = p[class]
			}
			labels[row] = r.Int32N(int32(classes))
			for class := range p {
				if class != int(labels[row]) {
					want = append(want, Margin(p[class], p[labels[row]]))
				}
			}
		}
		const guard = 7
		want = append(want, guard)
		sameBits := func(x, y float32) bool { return math.Float32bits(x) == math.Float32bits(y) }
		got := slices.Repeat([]float32{guard}, len(want))
		FromPlanes(got, byClass, labels, classes)
		if !slices.EqualFunc(got, want, sameBits) {
			t.Fatalf("from planes: got %v, want %v", got, want)
		}
		FromRows(got, byRow, labels, classes)
		if !slices.EqualFunc(got, want, sameBits) {
			t.Fatalf("from rows: got %v, want %v", got, want)
		}
	}
}

func TestMarginKeepsTheSignOfATinyLead(t *testing.T) {
	if got := Margin(1e-300, 2e-300); got != -smallestMargin {
		t.Errorf("got %g", got)
	}
	if got := Margin(math.Copysign(0, -1), 0); math.Float32bits(got) != 0 {
		t.Errorf("a tie gives %g", got)
	}
}

func mrr(classes int) Points {
	points := make(Points, classes)
	for ahead := range points {
		points[ahead] = Unit / int64(ahead+1)
	}
	return points
}

func accuracy(classes int) Points { return append(Points{Unit}, make(Points, classes-1)...) }
