package result

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"

	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/taxonomy"
	"github.com/tandem-fs/tandem/internal/numeric/metric"
	"github.com/tandem-fs/tandem/internal/numeric/stats"
)

// Figures score some rows. In a run's validation figures a tie counts against the model, as in its search.
// In all others it goes to the first class by name.
type Figures struct {
	// Scores holds each metric by its name. In JSON they are keys beside the other fields.
	Scores map[string]float64 `json:"-"`
	Rows   int                `json:"rows"`
	// Ties counts the rows in which a rival is exactly level with the true class.
	Ties int `json:"ties"`
	// Intervals holds a 95% bootstrap interval for each metric, by name. Only the test figures of a run
	// or a baseline have them, and only with two Units or more.
	Intervals map[string]stats.Interval `json:"intervals,omitempty"`
	// Units counts the independent draws behind Intervals: the distinct rows, or values of split.by.
	Units int `json:"units,omitempty"`
	// Figures is there if the classes form a tree.
	*taxonomy.Figures
}

// NewFigures scores some predictions by every metric. It returns nil if there are none.
func NewFigures(p *metric.Predictions, spec *job.Spec) *Figures {
	if len(p.Rows) == 0 {
		return nil
	}
	f := &Figures{Scores: map[string]float64{}, Rows: len(p.Rows)}
	for _, m := range spec.Metrics() {
		f.Scores[m.Name] = m.Of(p)
	}
	if tree := spec.Learners[0].Tree; tree != nil {
		f.Figures = tree.Measure(p)
	}
	for _, row := range p.Rows {
		if row.Tied {
			f.Ties++
		}
	}
	return f
}

// Of returns one of the Metrics.
func (f *Figures) Of(name string) float64 { return f.Scores[name] }

// Metrics lists those that the figures have, in the table's order. An earlier release knew fewer.
func (f *Figures) Metrics() []metric.Metric {
	var metrics []metric.Metric
	for _, name := range metric.Names() {
		if _, scored := f.Scores[name]; scored {
			metrics = append(metrics, metric.Named(name))
		}
	}
	return metrics
}

// taggedFigures has the fields of Figures without its methods.
type taggedFigures Figures

// MarshalJSON writes the scores, and then the other fields.
func (f Figures) MarshalJSON() ([]byte, error) {
	text := []byte("{")
	for _, m := range f.Metrics() {
		score, err := json.Marshal(f.Scores[m.Name])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", m.Name, err)
		}
		text = fmt.Appendf(text, "%q:%s,", m.Name, score)
	}
	rest, err := json.Marshal(taggedFigures(f))
	if err != nil {
		return nil, err
	}
	return append(text, rest[len("{"):]...), nil
}

// UnmarshalJSON is the inverse of MarshalJSON.
func (f *Figures) UnmarshalJSON(text []byte) error {
	var keys map[string]any
	if err := json.Unmarshal(text, &keys); err != nil {
		return err
	}
	f.Scores = map[string]float64{}
	for _, name := range metric.Names() {
		if score, scored := keys[name].(float64); scored {
			f.Scores[name] = score
		}
	}
	return json.Unmarshal(text, (*taggedFigures)(f))
}

// FormatScore words a score with four decimals. An error is in the target's units, and so may be of any size:
// a large one gets fewer, and a tiny one an exponent.
func FormatScore(x float64) string {
	switch size := math.Abs(x); {
	case size >= 1e12 || size < 1e-4 && size > 0:
		return strconv.FormatFloat(x, 'e', 2, 64)
	case size >= 1e4:
		return strconv.FormatFloat(x, 'f', 0, 64)
	case size >= 100:
		return strconv.FormatFloat(x, 'f', 2, 64)
	}
	return strconv.FormatFloat(x, 'f', 4, 64)
}
