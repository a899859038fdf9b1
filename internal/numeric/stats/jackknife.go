package stats

import (
	"cmp"
	"math"
	"slices"

	"github.com/tandem-fs/tandem/internal/numeric/metric"
)

// Influence returns the pull of each block on a metric of a card, which lists the sample's rows.
// It costs about as much as scoring the card once.
func (s *Sample) Influence(m metric.Metric, card *metric.Card) Influence {
	return s.influence(s.withoutEach(m, card))
}

// withoutEach returns the metric of the card without each block in turn.
func (s *Sample) withoutEach(m metric.Metric, card *metric.Card) []float64 {
	switch m.Name {
	case metric.BalancedAccuracy:
		return s.fromTallies(card, func(t tally) float64 { return float64(t.right) / float64(t.rows) })
	case metric.MacroF1:
		return s.fromTallies(card, func(t tally) float64 { return float64(2*t.right) / float64(t.rows+t.predicted) })
	case metric.ROCAUC:
		first, classes := 0, card.Classes
		if m.Positive != nil {
			first, classes = *m.Positive, 1
		} else if classes == 2 {
			first, classes = 1, 1
		}
		return s.meanOver(classes, 0.5, func(dst []float64, class int) { s.areas(dst, card, first+class) })
	}
	return s.fromPoints(m, card)
}

// fromPoints serves the metrics that are a mean over rows.
func (s *Sample) fromPoints(m metric.Metric, card *metric.Card) []float64 {
	var total int64
	points, rows, one := make([]int64, s.blocks), make([]int, s.blocks), *card
	for r, block := range s.blockOf {
		one.Rows, one.Probabilities = card.Rows[r:r+1], card.Probabilities[r*card.Classes:]
		earned := m.Points(&one)
		total, points[block], rows[block] = total+earned, points[block]+earned, rows[block]+1
	}
	without := make([]float64, s.blocks)
	for block := range without {
		without[block] = m.Value(total-points[block], len(card.Rows)-rows[block])
	}
	return without
}

// meanOver averages, block by block, the figures of the classes for which they are defined.
func (s *Sample) meanOver(classes int, otherwise float64, fill func(dst []float64, class int)) []float64 {
	means, defined, figures := make([]float64, s.blocks), make([]float64, s.blocks), make([]float64, s.blocks)
	for class := range classes {
		fill(figures, class)
		for block, figure := range figures {
			if !math.IsNaN(figure) {
				means[block], defined[block] = means[block]+figure, defined[block]+1
			}
		}
	}
	for block := range means {
		if means[block] /= defined[block]; defined[block] == 0 {
			means[block] = otherwise
		}
	}
	return means
}

// A tally counts a class's rows, its predictions, and the rows that are both.
type tally struct{ rows, predicted, right int32 }

func (s *Sample) fromTallies(card *metric.Card, figure func(tally) float64) []float64 {
	tallies := make([]tally, card.Classes*s.blocks)
	for r, row := range card.Rows {
		own := &tallies[int(row.Label)*s.blocks+int(s.blockOf[r])]
		if own.rows++; row.Predicted == row.Label {
			own.right++
		}
		tallies[int(row.Predicted)*s.blocks+int(s.blockOf[r])].predicted++
	}
	return s.meanOver(card.Classes, 0, func(dst []float64, class int) {
		var all tally
		blocks := tallies[class*s.blocks:][:s.blocks]
		for _, t := range blocks {
			all = tally{all.rows + t.rows, all.predicted + t.predicted, all.right + t.right}
		}
		for block, t := range blocks {
			dst[block] = figure(tally{all.rows - t.rows, all.predicted - t.predicted, all.right - t.right})
		}
	})
}

// areas gives the area under a class's ROC curve without each block. Each pair of a row inside the class and
// one outside is a contest. A block takes with it those of its rows, less those that were counted from both ends.
func (s *Sample) areas(dst []float64, card *metric.Card, class int) {
	var inside []float64
	insideOf := make([][]float64, s.blocks)
	for r, row := range card.Rows {
		if int(row.Label) == class {
			p, block := card.Probabilities[r*card.Classes+class], s.blockOf[r]
			inside, insideOf[block] = append(inside, p), append(insideOf[block], p)
		}
	}
	slices.Sort(inside)
	for _, own := range insideOf {
		slices.Sort(own)
	}

	// A contest won is two halves, and a tie is one. upTo[h] will count the outside rows placed below h.
	halves, taken, outsideOf, upTo := 0, make([]int, s.blocks), make([]int, s.blocks), make([]int, 2*len(inside)+2)
	for r, row := range card.Rows {
		if int(row.Label) == class {
			continue
		}
		p, block := card.Probabilities[r*card.Classes+class], s.blockOf[r]
		place, own := halvesBelow(inside, p), insideOf[block]
		won := 2*len(inside) - place
		halves += won
		taken[block] += won - (2*len(own) - halvesBelow(own, p))
		outsideOf[block]++
		upTo[place+1]++
	}
	for place := range upTo[1:] {
		upTo[place+1] += upTo[place]
	}
	for block, own := range insideOf {
		for _, p := range own {
			place := halvesBelow(inside, p)
			taken[block] += upTo[place] + upTo[place+1]
		}
		contests := (len(inside) - len(own)) * (len(card.Rows) - len(inside) - outsideOf[block])
		dst[block] = float64(halves-taken[block]) / float64(2*contests)
	}
}

// halvesBelow counts two for each sorted value below x, and one for each equal to it.
func halvesBelow(sorted []float64, x float64) int {
	below, found := slices.BinarySearch(sorted, x)
	if !found {
		return 2 * below
	}
	equal, _ := slices.BinarySearchFunc(sorted[below:], x, func(value, x float64) int { return cmp.Or(cmp.Compare(value, x), -1) })
	return 2*below + equal
}
