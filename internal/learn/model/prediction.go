package model

import (
	"bufio"
	"encoding/json"
	"io"
	"slices"

	"github.com/tandem-fs/tandem/internal/data/table"
)

// A Prediction holds a model's answers for the rows of a table.
type Prediction struct {
	// Classes gives each row's predicted class.
	Classes []int
	// Probabilities lie row after row. In regression they are the predicted numbers.
	Probabilities []float64

	names []string
	ids   *table.Column // nil if the table has none
}

// isRegression reports whether the prediction is one number a row.
func (p *Prediction) isRegression() bool { return len(p.names) == 0 }

// answers returns the predicted number, or the predicted class and p.<class> for every class.
func (p *Prediction) answers() []*table.Column {
	if p.isRegression() {
		return []*table.Column{table.NewNumbers("prediction", p.Probabilities)}
	}
	predicted := make([]string, len(p.Classes))
	for row, class := range p.Classes {
		predicted[row] = p.names[class]
	}
	columns := []*table.Column{table.NewTexts("prediction", predicted)}
	for class, name := range p.names {
		probabilities := make([]float64, len(p.Classes))
		for row := range probabilities {
			probabilities[row] = p.row(row)[class]
		}
		columns = append(columns, table.NewNumbers("p."+name, probabilities))
	}
	return columns
}

// Columns returns the id column and the answers.
func (p *Prediction) Columns() []*table.Column {
	columns := p.answers()
	if p.ids == nil {
		return columns
	}
	ids := *p.ids
	if slices.ContainsFunc(columns, func(c *table.Column) bool { return c.Name == ids.Name }) {
		ids.Name = "id"
	}
	return slices.Insert(columns, 0, &ids)
}

// WriteJSONLines writes one object per row, with every name exactly as it was given.
func (p *Prediction) WriteJSONLines(w io.Writer) error {
	out := bufio.NewWriter(w)
	encoder := json.NewEncoder(out)
	var line struct {
		ID            string             `json:"id,omitempty"`
		Prediction    any                `json:"prediction"`
		Probabilities map[string]float64 `json:"p,omitempty"`
	}
	line.Probabilities = map[string]float64{}
	for row, class := range p.Classes {
		if p.ids != nil {
			line.ID, _ = p.ids.Text(row)
		}
		if p.isRegression() {
			line.Prediction = p.Probabilities[row]
		} else {
			line.Prediction = p.names[class]
		}
		for class, probability := range p.row(row) {
			line.Probabilities[p.names[class]] = probability
		}
		if err := encoder.Encode(line); err != nil {
			return err
		}
	}
	return out.Flush()
}

func (p *Prediction) row(row int) []float64 { return p.Probabilities[row*len(p.names):][:len(p.names)] }
