package metric

// Blocks sort rows into the sets that a jackknife leaves out in turn.
type Blocks struct {
	Count int
	// Of gives each row's block.
	Of []int32
}

// WithoutEach returns the metric of some predictions without each block in turn.
func (m Metric) WithoutEach(p *Predictions, blocks Blocks) []float64 {
	switch {
	case m.Overall == nil:
		return m.subtractEach(p, blocks)
	case m.LeaveOut != nil:
		return m.LeaveOut(p, m.Positive, blocks)
	}
	return m.rescoreWithoutEach(p, blocks)
}

// subtractEach serves the metrics that are a mean over rows.
func (m Metric) subtractEach(p *Predictions, blocks Blocks) []float64 {
	var total int64
	points := make([]int64, blocks.Count)
	rows := make([]int, blocks.Count)
	var totalExcess float64
	excesses := make([]float64, blocks.Count)
	for row, block := range blocks.Of {
		earned := m.rowPoints(p, row)
		total += earned
		points[block] += earned
		rows[block]++
		if earned == 0 && m.Target == Numbers {
			excess := m.excess(m.ByRow(p, row))
			totalExcess += excess
			excesses[block] += excess
		}
	}
	without := make([]float64, blocks.Count)
	for block := range without {
		left := len(p.Rows) - rows[block]
		without[block] = m.Value(total-points[block], left) + (totalExcess-excesses[block])/float64(left)
	}
	return without
}

// rescoreWithoutEach is the plain twin of the other ways. It scores the rows once for every block.
func (m Metric) rescoreWithoutEach(p *Predictions, blocks Blocks) []float64 {
	without := make([]float64, blocks.Count)
	rest := &Predictions{Classes: p.Classes, TiesByName: p.TiesByName}
	var rows []int32
	for block := range without {
		rows = rows[:0]
		for row, own := range blocks.Of {
			if int(own) != block {
				rows = append(rows, int32(row))
			}
		}
		rest.Reset()
		rest.AddFrom(p, rows)
		without[block] = m.Of(rest)
	}
	return without
}
