package stats

// Stability returns the index of Nogueira, Sechidis and Brown (2018), given how many of two or more trials
// selected each candidate. It is one less the ratio of the selections' variance to that of random selections
// of their mean size. It returns nil if every trial took all the candidates, or none.
func Stability(counts []int, trials int) *float64 {
	selected, disagreeing := 0, 0
	for _, count := range counts {
		selected += count
		disagreeing += count * (trials - count)
	}
	cells := len(counts) * trials
	if selected == 0 || selected == cells {
		return nil
	}
	return new(1 - float64(disagreeing)*float64(cells)/(float64(trials-1)*float64(selected)*float64(cells-selected)))
}
