package metric

import (
	"maps"
	"slices"

	"github.com/tandem-fs/tandem/internal/numeric/vote"
)

// A Ballot is one view's class probabilities for some rows, with their margins.
type Ballot struct {
	probabilities []float64
	margins       []float32
}

// NewBallot keeps probabilities, which lie row after row.
func NewBallot(probabilities []float64, labels []int32, classes int) Ballot {
	b := Ballot{probabilities, make([]float32, len(labels)*(classes-1))}
	vote.FromRows(b.margins, probabilities, labels, classes)
	return b
}

// Voter returns the ballot as package vote reads it.
func (b Ballot) Voter() vote.Voter { return vote.NewVoter(b.margins) }

// A Card lists how some rows were classified. It is all that any metric reads.
type Card struct {
	Classes int
	Rows    []Row
	// Probabilities lie row after row.
	Probabilities []float64
}

// A Row is the verdict on one row. A tie counts against the model.
type Row struct {
	Label, Predicted int32
	// Ahead counts the rivals that rank above the true class.
	Ahead int32
	// Tied says that a rival is exactly level with it.
	Tied bool
}

// Reset empties the card and keeps its memory.
func (c *Card) Reset() { c.Rows, c.Probabilities = c.Rows[:0], c.Probabilities[:0] }

// grow makes room for so many more rows.
func (c *Card) grow(rows int) {
	c.Rows, c.Probabilities = slices.Grow(c.Rows, rows), slices.Grow(c.Probabilities, rows*c.Classes)
}

// Add lists rows as one ballot decides them, or as two do with alpha hundredths on the first.
func (c *Card) Add(labels []int32, ballots []Ballot, alpha int) {
	c.grow(len(labels))
	a, b := ballots[0], ballots[len(ballots)-1]
	if len(ballots) == 1 {
		alpha = vote.Steps
	}
	start, weight := len(c.Probabilities), float64(alpha)/vote.Steps
	for i, p := range a.probabilities {
		c.Probabilities = append(c.Probabilities, float64(weight*p)+float64((1-weight)*b.probabilities[i]))
	}
	rivals := c.Classes - 1
	for r, label := range labels {
		row, mixed := Row{Label: label, Predicted: label}, c.Probabilities[start+r*c.Classes:]
		for rival := range rivals {
			margin := vote.Mix(a.margins[r*rivals+rival], b.margins[r*rivals+rival], alpha)
			if margin < 0 {
				continue
			}
			class := int32(rival)
			if class >= label {
				class++
			}
			if row.Ahead == 0 || mixed[class] > mixed[row.Predicted] {
				row.Predicted = class
			}
			row.Ahead, row.Tied = row.Ahead+1, row.Tied || margin == 0
		}
		c.Rows = append(c.Rows, row)
	}
}

// AddBaseline lists rows as the class frequencies rank them. Here a tie goes to the first class by name.
func (c *Card) AddBaseline(labels []int32, priors []float64) {
	c.grow(len(labels))
	commonest := int32(slices.Index(priors, slices.Max(priors)))
	for _, label := range labels {
		row := Row{Label: label, Predicted: commonest}
		for rival, prior := range priors {
			level := prior == priors[label] && rival != int(label)
			if prior > priors[label] || level && rival < int(label) {
				row.Ahead++
			}
			row.Tied = row.Tied || level
		}
		c.Rows, c.Probabilities = append(c.Rows, row), append(c.Probabilities, priors...)
	}
}

// AddFrom lists some of another card's rows.
func (c *Card) AddFrom(other *Card, rows []int32) {
	c.grow(len(rows))
	for _, row := range rows {
		c.Rows = append(c.Rows, other.Rows[row])
		c.Probabilities = append(c.Probabilities, other.Probabilities[int(row)*c.Classes:][:c.Classes]...)
	}
}

// Confusion lists each true class and predicted class that some rows share, and their number, in ascending order.
func (c *Card) Confusion() (cells [][3]int) {
	counts := map[int]int{}
	for _, row := range c.Rows {
		counts[int(row.Label)*c.Classes+int(row.Predicted)]++
	}
	for _, cell := range slices.Sorted(maps.Keys(counts)) {
		cells = append(cells, [3]int{cell / c.Classes, cell % c.Classes, counts[cell]})
	}
	return cells
}

// ByClass returns each class's precision and F1, which are 0 where they are not defined.
func (c *Card) ByClass() (precision, f1 []float64) {
	for _, t := range c.tallies() {
		precision, f1 = append(precision, t.right/max(t.predicted, 1)), append(f1, 2*t.right/max(t.rows+t.predicted, 1))
	}
	return precision, f1
}
