package metric

import "math"

// errorCeiling bounds what an error costs a search, in Metric.Unit: a prediction that is further off earns nothing.
const errorCeiling = 256

// largestFigure keeps a reported figure finite, and its square too.
const largestFigure = 1e100

// UnitOf returns the least power of two above the spread of some targets. Dividing by it rounds nothing.
func UnitOf(targets []float64) float64 {
	_, exponent := math.Frexp(math.Sqrt(SquaresOf(targets).Total / float64(len(targets))))
	return math.Ldexp(1, exponent)
}

// Squares are the sums of squares of some rows.
type Squares struct {
	Rows float64
	// Errors sums the squared errors, and Total the squared distances of the targets from their mean.
	Errors, Total float64
}

// SquaresOf returns all but the Errors.
func SquaresOf(targets []float64) Squares {
	s, centre := Squares{Rows: float64(len(targets))}, meanOf(targets)
	for _, target := range targets {
		s.Total += float64((target - centre) * (target - centre))
	}
	return s
}

// meanOf measures from the first value, so that the mean of equal values is exactly theirs.
func meanOf(values []float64) float64 {
	var sum float64
	for _, value := range values {
		sum += value - values[0]
	}
	return values[0] + sum/float64(len(values))
}

// SquaresPoints is Points for a metric that has OfSquares.
func (m Metric) SquaresPoints(s Squares) int64 { return m.earned(m.OfSquares(s)) * int64(s.Rows) }

func rmse(s Squares) float64 { return min(math.Sqrt(s.Errors/s.Rows), largestFigure) }

// r2 of targets that never vary is 1 if they are predicted exactly, and otherwise 0, as in scikit-learn.
func r2(s Squares) float64 {
	switch {
	case s.Errors == 0:
		return 1
	case s.Total == 0:
		return 0
	}
	return max(1-s.Errors/s.Total, -largestFigure)
}

func absoluteError(p *Predictions, row int) float64 {
	return min(math.Abs(p.Probabilities[row]-p.Targets[row]), largestFigure)
}

func squaredError(p *Predictions, row int) float64 {
	miss := p.Probabilities[row] - p.Targets[row]
	return float64(miss * miss)
}

// ofSquares makes a Definition.Overall.
func ofSquares(figure func(Squares) float64) func(*Predictions, *int) float64 {
	return func(p *Predictions, _ *int) float64 {
		s := SquaresOf(p.Targets)
		for row := range p.Rows {
			s.Errors += squaredError(p, row)
		}
		return figure(s)
	}
}

// moments are the sums that Squares is made of, with the targets measured from some centre.
type moments struct{ rows, errors, targets, squares float64 }

func (m moments) plus(n moments) moments {
	return moments{m.rows + n.rows, m.errors + n.errors, m.targets + n.targets, m.squares + n.squares}
}

// ofSquaresWithout makes a Definition.LeaveOut. It adds the blocks before one to those after it: taking a block
// off the total would leave only rounding if that block held nearly all of the error.
func ofSquaresWithout(figure func(Squares) float64) func(*Predictions, *int, Blocks) []float64 {
	return func(p *Predictions, _ *int, blocks Blocks) []float64 {
		centre := meanOf(p.Targets)
		own := make([]moments, blocks.Count)
		for row, block := range blocks.Of {
			offset := p.Targets[row] - centre
			own[block] = own[block].plus(moments{1, squaredError(p, row), offset, float64(offset * offset)})
		}
		after := make([]moments, blocks.Count+1)
		for block := blocks.Count - 1; block >= 0; block-- {
			after[block] = after[block+1].plus(own[block])
		}
		var before moments
		without := make([]float64, blocks.Count)
		for block := range without {
			rest := before.plus(after[block+1])
			total := rest.squares - rest.targets*rest.targets/rest.rows
			if total <= 1e-12*rest.squares { // the other targets are all equal
				total = 0
			}
			without[block] = figure(Squares{rest.rows, rest.errors, total})
			before = before.plus(own[block])
		}
		return without
	}
}
