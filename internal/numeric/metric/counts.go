package metric

import "math"

// classCounts count a class's rows, the rows predicted to be of it, and the rows that are both.
type classCounts struct{ rows, predicted, right int32 }

// recall and f1 are NaN for a class that they are not defined for.
func recall(c classCounts) float64 { return float64(c.right) / float64(c.rows) }

func f1(c classCounts) float64 { return float64(2*c.right) / float64(c.rows+c.predicted) }

// count adds a row to the counts of its true class and of its predicted class.
func count(row Row, ofLabel, ofPrediction *classCounts) {
	ofLabel.rows++
	ofPrediction.predicted++
	if row.Predicted == row.Label {
		ofLabel.right++
	}
}

func (p *Predictions) countByClass() []classCounts {
	counts := make([]classCounts, p.Classes)
	for _, row := range p.Rows {
		count(row, &counts[row.Label], &counts[row.Predicted])
	}
	return counts
}

// ByClass returns each class's precision and F1, which are 0 where they are not defined.
func (p *Predictions) ByClass() (precisions, f1s []float64) {
	for _, c := range p.countByClass() {
		precisions = append(precisions, float64(c.right)/float64(max(c.predicted, 1)))
		f1s = append(f1s, float64(2*c.right)/float64(max(c.rows+c.predicted, 1)))
	}
	return precisions, f1s
}

// A countsFigure is a metric that needs only each class's counts.
type countsFigure func(counts []classCounts, positive *int) float64

// ofCounts makes its Definition.Overall.
func ofCounts(figure countsFigure) func(*Predictions, *int) float64 {
	return func(p *Predictions, positive *int) float64 { return figure(p.countByClass(), positive) }
}

// ofCountsWithout makes its Definition.LeaveOut: a block's counts are taken off the totals.
func ofCountsWithout(figure countsFigure) func(*Predictions, *int, Blocks) []float64 {
	return func(p *Predictions, positive *int, blocks Blocks) []float64 {
		byBlock := make([]classCounts, blocks.Count*p.Classes)
		for r, row := range p.Rows {
			own := byBlock[int(blocks.Of[r])*p.Classes:]
			count(row, &own[row.Label], &own[row.Predicted])
		}
		totals := p.countByClass()
		rest := make([]classCounts, p.Classes)
		without := make([]float64, blocks.Count)
		for block := range without {
			for class, all := range totals {
				own := byBlock[block*p.Classes+class]
				rest[class] = classCounts{all.rows - own.rows, all.predicted - own.predicted, all.right - own.right}
			}
			without[block] = figure(rest, positive)
		}
		return without
	}
}

func meanOverClasses(counts []classCounts, figure func(classCounts) float64) float64 {
	var figures mean
	for _, c := range counts {
		figures.add(figure(c))
	}
	return figures.or(0)
}

func balancedAccuracy(counts []classCounts, _ *int) float64 { return meanOverClasses(counts, recall) }

func macroF1(counts []classCounts, _ *int) float64 { return meanOverClasses(counts, f1) }

func positiveF1(counts []classCounts, positive *int) float64 {
	from, to := positiveClasses(len(counts), positive)
	return meanOverClasses(counts[from:to], f1)
}

// matthews is the correlation of true and predicted classes, in Gorodkin's form for any number of them.
// It is 0 if either never varies.
func matthews(counts []classCounts, _ *int) float64 {
	covariance, ofLabels, ofPredictions := covariances(counts)
	variances := float64(ofLabels) * float64(ofPredictions)
	if variances == 0 {
		return 0
	}
	return float64(covariance) / math.Sqrt(variances)
}

// covariances returns that of true and predicted classes, and the variance of each, all times the squared rows.
func covariances(counts []classCounts) (covariance, ofLabels, ofPredictions int64) {
	var rows, right, byChance, trueSquares, predictedSquares int64
	for _, c := range counts {
		rows += int64(c.rows)
		right += int64(c.right)
		byChance += int64(c.rows) * int64(c.predicted)
		trueSquares += int64(c.rows) * int64(c.rows)
		predictedSquares += int64(c.predicted) * int64(c.predicted)
	}
	return right*rows - byChance, rows*rows - trueSquares, rows*rows - predictedSquares
}

// matthewsBound is at least matthews, if any of so many right rows turn out wrong. That never raises the covariance,
// but may lower the variance of the predictions: at most as if all moved from the rarest class to the commonest.
func matthewsBound(counts []classCounts, _ *int, open int) float64 {
	covariance, ofLabels, ofPredictions := covariances(counts)
	rarest, commonest := counts[0].predicted, counts[0].predicted
	for _, c := range counts {
		rarest = min(rarest, c.predicted)
		commonest = max(commonest, c.predicted)
	}
	ofPredictions -= 2 * int64(open) * (int64(commonest-rarest) + int64(open))
	switch {
	case covariance <= 0:
		return 0
	case ofPredictions <= 0:
		return 1
	}
	return float64(covariance) / math.Sqrt(float64(ofLabels)*float64(ofPredictions))
}
