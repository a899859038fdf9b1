package metric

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

// meanOverClasses makes a Definition.Overall of a figure of one class.
func meanOverClasses(figure func(classCounts) float64) func(*Predictions, *int) float64 {
	return func(p *Predictions, _ *int) float64 {
		var figures mean
		for _, c := range p.countByClass() {
			figures.add(figure(c))
		}
		return figures.or(0)
	}
}

// meanOverClassesWithout makes its Definition.LeaveOut: a block's counts are taken off the totals.
func meanOverClassesWithout(figure func(classCounts) float64) func(*Predictions, *int, Blocks) []float64 {
	return func(p *Predictions, _ *int, blocks Blocks) []float64 {
		byBlock := make([]classCounts, blocks.Count*p.Classes)
		for r, row := range p.Rows {
			own := byBlock[int(blocks.Of[r])*p.Classes:]
			count(row, &own[row.Label], &own[row.Predicted])
		}
		totals := p.countByClass()
		without := make([]float64, blocks.Count)
		for block := range without {
			var figures mean
			for class, all := range totals {
				own := byBlock[block*p.Classes+class]
				figures.add(figure(classCounts{all.rows - own.rows, all.predicted - own.predicted, all.right - own.right}))
			}
			without[block] = figures.or(0)
		}
		return without
	}
}
