package report

import (
	"fmt"
	"math"
	"slices"

	"github.com/tandem-fs/tandem/internal/job/result"
	"github.com/tandem-fs/tandem/internal/job/search"
)

// The marks that follow a figure.
const (
	markUp          = "↑"
	markDown        = "↓"
	markWinner      = "★"
	markSignificant = "*"
)

// grids sets learners against strategies, on validation rows and then on test rows.
func (v *view) grids() []table {
	if v.winner == nil {
		return nil
	}
	grids := []table{v.grid("validation", func(r *run) *result.Figures { return &r.Validation })}
	if v.tested() {
		grids = append(grids, v.grid("test", func(r *run) *result.Figures { return r.Test }))
	}
	return grids
}

func (v *view) grid(split string, figures func(*run) *result.Figures) table {
	layout, byName := v.Result.Grid(), map[string]*run{}
	for _, r := range v.runs {
		byName[r.Name] = r
	}
	reference := layout.Strategies[max(0, slices.Index(layout.Strategies, search.SFFS))]
	t := table{
		name: "grid-" + split, title: capital(split) + " " + v.metric, note: markWinner + " is best on validation.",
		columns: append(texts("learner"), numbers(layout.Strategies...)...),
	}
	if len(layout.Strategies) > 1 {
		t.note += fmt.Sprintf(" %s is above and %s below the learner's %s", markUp, markDown, reference)
		if split == "test" {
			t.note += ", in bold if significantly so"
		}
		t.note += "."
	}
	scores := make([][]float64, len(layout.Strategies))
	for _, learner := range layout.Learners {
		row, base := []cell{{text: learner, class: "name"}}, byName[learner+"/"+reference]
		for i, strategy := range layout.Strategies {
			r, c := byName[learner+"/"+strategy], cell{}
			if r != nil && r.finished() {
				x := v.score(figures(r))
				c, scores[i] = score(x), append(scores[i], x)
				if base != nil && base.finished() {
					c = v.markChange(c, x, v.score(figures(base)))
					c.strong = split == "test" && significant(v.Result.Compare(r.Name, base.Name))
				}
				if c.link = r.anchor(); r == v.winner {
					c.mark, c.class = c.mark+markWinner, c.class+" winner"
				}
			} else if r != nil {
				c = cell{text: r.state(), link: r.anchor(), class: "soft"}
			}
			row = append(row, c)
		}
		t.rows = append(t.rows, row)
	}
	if len(layout.Learners) > 1 {
		t.footer = summarise(scores)
	}
	if slices.ContainsFunc(scores, func(column []float64) bool { return len(column) < len(layout.Learners) }) && t.footer != nil {
		t.note += " A mean is over the runs that have a figure."
	}
	return t
}

func (v *view) markChange(c cell, x, reference float64) cell {
	if x == reference {
		return c
	}
	c.mark, c.class = markDown, "loss"
	if x > reference {
		c.mark = markUp
	}
	if v.better(x, reference) {
		c.class = "gain"
	}
	return c
}

func significant(g *result.Gain) bool { return g != nil && g.Verdict != result.Unclear }

// summarise returns the rows of each column's mean and sample standard deviation.
func summarise(columns [][]float64) [][]cell {
	means, deviations := make([]cell, len(columns)+1), make([]cell, len(columns)+1)
	means[0], deviations[0] = text("mean"), text("standard deviation")
	for i, scores := range columns {
		var sum, squares float64
		for _, x := range scores {
			sum += x
		}
		n := float64(len(scores))
		for _, x := range scores {
			squares += float64((x - sum/n) * (x - sum/n))
		}
		if n > 0 {
			means[i+1] = score(sum / n)
		}
		if n > 1 {
			deviations[i+1] = score(math.Sqrt(squares / (n - 1)))
		}
	}
	return [][]cell{means, deviations}
}
