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
	// predictions of each stratum were dealt to its rows at random.
	Value float64 `json:"value"`
	// P is the two-sided p-value of that being 0, or 1 if it is negative. Cross-validation makes it so by itself.
	P float64 `json:"p"`
}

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
	scale := float64(s.blocks) / rows * s.inflation
	for row, block := range s.blockOf {
		influence[block] += float64((terms[row] - value) * spread[row] * scale)
	}
	return Skill{value, tTest(value, influence)}
}

// covarianceTerms returns each row's Σ (y − ȳ)(p − p̄) over the classes, where y is 1 for its true class and the means
// are its stratum's. The m terms of a stratum share those means, so their sum varies m/(m−1) times as much as
// that of independent ones. Spread has the root of that factor.
func covarianceTerms(p *metric.Predictions) (terms, spread []float64) {
	terms = make([]float64, len(p.Rows))
	spread = make([]float64, len(p.Rows))
	shares := make([]float64, p.Classes)
	means := make([]float64, p.Classes)
	for _, stratum := range p.ByStratum() {
		size := float64(len(stratum))
		// Measuring from the first row makes the terms of constant predictions exactly 0.
		offset := func(row int32, class int) float64 {
			return p.Probability(int(row), class) - p.Probability(int(stratum[0]), class)
		}
		clear(shares)
		clear(means)
		for _, row := range stratum {
			shares[p.Rows[row].Label] += 1 / size
			for class := range means {
				means[class] += offset(row, class) / size
			}
		}
		for _, row := range stratum {
			label := int(p.Rows[row].Label)
			terms[row] = offset(row, label) - means[label]
			for class, share := range shares {
				terms[row] -= float64(share * (offset(row, class) - means[class]))
			}
			spread[row] = math.Sqrt(size / max(size-1, 1))
		}
	}
	return terms, spread
}
