package vote

// Mix returns a rival's margin in the vote at step t. Both products are exact, so its sign is too.
func Mix(a, b float32, t int) float64 {
	return float64(float64(t)*float64(a)) + float64(float64(Steps-t)*float64(b))
}

// scoreAt returns the score of the vote at step t.
func (p Points) scoreAt(a, b []float32, t int) int64 {
	var score int64
	for row := 0; row < len(a); row += p.rivals() {
		ahead := 0
		for i := row; i < row+p.rivals(); i++ {
			if Mix(a[i], b[i], t) >= 0 {
				ahead++
			}
		}
		score += p[ahead]
	}
	return score
}

// Reference returns the best score of a pair and the first step that reaches it, by trying them all.
func (s Scoring) Reference(a, b []float32) (score int64, step int) {
	for t := 0; t <= Steps; t++ {
		var earned []int64
		from := 0
		for _, end := range s.Ends {
			to := end * s.Points.rivals()
			earned = append(earned, s.Points.scoreAt(a[from:to], b[from:to], t))
			from = to
		}
		if total := s.total(earned); total > score {
			score, step = total, t
		}
	}
	return score, step
}
