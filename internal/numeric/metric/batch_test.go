package metric

import (
	"math/rand/v2"
	"testing"
)

func TestBatchesEarnThePointsOfTheirRows(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, d := range definitions {
		if d.ByBatch == nil {
			continue
		}
		for _, rows := range []int{1, 7, batchRows, 3*batchRows + 5} {
			m, p := Metric{Definition: d, Unit: 0x1p-7}, &Predictions{Classes: 3}
			if d.Target == Numbers {
				p.Classes = 1
			}
			for range rows {
				p.Rows = append(p.Rows, Row{Label: random.Int32N(int32(p.Classes))})
				p.Targets = append(p.Targets, 2*random.NormFloat64()) // some errors are above the ceiling
				for range p.Classes {
					p.Probabilities = append(p.Probabilities, []float64{0, 1, random.Float64()}[min(random.IntN(9), 2)])
				}
			}
			var want int64
			for row := range rows {
				want += m.rowPoints(p, row)
			}
			if got := m.Points(p); got != want {
				t.Errorf("%s of %d rows: %d points, want %d", d.Name, rows, got, want)
			}
		}
	}
}
