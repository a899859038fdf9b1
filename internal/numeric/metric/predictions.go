package metric

import (
	"maps"
	"slices"

	"github.com/tandem-fs/tandem/internal/numeric/vote"
)

// A Posterior is one view's class probabilities for some rows, with their margins, or the numbers that it predicts.
type Posterior struct {
	probabilities []float64
	margins       []float32
}

// NewPosterior keeps probabilities, which lie row after row.
func NewPosterior(probabilities []float64, labels []int32, classes int) Posterior {
	p := Posterior{probabilities, make([]float32, len(labels)*(classes-1))}
	if classes > 1 {
		vote.FromRows(p.margins, probabilities, labels, classes)
	}
	return p
}

// Voter returns the margins as package vote reads them.
func (p Posterior) Voter() vote.Voter { return vote.NewVoter(p.margins) }

// Bytes returns its size in memory.
func (p Posterior) Bytes() int64 { return int64(8*len(p.probabilities) + 4*len(p.margins)) }

// row returns the posterior of one row.
func (p Posterior) row(row, classes int) Posterior {
	return Posterior{p.probabilities[row*classes:][:classes], p.margins[row*(classes-1):][:classes-1]}
}

// Predictions list how some rows were classified. They are all that any metric reads.
type Predictions struct {
	Classes int
	// TiesByName gives a tie to the first class by name, as predicting new rows does. Otherwise it counts
	// against the model, as a search wants. It is set before rows are added.
	TiesByName bool
	Rows       []Row
	// Probabilities lie row after row. In regression Classes is 1, and they are the predicted numbers.
	Probabilities []float64
	// Targets are the true numbers in regression, and otherwise nil.
	Targets []float64
}

// A Row is the prediction for one row.
type Row struct {
	Label, Predicted int32
	// Ahead counts the rivals that rank above the true class.
	Ahead int32
	// Stratum is equal for rows whose probabilities may be compared with each other. Models of different folds
	// differ by the class shares that they were trained on, which says nothing of their skill.
	Stratum int32
	// Tied says that a rival is exactly level with the true class.
	Tied bool
}

// Probability returns that of one class in one row.
func (p *Predictions) Probability(row, class int) float64 {
	return p.Probabilities[row*p.Classes+class]
}

// Reset empties the list and keeps its memory.
func (p *Predictions) Reset() {
	p.Rows = p.Rows[:0]
	p.Targets = p.Targets[:0]
	p.Probabilities = p.Probabilities[:0]
}

// grow makes room for so many more rows.
func (p *Predictions) grow(rows int) {
	p.Rows = slices.Grow(p.Rows, rows)
	p.Probabilities = slices.Grow(p.Probabilities, rows*p.Classes)
}

// Add lists rows as one view decides them, or as two do with alpha hundredths on the first.
func (p *Predictions) Add(truth Truth, views []Posterior, alpha int) {
	p.grow(len(truth.Labels))
	a, b := views[0], views[len(views)-1]
	if len(views) == 1 {
		alpha = vote.Steps
	}
	start, weight := len(p.Probabilities), float64(alpha)/vote.Steps
	for i, x := range a.probabilities {
		// The conversions round each product, so that no processor fuses it with the sum.
		p.Probabilities = append(p.Probabilities, float64(weight*x)+float64((1-weight)*b.probabilities[i]))
	}
	p.Targets = append(p.Targets, truth.Targets...)
	rivals := p.Classes - 1
	for r, label := range truth.Labels {
		row := Row{Label: label, Predicted: label, Stratum: truth.stratum(r)}
		mixed := p.Probabilities[start+r*p.Classes:]
		for rival := range rivals {
			margin := vote.Mix(a.margins[r*rivals+rival], b.margins[r*rivals+rival], alpha)
			if margin < 0 {
				continue
			}
			class := int32(rival)
			if class >= label {
				class++ // the margins leave out the true class
			}
			row.Tied = row.Tied || margin == 0
			if margin == 0 && p.TiesByName && class > label {
				continue
			}
			if row.Ahead == 0 || mixed[class] > mixed[row.Predicted] {
				row.Predicted = class
			}
			row.Ahead++
		}
		p.Rows = append(p.Rows, row)
	}
}

// AddConstant lists rows that all get the same probabilities.
func (p *Predictions) AddConstant(truth Truth, probabilities []float64) {
	all := slices.Repeat(probabilities, len(truth.Labels))
	p.Add(truth, []Posterior{NewPosterior(all, truth.Labels, p.Classes)}, 0)
}

// Undecided returns a list of some rows whose Probabilities are to be overwritten. It serves a metric that does not
// read which class each row is given.
func Undecided(truth Truth, classes int) *Predictions {
	p := &Predictions{Classes: classes}
	p.AddConstant(truth, make([]float64, classes))
	return p
}

// AddFrom lists some rows of other predictions.
func (p *Predictions) AddFrom(other *Predictions, rows []int32) {
	p.grow(len(rows))
	for _, row := range rows {
		p.Rows = append(p.Rows, other.Rows[row])
		if other.Targets != nil {
			p.Targets = append(p.Targets, other.Targets[row])
		}
		p.Probabilities = append(p.Probabilities, other.Probabilities[int(row)*p.Classes:][:p.Classes]...)
	}
}

// Confusion lists each true class and predicted class that some rows share, and their number, in ascending order.
func (p *Predictions) Confusion() (cells [][3]int) {
	counts := map[int]int{}
	for _, row := range p.Rows {
		counts[int(row.Label)*p.Classes+int(row.Predicted)]++
	}
	for _, cell := range slices.Sorted(maps.Keys(counts)) {
		cells = append(cells, [3]int{cell / p.Classes, cell % p.Classes, counts[cell]})
	}
	return cells
}
