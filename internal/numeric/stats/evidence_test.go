package stats

import (
	"math/rand/v2"
	"testing"

	"github.com/tandem-fs/tandem/internal/numeric/metric"
)

// A draw makes the predictions of one model of two classes. Label and prediction are drawn anew for each unit
// if they follow the units, and else for each row.
type draw struct {
	rows, unitSize             int
	classShare, featureShare   float64
	labelFollows, modelFollows bool
	// skill is how often the model is told the label.
	skill float64
}

func (d draw) evidence(r *rand.Rand) float64 {
	p, units := d.predictions(r)
	return Evidence(p, units, 0)
}

func (d draw) predictions(r *rand.Rand) (p *metric.Predictions, units []int32) {
	p = &metric.Predictions{Classes: 2}
	var label, guess int32
	flip := func(share float64) int32 {
		if r.Float64() < share {
			return 1
		}
		return 0
	}
	for row := range d.rows {
		if !d.labelFollows || row%d.unitSize == 0 {
			label = flip(d.classShare)
		}
		if !d.modelFollows || row%d.unitSize == 0 {
			guess = flip(d.featureShare)
		}
		if r.Float64() < d.skill {
			guess = label
		}
		p.Rows = append(p.Rows, metric.Row{Label: label})
		p.Probabilities = append(p.Probabilities, 0.7-0.4*float64(guess), 0.3+0.4*float64(guess))
		units = append(units, int32(row/d.unitSize))
	}
	return p, units
}

func TestTheEvidenceOfNoiseHasNoHeavierTailThanANormalDeviate(t *testing.T) {
	for name, d := range map[string]draw{
		"balanced":                 {rows: 100, unitSize: 1, classShare: 0.5, featureShare: 0.5},
		"a feature misses a class": {rows: 500, unitSize: 1, classShare: 0.06, featureShare: 0.1},
		"two rare things meet":     {rows: 200, unitSize: 1, classShare: 0.02, featureShare: 0.01},
		"both follow the units": {
			rows: 200, unitSize: 10, classShare: 0.5, featureShare: 0.5, labelFollows: true, modelFollows: true,
		},
	} {
		r, high := rand.New(rand.NewPCG(1, 2)), 0
		for range 1500 {
			if d.evidence(r) > 3 {
				high++
			}
		}
		if high > 6 { // 2 are expected
			t.Errorf("%s: %d of 1,500 lie above 3", name, high)
		}
	}
}

func TestAFewLargeUnitsDoNotHideSkillWithinThem(t *testing.T) {
	d := draw{rows: 400, unitSize: 100, classShare: 0.5, featureShare: 0.5, skill: 0.4}
	if got := d.evidence(rand.New(rand.NewPCG(1, 2))); got < 6 || got > 10 { // 0.4·√400 is 8
		t.Errorf("got %v", got)
	}
}
