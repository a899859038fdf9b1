package metric

import (
	"cmp"
	"slices"
)

// chanceAUC stands in where no class has rows both inside and outside it.
const chanceAUC = 0.5

// rankedClasses returns the classes, from one up to another, whose areas are averaged.
func rankedClasses(p *Predictions, positive *int) (from, to int) {
	switch {
	case positive != nil:
		return *positive, *positive + 1
	case p.Classes == 2:
		return 1, 2 // the other class would give the same area
	}
	return 0, p.Classes
}

func rocAUC(p *Predictions, positive *int) float64 {
	var areas mean
	from, to := rankedClasses(p, positive)
	for class := from; class < to; class++ {
		areas.add(area(p, class))
	}
	return areas.or(chanceAUC)
}

// area returns how often a row of the class has a higher probability of it than another row has. A tie is half.
func area(p *Predictions, class int) float64 {
	var inside, outside []float64
	for r, row := range p.Rows {
		if int(row.Label) == class {
			inside = append(inside, p.Probability(r, class))
		} else {
			outside = append(outside, p.Probability(r, class))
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
	return float64(halves) / (2 * float64(len(inside)) * float64(len(outside)))
}

func rocAUCWithout(p *Predictions, positive *int, blocks Blocks) []float64 {
	means := make([]mean, blocks.Count)
	from, to := rankedClasses(p, positive)
	for class := from; class < to; class++ {
		for block, area := range areasWithout(p, class, blocks) {
			means[block].add(area)
		}
	}
	without := make([]float64, blocks.Count)
	for block, areas := range means {
		without[block] = areas.or(chanceAUC)
	}
	return without
}

// areasWithout gives a class's area without each block. The area counts the pairs of a row inside the class and
// one outside: two halves if they are in the right order, and one for a tie. A block takes with it the pairs of
// its outside rows and those of its inside rows, less the pairs that lie wholly in it and would be taken twice.
func areasWithout(p *Predictions, class int, blocks Blocks) []float64 {
	var inside []float64
	insideOf := make([][]float64, blocks.Count)
	for r, row := range p.Rows {
		if int(row.Label) == class {
			inside = append(inside, p.Probability(r, class))
			insideOf[blocks.Of[r]] = append(insideOf[blocks.Of[r]], p.Probability(r, class))
		}
	}
	slices.Sort(inside)
	for _, own := range insideOf {
		slices.Sort(own)
	}

	halves := 0
	taken := make([]int, blocks.Count)
	outsideOf := make([]int, blocks.Count)
	upTo := make([]int, 2*len(inside)+2) // upTo[h] will count the outside rows placed below h
	for r, row := range p.Rows {
		if int(row.Label) == class {
			continue
		}
		x, block := p.Probability(r, class), blocks.Of[r]
		place, own := halvesBelow(inside, x), insideOf[block]
		ordered := 2*len(inside) - place
		halves += ordered
		taken[block] += ordered - (2*len(own) - halvesBelow(own, x))
		outsideOf[block]++
		upTo[place+1]++
	}
	for place := range upTo[1:] {
		upTo[place+1] += upTo[place]
	}

	areas := make([]float64, blocks.Count)
	for block, own := range insideOf {
		for _, x := range own {
			place := halvesBelow(inside, x)
			taken[block] += upTo[place] + upTo[place+1]
		}
		pairs := (len(inside) - len(own)) * (len(p.Rows) - len(inside) - outsideOf[block])
		areas[block] = float64(halves-taken[block]) / float64(2*pairs)
	}
	return areas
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
