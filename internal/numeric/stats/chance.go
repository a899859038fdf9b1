package stats

import (
	"math"

	"github.com/tandem-fs/tandem/internal/numeric/metric"
)

// Skill says whether predictions have anything to do with their rows' labels.
//
// Beating a baseline does not show that. A model of pure noise that names every class has a higher macro F1 than
// one that names the commonest, and a lower accuracy. Both differences are real, and neither is a finding.
type Skill struct {
	// Value is the mean probability that rows get of their true class, less what they would get if the
	// predictions of each stratum were dealt to its rows at random. For numbers it is the covariance of
	// prediction and target within the strata.
	Value float64 `json:"value"`
	// P is the two-sided p-value of that being 0, or 1 if it is negative. Cross-validation makes it so by itself.
	P float64 `json:"p"`
}

// normalDegrees make Student's distribution all but normal.
const normalDegrees = 1000

// Skill tests some predictions, which list the sample's rows.
func (s *Sample) Skill(p *metric.Predictions) Skill {
	rows := float64(len(p.Rows))
	terms, spread := covarianceTerms(p)
	var value float64
	for _, term := range terms {
		value += term
	}
	value /= rows
	if value <= 0 {
		return Skill{value, 1}
	}
	influence := make(Influence, s.blocks)
	scale := float64(s.blocks) / rows * s.inflation()
	for row, block := range s.blockOf {
		influence[block] += float64((terms[row] - value) * spread[row] * scale)
	}
	// The rows' own spread is far too low if a rare feature happens to miss a rare class, which Evidence allows for.
	byEvidence := studentTails(Evidence(p, s.unitOf, s.overlap), normalDegrees)
	return Skill{value, max(tTest(value, influence), byEvidence)}
}

// covarianceTerms returns each row's product of the deviations of truth and prediction from its stratum's means.
// The m terms of a stratum share those means, so their sum varies m/(m−1) times as much as that of independent
// ones. Spread has the root of that factor.
func covarianceTerms(p *metric.Predictions) (terms, spread []float64) {
	terms = make([]float64, len(p.Rows))
	spread = make([]float64, len(p.Rows))
	truths, predictions := centredByStratum(p)
	for _, stratum := range p.ByStratum() {
		size := float64(len(stratum))
		for _, row := range stratum {
			at := int(row) * p.Classes
			terms[row] = dot(truths[at:at+p.Classes], predictions[at:at+p.Classes])
			spread[row] = math.Sqrt(size / max(size-1, 1))
		}
	}
	return terms, spread
}

// truthOf returns what one of a row's outputs should have been.
func truthOf(p *metric.Predictions, row int32, class int) float64 {
	switch {
	case p.Targets != nil:
		return p.Targets[row]
	case int(p.Rows[row].Label) == class:
		return 1
	}
	return 0
}

// centre takes their mean off some values. Measuring from the first makes equal values exactly 0.
func centre(values []float64) {
	first, sum := values[0], 0.0
	for _, value := range values {
		sum += value - first
	}
	for i, value := range values {
		values[i] = value - first - sum/float64(len(values))
	}
}
