package numeric

// Blend returns the mean of some lists, weighted in proportion to their parts. It is the one definition of how
// the models of a vote are blended, in a search and in a saved model alike. Lists whose part is 0 are not read,
// and a single one comes back unchanged. Some part must be above 0.
func Blend(lists [][]float64, parts []int) []float64 {
	total := 0
	for _, part := range parts {
		total += part
	}
	var terms []Scaled
	for i, part := range parts {
		if part > 0 {
			terms = append(terms, Scaled{X: lists[i], Weight: float64(part) / float64(total)})
		}
	}
	blend := make([]float64, len(terms[0].X))
	Sum(blend, terms)
	return blend
}
