package metric

import (
	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/internal/numeric/vote"
)

const (
	// leastProbability keeps a row's log loss finite.
	leastProbability = 1e-15
	// logLossCeiling is above −ln(leastProbability).
	logLossCeiling = 35
)

func firstRankOnly(rank int) int64 {
	if rank == 1 {
		return vote.Unit
	}
	return 0
}

func logLoss(p *Predictions, row int) float64 {
	return -numeric.Log(max(p.Probability(row, int(p.Rows[row].Label)), leastProbability))
}

// brier is the squared distance of the probabilities from the true class's indicator. As in scikit-learn it is
// halved for two classes, whose two terms are equal.
func brier(p *Predictions, row int) (sum float64) {
	for class := range p.Classes {
		miss := p.Probability(row, class)
		if class == int(p.Rows[row].Label) {
			miss--
		}
		sum += float64(miss * miss)
	}
	if p.Classes == 2 {
		return sum / 2
	}
	return sum
}
