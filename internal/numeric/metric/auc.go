package metric

import (
	"cmp"
	"slices"
)

// chanceAUC stands in where no class has rows both inside and outside it.
const chanceAUC = 0.5

// positiveClasses returns the classes, from one up to another, that are set against the rest in turn.
func positiveClasses(classes int, positive *int) (from, to int) {
	switch {
	case positive != nil:
		return *positive, *positive + 1
	case classes == 2:
		return 1, 2 // the later by name, as in scikit-learn
	}
	return 0, classes
}

// pairs counts the pairs of a row inside a class and a row of the same stratum outside it. Each earns two halves
// if the first has the higher probability of the class, and one for a tie.
type pairs struct{ count, halves int }

func (p pairs) plus(q pairs) pairs  { return pairs{p.count + q.count, p.halves + q.halves} }
func (p pairs) minus(q pairs) pairs { return pairs{p.count - q.count, p.halves - q.halves} }

// area is NaN if there are no pairs.
func (p pairs) area() float64 { return float64(p.halves) / float64(2*p.count) }

func rocAUC(p *Predictions, positive *int) float64 {
	var areas mean
	strata := p.ByStratum()
	from, to := positiveClasses(p.Classes, positive)
	for class := from; class < to; class++ {
		var all pairs
		for _, rows := range strata {
			all = all.plus(pairsAmong(p, class, rows))
		}
		areas.add(all.area())
	}
	return areas.or(chanceAUC)
}

func pairsAmong(p *Predictions, class int, rows []int32) pairs {
	var inside, outside []float64
	for _, r := range rows {
		if int(p.Rows[r].Label) == class {
			inside = append(inside, p.Probability(int(r), class))
		} else {
			outside = append(outside, p.Probability(int(r), class))
		}
	}
	slices.Sort(inside)
	slices.Sort(outside)
	halves, below, notAbove := 0, 0, 0
	for _, x := range inside {
		for below < len(outside) && outside[below] < x {
			below++
		}
		for notAbove < len(outside) && outside[notAbove] <= x {
			notAbove++
		}
		halves += below + notAbove
	}
	return pairs{len(inside) * len(outside), halves}
}

func rocAUCWithout(p *Predictions, positive *int, blocks Blocks) []float64 {
	means := make([]mean, blocks.Count)
	strata := p.ByStratum()
	shares := make([]blockShare, blocks.Count)
	from, to := positiveClasses(p.Classes, positive)
	for class := from; class < to; class++ {
		var all pairs
		taken := make([]pairs, blocks.Count)
		for _, rows := range strata {
			all = all.plus(addPairsOfBlocks(taken, shares, p, class, rows, blocks.Of))
		}
		for block := range means {
			means[block].add(all.minus(taken[block]).area())
		}
	}
	without := make([]float64, blocks.Count)
	for block, areas := range means {
		without[block] = areas.or(chanceAUC)
	}
	return without
}

// A blockShare is a block's rows in one stratum: the probabilities of those inside a class, and how many are outside.
type blockShare struct {
	inside  []float64
	outside int
}

// addPairsOfBlocks returns the pairs among one stratum's rows, and adds to taken those that each block has a part in.
// These are the pairs of its outside rows and those of its inside rows, less the pairs that lie wholly in it and
// would count twice. Shares is scratch memory, which is zero before and after.
func addPairsOfBlocks(taken []pairs, shares []blockShare, p *Predictions, class int, rows, blockOf []int32) pairs {
	var inside []float64
	var present, outside []int32
	for _, r := range rows {
		share := &shares[blockOf[r]]
		if share.inside == nil && share.outside == 0 {
			present = append(present, blockOf[r])
		}
		if int(p.Rows[r].Label) == class {
			inside = append(inside, p.Probability(int(r), class))
			share.inside = append(share.inside, p.Probability(int(r), class))
		} else {
			outside = append(outside, r)
			share.outside++
		}
	}
	slices.Sort(inside)
	for _, block := range present {
		slices.Sort(shares[block].inside)
	}

	all := pairs{count: len(inside) * len(outside)}
	upTo := make([]int, 2*len(inside)+2) // upTo[h] will count the outside rows placed below h
	for _, r := range outside {
		x, own := p.Probability(int(r), class), shares[blockOf[r]].inside
		place := halvesBelow(inside, x)
		halves := 2*len(inside) - place
		all.halves += halves
		taken[blockOf[r]].halves += halves - (2*len(own) - halvesBelow(own, x))
		upTo[place+1]++
	}
	for place := range upTo[1:] {
		upTo[place+1] += upTo[place]
	}

	for _, block := range present {
		share := shares[block]
		for _, x := range share.inside {
			place := halvesBelow(inside, x)
			taken[block].halves += upTo[place] + upTo[place+1]
		}
		taken[block].count += all.count - (len(inside)-len(share.inside))*(len(outside)-share.outside)
		shares[block] = blockShare{}
	}
	return all
}

// halvesBelow counts two for each sorted value below x, and one for each equal to it.
func halvesBelow(sorted []float64, x float64) int {
	below, found := slices.BinarySearch(sorted, x)
	if !found {
		return 2 * below
	}
	equal, _ := slices.BinarySearchFunc(sorted[below:], x, func(value, x float64) int {
		return cmp.Or(cmp.Compare(value, x), -1)
	})
	return 2*below + equal
}
