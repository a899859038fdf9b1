package metric

import (
	"math"

	"github.com/tandem-fs/tandem/internal/numeric"
	"github.com/tandem-fs/tandem/internal/numeric/vote"
)

// batchRows is how many rows' values are worked out at once.
const batchRows = 256

// batchPoints is Points for a loss that has ByBatch.
func (m Metric) batchPoints(p *Predictions) (points int64) {
	// The largest number below a half: adding it and cutting off the rest rounds as Whole does, for no negative value.
	const nearlyHalf = 0.49999999999999994
	buffer := make([]float64, batchRows)
	ceiling, unit := m.Ceiling, m.unit()
	for from := 0; from < len(p.Rows); from += batchRows {
		values := buffer[:min(batchRows, len(p.Rows)-from)]
		m.ByBatch(values, p, from)
		for _, value := range values {
			if saved := ceiling - value/unit; saved > 0 {
				points += int64(float64(saved*vote.Unit) + nearlyHalf)
			}
		}
	}
	return points
}

func logLosses(dst []float64, p *Predictions, from int) {
	classes := p.Classes
	probabilities, rows := p.Probabilities[from*classes:], p.Rows[from:][:len(dst)]
	for i := range dst {
		dst[i] = probabilities[i*classes+int(rows[i].Label)]
	}
	numeric.Logs(dst, leastProbability)
	numeric.Sum(dst, []numeric.Scaled{{X: dst, Weight: -1}})
}

func absoluteErrors(dst []float64, p *Predictions, from int) {
	predicted, targets := p.Probabilities[from:][:len(dst)], p.Targets[from:][:len(dst)]
	for i := range dst {
		dst[i] = math.Abs(predicted[i] - targets[i])
	}
}
