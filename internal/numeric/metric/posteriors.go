package metric

// ProbabilitiesOf returns those of each of some posteriors.
func ProbabilitiesOf(posteriors []Posterior) [][]float64 {
	lists := make([][]float64, len(posteriors))
	for i, p := range posteriors {
		lists[i] = p.probabilities
	}
	return lists
}
