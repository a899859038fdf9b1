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
