package metric

import (
	"flag"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tandem-fs/tandem/internal/numeric/vote"
)

var trials = flag.Int("trials", 200, "how many random pairs each metric sweeps")

func pick[T any](r *rand.Rand, values ...T) T { return values[r.IntN(len(values))] }

// A votingPair is two candidates' predictions of some rows.
type votingPair struct {
	truth         Truth
	classes       int
	first, second []float64
}

// randomTruth has rare and absent classes, and strata that may lack a class or lie apart.
func randomTruth(r *rand.Rand, rows, classes int) Truth {
	var truth Truth
	skew, strata := pick(r, 1.0, 1, 4), pick[int32](r, 1, 1, 3)
	for range rows {
		truth.Labels = append(truth.Labels, int32(math.Pow(r.Float64(), skew)*float64(classes)))
		truth.Strata = append(truth.Strata, r.Int32N(strata))
	}
	return truth
}

// randomProbabilities range from all but level to certain, and from useless to perfect. Coarse scores make ties
// within and between rows, which a slight jitter turns into leads as small as the rounding.
func randomProbabilities(r *rand.Rand, labels []int32, classes int) (all []float64) {
	skill, sharpness := pick(r, -1.0, 0, 1, 1, 2, 5), pick(r, 0, 1e-7, 1, 1, 1, 3, 20, 400)
	coarse, jitter := r.IntN(2) == 0, pick(r, 0, 0, 1e-16, 1e-8)
	for _, label := range labels {
		row := make([]float64, classes)
		for class := range row {
			row[class] = r.NormFloat64()
			if coarse {
				row[class] = math.Round(row[class]) + jitter*float64(r.IntN(3))
			}
		}
		row[label] += skill
		top, sum := slices.Max(row), 0.0
		for class := range row {
			row[class] = math.Exp(sharpness * (row[class] - top))
			sum += row[class]
		}
		for _, p := range row {
			all = append(all, p/sum)
		}
	}
	return all
}

func randomPairOfClasses(r *rand.Rand) votingPair {
	p := votingPair{classes: pick(r, 2, 2, 3, 4, 9)}
	p.truth = randomTruth(r, 1+r.IntN(pick(r, 6, 40, 40, 150)), p.classes)
	p.first = randomProbabilities(r, p.truth.Labels, p.classes)
	p.second = randomProbabilities(r, p.truth.Labels, p.classes)
	shared := pick(r, 0, 0, 0, 0.5, 1)
	for from := 0; from < len(p.first); from += p.classes {
		if r.Float64() < shared {
			copy(p.second[from:from+p.classes], p.first[from:])
		}
	}
	return p
}

func randomPairOfNumbers(r *rand.Rand) votingPair {
	rows, offset, scale := 2+r.IntN(40), pick(r, 0, 0, 1e6, 1e13), pick(r, 1, 1e-9, 1e9)
	noise, apart := pick(r, 0, 1e-9, 1, 1, 300, 1e4), pick(r, 0, 1e-9, 0.1, 1, 1, 500, 1e200)
	p := votingPair{truth: Truth{Labels: make([]int32, rows)}, classes: 1}
	for row := range rows {
		p.truth.Targets = append(p.truth.Targets, scale*(offset+r.NormFloat64()))
		p.first = append(p.first, p.truth.Targets[row]+scale*noise*r.NormFloat64())
		p.second = append(p.second, p.first[row]+scale*apart*r.NormFloat64())
	}
	if r.IntN(2) == 0 {
		p.first, p.second = p.second, p.first
	}
	return p
}

// sweepsOf returns the plain loop's result for a pair, and the way that a search takes to it.
func sweepsOf(m Metric, p votingPair) (want int64, wantAlpha int, sweep func(floor int64) (int64, int)) {
	a, b := NewPosterior(p.first, p.truth.Labels, p.classes), NewPosterior(p.second, p.truth.Labels, p.classes)
	want, wantAlpha = m.Sweep(&Predictions{Classes: p.classes}, p.truth, a, b)
	if !m.ReadsMargins() {
		s := m.NewSweeper(p.truth, p.classes)
		if order, ok := s.(*orderSweeper); ok && len(p.first)%7 == 0 {
			order.mostPairs = 0 // as if there were too many rows to count
		}
		first, second := s.Prepare(p.first), s.Prepare(p.second)
		return want, wantAlpha, func(floor int64) (int64, int) { return s.Sweep(first, second, floor) }
	}
	s := m.RankScoring(p.truth.Labels, p.classes)
	first, second := s.Voter(a.margins), s.Voter(b.margins)
	screen, panel := vote.NewScreen(s.Scoring), vote.NewPanel([]vote.Voter{second})
	return want, wantAlpha, func(floor int64) (int64, int) {
		if screen.Bounds(first, panel, floor)[0] < want {
			return RuledOut, 0
		}
		return s.Sweep(first, second)
	}
}

func TestEverySweepAgreesWithThePlainLoop(t *testing.T) {
	for _, d := range definitions {
		t.Run(d.Name, func(t *testing.T) {
			t.Parallel()
			for seed := range uint64(*trials) {
				r := rand.New(rand.NewPCG(seed, 5))
				m, p := Metric{Definition: d}, randomPairOfClasses(r)
				if d.Target == Numbers {
					p = randomPairOfNumbers(r)
					m.Unit = UnitOf(p.truth.Targets)
				} else if r.IntN(3) == 0 {
					m.Positive = new(r.IntN(p.classes))
				}
				want, wantAlpha, sweep := sweepsOf(m, p)
				for _, floor := range []int64{0, want - want/50, want} {
					if got, alpha := sweep(floor); got != want || alpha != wantAlpha {
						t.Fatalf("seed %d, floor %d: got %d at %d, want %d at %d", seed, floor, got, alpha, want, wantAlpha)
					}
				}
				if got, _ := sweep(want + 1); got > want {
					t.Fatalf("seed %d: got %d, more than the best of %d", seed, got, want)
				}
			}
		})
	}
}

// skilledPair has views that are both of some use, and each of its own mind.
func skilledPair(r *rand.Rand, target Target) votingPair {
	const rows = 400
	if target == Numbers {
		p := votingPair{truth: Truth{Labels: make([]int32, rows)}, classes: 1}
		for row := range rows {
			p.truth.Targets = append(p.truth.Targets, r.NormFloat64())
			p.first = append(p.first, p.truth.Targets[row]+r.NormFloat64())
			p.second = append(p.second, p.truth.Targets[row]+r.NormFloat64())
		}
		return p
	}
	p := votingPair{classes: 2}
	for range rows {
		label := r.Int32N(2)
		p.truth.Labels = append(p.truth.Labels, label)
		for _, view := range []*[]float64{&p.first, &p.second} {
			chance := 1 / (1 + math.Exp(r.NormFloat64()+1-2*float64(label)))
			*view = append(*view, 1-chance, chance)
		}
	}
	return p
}

func TestBoundsRuleOutAPairJustBelowTheFloor(t *testing.T) {
	for _, d := range definitions {
		m, p := Metric{Definition: d}, skilledPair(rand.New(rand.NewPCG(1, 6)), d.Target)
		amount := 1e-4
		if _, counts := m.NewSweeper(p.truth, p.classes).(*countsSweeper); counts {
			// Its bound gives away every row on which the views differ.
			copy(p.second[40:], p.first[40:])
			amount = 0.1
		}
		best, _, sweep := sweepsOf(m, p)
		if got, _ := sweep(best + Whole(amount)*int64(len(p.truth.Labels))); got != RuledOut {
			t.Errorf("%s: a pair that is %v below the floor was scored", d.Name, amount)
		}
	}
}
