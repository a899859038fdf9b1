package stats

import (
	"math"

	"github.com/tandem-fs/tandem/internal/numeric/metric"
)

// Evidence returns the Skill of some predictions in standard errors, or 0 if it is negative. Units are
// Renumbered, and overlap is as for NewSample.
//
// It is meant for the best of thousands of candidates, so its far tail must be no heavier than a normal one.
// The variance that the rows show is too low if a rare feature happens to miss a rare class, and the one that chance
// predicts is too low if they happen to meet. So the greater of the two counts.
func Evidence(p *metric.Predictions, units []int32, overlap float64) float64 {
	truths, predictions := centredByStratum(p)
	var sum, shown float64
	for row := range p.Rows {
		at := row * p.Classes
		term := dot(truths[at:at+p.Classes], predictions[at:at+p.Classes])
		sum += term
		shown += float64(term * term)
	}
	// Rows of one unit count as fewer by Moulton's factor, as far as both truth and prediction follow the units.
	sizes := unitSizes(units)
	alike := float64(shareBetween(truths, units, sizes) * shareBetween(predictions, units, sizes))
	moulton := 1 + float64((dot(sizes, sizes)/float64(len(units))-1)*alike)
	evidence := sum / math.Sqrt(max(shown, varianceByChance(p, truths, predictions))*moulton*(1+overlap))
	if !(evidence > 0) || math.IsInf(evidence, 1) { // as it is for constant predictions, or vast ones
		return 0
	}
	return evidence
}

// centredByStratum returns what each output should have been and what it was, less their strata's means.
// Both lie row after row.
func centredByStratum(p *metric.Predictions) (truths, predictions []float64) {
	truths = make([]float64, len(p.Probabilities))
	predictions = make([]float64, len(p.Probabilities))
	var wanted, got []float64
	for _, stratum := range p.ByStratum() {
		for class := range p.Classes {
			wanted, got = wanted[:0], got[:0]
			for _, row := range stratum {
				wanted = append(wanted, truthOf(p, row, class))
				got = append(got, p.Probability(int(row), class))
			}
			centre(wanted)
			centre(got)
			for i, row := range stratum {
				truths[int(row)*p.Classes+class] = wanted[i]
				predictions[int(row)*p.Classes+class] = got[i]
			}
		}
	}
	return truths, predictions
}

// varianceByChance returns that of the sum of truths times predictions, if each stratum's were paired at random.
func varianceByChance(p *metric.Predictions, truths, predictions []float64) (variance float64) {
	for _, stratum := range p.ByStratum() {
		var squares float64 // of each row's truth times each row's prediction
		if p.Targets != nil {
			var ofTruths, ofPredictions float64
			for _, row := range stratum {
				ofTruths += float64(truths[row] * truths[row])
				ofPredictions += float64(predictions[row] * predictions[row])
			}
			squares = float64(ofTruths * ofPredictions)
		} else {
			squares = squaresOverClasses(p, stratum, predictions)
		}
		variance += squares / float64(max(len(stratum)-1, 1))
	}
	return variance
}

// squaresOverClasses needs no more than the count of each class, since rows of one class have one truth.
func squaresOverClasses(p *metric.Predictions, stratum []int32, predictions []float64) (squares float64) {
	counts := make([]float64, p.Classes)
	for _, row := range stratum {
		counts[p.Rows[row].Label]++
	}
	for _, row := range stratum {
		own := predictions[int(row)*p.Classes:][:p.Classes]
		mean := dot(counts, own) / float64(len(stratum))
		for class, count := range counts {
			squares += float64(count * (own[class] - mean) * (own[class] - mean))
		}
	}
	return squares
}

func unitSizes(units []int32) (sizes []float64) {
	for _, unit := range units {
		for int(unit) >= len(sizes) {
			sizes = append(sizes, 0)
		}
		sizes[unit]++
	}
	return sizes
}

// shareBetween returns how much of the variance of some centred values lies between the units.
func shareBetween(values []float64, units []int32, sizes []float64) float64 {
	width := len(values) / len(units)
	sums := make([]float64, len(sizes)*width)
	for i, value := range values {
		sums[int(units[i/width])*width+i%width] += value
	}
	var between float64
	for i, sum := range sums {
		between += sum * sum / max(sizes[i/width], 1)
	}
	return between / dot(values, values)
}
