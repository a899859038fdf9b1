package stats

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/tandem-fs/tandem/internal/numeric/metric"
)

// sites returns predictions of two classes in folds with unequal class shares. Each fold's probabilities follow its
// share, which is no skill, and lean so far towards each row's label, which is.
func sites(seed uint64, folds, rows int, lean float64) *metric.Predictions {
	r := rand.New(rand.NewPCG(seed, 0))
	var truth metric.Truth
	var probabilities []float64
	for fold := range folds {
		share := 0.3 + 0.4*r.Float64()
		labels := []int32{0, 1}
		for len(labels) < rows {
			labels = append(labels, int32(r.Float64()+share))
		}
		for _, label := range labels {
			x := share + 0.4*(r.Float64()-0.5) + lean*(float64(label)-0.5)
			probabilities = append(probabilities, 1-x, x)
		}
		truth.AddFold(labels, nil, int32(fold+1))
	}
	p := &metric.Predictions{Classes: 2}
	p.Add(truth, []metric.Posterior{metric.NewPosterior(probabilities, truth.Labels, 2)}, 0)
	return p
}

func TestSkillIsTheGainOverDealingPredictionsAtRandom(t *testing.T) {
	p := sites(1, 3, 7, 0.1)
	var want float64
	for _, stratum := range p.ByStratum() {
		for _, row := range stratum {
			label := int(p.Rows[row].Label)
			want += p.Probability(int(row), label)
			for _, other := range stratum {
				want -= p.Probability(int(other), label) / float64(len(stratum))
			}
		}
	}
	if got := sampleOf(21, 21).Skill(p).Value; math.Abs(got-want/21) > 1e-12 {
		t.Errorf("got %v, want %v", got, want/21)
	}
}

func TestSkillIsFoundAtItsLevel(t *testing.T) {
	const seeds, rows = 2000, 120
	sample := sampleOf(rows, rows)
	for _, folds := range []int{1, 6, rows / 2} {
		found := func(lean float64) (jobs int) {
			for seed := range uint64(seeds) {
				if sample.Skill(sites(seed, folds, rows/folds, lean)).P <= Level {
					jobs++
				}
			}
			return jobs
		}
		// One side of a two-sided test is 50 of the seeds, give or take 7.
		if noise, signal := found(0), found(0.15); noise < 25 || noise > 75 || signal < seeds*9/10 {
			t.Errorf("%d folds: skill is found in %d seeds of noise and %d of a signal", folds, noise, signal)
		}
	}
}

// A model that is surer of the common class in a few rows is usually right in all of them, by chance alone.
func TestARareFeatureThatMissesARareClassIsNoSkill(t *testing.T) {
	const seeds = 400
	for name, d := range map[string]draw{
		"rows":  {rows: 300, unitSize: 1, classShare: 0.05, featureShare: 0.95},
		"units": {rows: 600, unitSize: 4, classShare: 0.1, featureShare: 0.92, labelFollows: true, modelFollows: true},
	} {
		found := func(skill float64) (jobs int) {
			r := rand.New(rand.NewPCG(1, 2))
			d.skill = skill
			for range seeds {
				if p, units := d.predictions(r); NewSample(units, 0, 1).Skill(p).P <= Level {
					jobs++
				}
			}
			return jobs
		}
		if noise, signal := found(0), found(0.9); noise > seeds*Level || signal < seeds*9/10 {
			t.Errorf("%s: skill is found in %d of %d seeds of noise and %d of a signal", name, noise, seeds, signal)
		}
	}
}

func TestConstantPredictionsHaveNoSkill(t *testing.T) {
	p := &metric.Predictions{Classes: 3}
	p.AddConstant(metric.Truth{Labels: []int32{0, 1, 2, 2, 1, 0, 0}}, []float64{0.1, 0.7, 0.2})
	if got := sampleOf(7, 7).Skill(p); got != (Skill{0, 1}) {
		t.Errorf("got %+v", got)
	}
}

func TestSkillInNumbersIsTheirCovariance(t *testing.T) {
	truth := metric.Truth{Labels: make([]int32, 4), Targets: []float64{1, 2, 3, 6}}
	p := &metric.Predictions{Classes: 1}
	p.Add(truth, []metric.Posterior{metric.NewPosterior([]float64{10, 10, 12, 16}, truth.Labels, 1)}, 0)
	if got := sampleOf(4, 4).Skill(p).Value; got != (4+2+0+12)/4.0 {
		t.Errorf("got %v", got)
	}
}
