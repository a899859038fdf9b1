package split

import (
	"math"
	"slices"

	"github.com/tandem-fs/tandem/internal/numeric"
)

// Quantiles gives each value its bin, from 0 to below n, where the bins have about as many of some rows each.
// Equal values share a bin.
func Quantiles(values []float64, rows []int, n int) []int32 {
	bins := make([]int32, len(values))
	if len(rows) == 0 {
		return bins
	}
	sorted := make([]float64, len(rows))
	for i, row := range rows {
		sorted[i] = values[row]
	}
	slices.Sort(sorted)
	tops := make([]float64, n-1) // of every bin but the last
	for bin := range tops {
		tops[bin] = sorted[((bin+1)*len(sorted)-1)/n]
	}
	for row, value := range values {
		bin, _ := slices.BinarySearch(tops, value)
		bins[row] = int32(bin)
	}
	return bins
}

// shuffled lists the rows of each stratum that has any.
type shuffled struct {
	strata [][]int
	rows   int
}

// shuffleStrata puts both the rows and the n strata in random order. So no stratum is
// favoured in rounding, and neither its number nor a stratum without rows has any effect.
func shuffleStrata(strata []int32, n int, random numeric.Stream) shuffled {
	rowsOf := make([][]int, n)
	var present []int32
	for _, row := range random.Permutation(len(strata)) {
		stratum := strata[row]
		if rowsOf[stratum] == nil {
			present = append(present, stratum)
		}
		rowsOf[stratum] = append(rowsOf[stratum], row)
	}
	s := shuffled{rows: len(strata)}
	for _, i := range random.Permutation(len(present)) {
		s.strata = append(s.strata, rowsOf[present[i]])
	}
	return s
}

// roundRobin gives each row a fold in turn, so that folds differ by at most one row, in each stratum and in all.
func roundRobin(s shuffled, folds int) []int {
	foldOf := make([]int, s.rows)
	next := 0
	for _, rows := range s.strata {
		for _, row := range rows {
			foldOf[row] = next
			next = (next + 1) % folds
		}
	}
	return foldOf
}

// holdOut gives 0 to a fraction of each stratum and 1 to the rest, which includes a row of every stratum.
// Each stratum rounds the way that keeps the total closest.
func holdOut(s shuffled, fraction float64) []int {
	parts := make([]int, s.rows)
	var seen, held int
	for _, rows := range s.strata {
		seen += len(rows)
		quota := float64(len(rows)) * fraction
		due := int(math.Round(float64(seen)*fraction)) - held
		n := min(max(due, int(quota)), int(math.Ceil(quota)), len(rows)-1)
		held += n
		for _, row := range rows[n:] {
			parts[row] = 1
		}
	}
	return parts
}
