package metric

import (
	"cmp"
	"slices"
)

// averagePrecision is the mean, over the rows of a class, of the precision among the rows of the same stratum
// that get at least as high a probability of it.
func averagePrecision(p *Predictions, positive *int) float64 {
	var figures mean
	strata := p.ByStratum()
	from, to := positiveClasses(p.Classes, positive)
	for class := from; class < to; class++ {
		var sum, positives float64
		for _, rows := range strata {
			for _, t := range thresholds(p, class, rows, nil) {
				sum += t.gained * t.inside / t.rows
				positives += t.gained
			}
		}
		figures.add(sum / positives)
	}
	return figures.or(0)
}

// A threshold is a probability that some rows of the class have.
type threshold struct {
	// gained counts those rows. rows counts all that have as much or more, and inside those of them in the class.
	gained, inside, rows float64
}

// thresholds lists them from the highest down. If firstOf is not nil, it gets the first threshold that each row reaches.
func thresholds(p *Predictions, class int, rows []int32, firstOf []int32) (all []threshold) {
	var levels []float64
	for _, r := range rows {
		if int(p.Rows[r].Label) == class {
			levels = append(levels, p.Probability(int(r), class))
		}
	}
	descending := func(x, y float64) int { return cmp.Compare(y, x) }
	slices.SortFunc(levels, descending)
	levels = slices.Compact(levels)
	all = make([]threshold, len(levels)+1) // the last takes the rows that reach none
	for _, r := range rows {
		first, _ := slices.BinarySearchFunc(levels, p.Probability(int(r), class), descending)
		all[first].rows++
		if int(p.Rows[r].Label) == class {
			all[first].gained++
		}
		if firstOf != nil {
			firstOf[r] = int32(first)
		}
	}
	var above threshold
	for i := range all {
		all[i].inside = above.inside + all[i].gained
		all[i].rows += above.rows
		above = all[i]
	}
	return all[:len(levels)]
}

// averagePrecisionWithout sorts once. Leaving out a block then costs a pass over the thresholds of each stratum that it
// has rows in.
func averagePrecisionWithout(p *Predictions, positive *int, blocks Blocks) []float64 {
	means := make([]mean, blocks.Count)
	strata := p.ByStratum()
	firstOf := make([]int32, len(p.Rows))
	from, to := positiveClasses(p.Classes, positive)
	for class := from; class < to; class++ {
		var sum, positives float64
		changes := make([]struct{ sum, positives float64 }, blocks.Count)
		for _, rows := range strata {
			all := thresholds(p, class, rows, firstOf)
			whole, count := sumPrecisions(all, nil, nil, nil)
			sum += whole
			positives += count
			rows = slices.Clone(rows)
			slices.SortFunc(rows, func(a, b int32) int {
				return cmp.Or(cmp.Compare(blocks.Of[a], blocks.Of[b]), cmp.Compare(firstOf[a], firstOf[b]))
			})
			isInside := func(r int32) bool { return int(p.Rows[r].Label) == class }
			for len(rows) > 0 {
				block, size := blocks.Of[rows[0]], 1
				for size < len(rows) && blocks.Of[rows[size]] == block {
					size++
				}
				rest, left := sumPrecisions(all, rows[:size], firstOf, isInside)
				changes[block].sum += rest - whole
				changes[block].positives += left - count
				rows = rows[size:]
			}
		}
		for block, change := range changes {
			if left := positives + change.positives; left > 0 {
				means[block].add((sum + change.sum) / left)
			}
		}
	}
	without := make([]float64, blocks.Count)
	for block, figures := range means {
		without[block] = figures.or(0)
	}
	return without
}

// sumPrecisions sums the precision at each row of the class, and counts those rows. It leaves out some rows,
// which are in the order of their first thresholds.
func sumPrecisions(all []threshold, out, firstOf []int32, isInside func(int32) bool) (sum, positives float64) {
	var gone threshold
	for i, t := range all {
		for ; len(out) > 0 && int(firstOf[out[0]]) == i; out = out[1:] {
			gone.rows++
			if isInside(out[0]) {
				gone.inside++
				t.gained--
			}
		}
		if t.gained > 0 {
			sum += t.gained * (t.inside - gone.inside) / (t.rows - gone.rows)
			positives += t.gained
		}
	}
	return sum, positives
}
