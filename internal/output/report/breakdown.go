package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tandem-fs/tandem/internal/job/result"
)

// splitNames go with run.breakdowns.
var splitNames = [2]string{"validation", "test"}

// figures gives a run's score by every metric.
func figures(r *run) table {
	t := table{name: "figures", title: "Every metric", columns: append(texts("figure"), scoreColumns()...)}
	for _, m := range r.Validation.Metrics() {
		t.rows = append(t.rows, append([]cell{text(m.Title)}, stripOf(&r.Splits, m.Name).cells()...))
	}
	add := func(name string, of func(*result.Figures) cell) {
		row := []cell{text(name), of(&r.Validation), {}, {}}
		if r.Test != nil {
			row[2] = of(r.Test)
		}
		t.rows = append(t.rows, row)
	}
	if r.Validation.Figures != nil && r.Final().Figures != nil {
		add("Macc", func(f *result.Figures) cell { return score(f.Macc) })
		add("pooled Macc", func(f *result.Figures) cell { return score(f.PooledMacc) })
		for depth := range r.Validation.Qacc {
			add(fmt.Sprint("Qacc at depth ", depth+1), func(f *result.Figures) cell { return optional(at(f.Qacc, depth), 4) })
		}
	}
	add("rows", func(f *result.Figures) cell { return count(f.Rows) })
	add("rows with a tie", func(f *result.Figures) cell { return count(f.Ties) })
	return t
}

// A slice is some rows of each split, such as those of a class, with their score.
type slice struct {
	name   string
	rows   [2]int
	scores [2]float64
	more   []cell
}

// bySlices makes a table with a row for each slice that has rows.
func bySlices(t table, of, score string, all []slice, more ...string) table {
	t.columns = append(texts(of), numbers(append([]string{"validation " + score, "test " + score, "validation rows", "test rows"}, more...)...)...)
	for _, s := range all {
		if s.rows == [2]int{} {
			continue
		}
		row := append([]cell{text(s.name), {}, {}, {}, {}}, s.more...)
		for split, rows := range s.rows {
			if rows > 0 {
				row[1+split], row[3+split] = rounded(s.scores[split], 4), count(rows)
			}
		}
		t.rows = append(t.rows, row)
	}
	return t
}

// drawSlices draws the scores of a table of bySlices. Of many slices it keeps those with the most rows.
func drawSlices(t table) table {
	number := func(c cell) *float64 { return at(c.exact, 0) }
	t = t.keepingTop(func(row []cell) (rows float64) {
		for _, n := range slices.Concat(row[3].exact, row[4].exact) {
			rows += n
		}
		return rows
	}, "with the most rows")
	strips := make([]strip, len(t.rows))
	for i, row := range t.rows {
		strips[i] = strip{validation: number(row[1]), test: number(row[2])}
	}
	return t.withStrips(1, strips)
}

// mostRows is the most rows that the page shows of a table that grows with the data.
const mostRows = 30

// keepingTop cuts a long table down to its heaviest rows, and says where the others are.
func (t table) keepingTop(weight func(row []cell) float64, which string) table {
	if len(t.rows) > mostRows {
		t.note += fmt.Sprintf(" These are the %d %s, of %s: tables/%s.csv has all.", mostRows, which, count(len(t.rows)).text, t.name)
		t.rows = slices.SortedStableFunc(slices.Values(t.rows), func(a, b []cell) int { return cmp.Compare(weight(b), weight(a)) })[:mostRows]
	}
	return t
}

func correlation(r *float64) string {
	if r == nil {
		return ""
	}
	return fmt.Sprintf("the splits correlate with r = %s", rounded(*r, 2).text)
}

func (v *view) classes(r *run) table {
	all := make([]slice, len(v.Details.Data.Classes))
	for split, parts := range r.breakdowns() {
		for i, part := range parts.Classes {
			s := &all[i]
			s.name, s.rows[split], s.scores[split], s.more = v.Details.Data.Classes[i], part.Rows, part.MRR, make([]cell, 3)
			if part.Rows > 0 {
				s.more = []cell{score(part.Precision), score(part.Accuracy), score(part.F1)}
			}
		}
	}
	last := splitNames[len(r.breakdowns())-1]
	t := table{name: "classes", title: "By class", finding: correlation(r.details.ClassCorrelation)}
	return bySlices(t, "class", "MRR", all, last+" precision", last+" recall", last+" F1")
}

func (v *view) categories(r *run) table {
	all := make([]slice, len(v.Details.Data.Categories))
	for split, parts := range r.breakdowns() {
		for i, part := range parts.Categories {
			all[i].name, all[i].rows[split], all[i].scores[split] = v.Details.Data.Categories[i], part.Rows, part.Score
		}
	}
	return bySlices(table{name: "categories", title: "By category", finding: correlation(r.details.CategoryCorrelation)}, "category", v.metric, all)
}

func judges(r *run) table {
	var needed []slice
	drawn := slice{name: "drawn"}
	for split, parts := range r.breakdowns() {
		for _, part := range parts.Judges {
			s := &drawn
			if !part.Drawn {
				name := fmt.Sprint(part.Judges)
				i, found := slices.BinarySearchFunc(needed, name, func(s slice, name string) int {
					return cmp.Or(cmp.Compare(len(s.name), len(name)), cmp.Compare(s.name, name))
				})
				if !found {
					needed = slices.Insert(needed, i, slice{name: name})
				}
				s = &needed[i]
			}
			s.rows[split], s.scores[split] = part.Rows, part.MRR
		}
	}
	t := table{name: "judges", title: "By judges needed", note: "A drawn label is one that the judges never agreed on."}
	return bySlices(t, "judges", "MRR", append(needed, drawn))
}

// confusion lists the cells of both splits' confusion matrices that are not 0.
func (v *view) confusion(r *run) table {
	t := table{name: "confusion", title: "Confusion", columns: append(texts("split", "class", "predicted"), numbers("rows")...)}
	classes := v.Details.Data.Classes
	for split, parts := range r.breakdowns() {
		for _, entry := range parts.Confusion {
			t.rows = append(t.rows, []cell{text(splitNames[split]), text(classes[entry[0]]), text(classes[entry[1]]), count(entry[2])})
		}
	}
	return t
}

// widestMatrix is the most classes whose confusion matrix fits a page.
const widestMatrix = 20

// matrix draws the confusion of the test rows or, without any, of the validation rows.
func (v *view) matrix(r *run) table {
	split, classes := len(r.breakdowns())-1, v.Details.Data.Classes
	parts := r.breakdowns()[split]
	if len(classes) > widestMatrix {
		return mistakes(parts, classes, splitNames[split])
	}
	t := table{
		name: "matrix", title: "Confusion on " + splitNames[split] + " rows", columns: numbers(""),
		note: "A row is a true class and a column a predicted one. Shading gives the share of the row.",
	}
	numbered := slices.ContainsFunc(classes, func(name string) bool { return len(name) > 4 })
	for i, name := range classes {
		row := make([]cell, 1+len(classes))
		if row[0].text = name; numbered {
			row[0].mark = fmt.Sprint(i + 1)
		}
		t.columns, t.rows = append(t.columns, numbers(cmp.Or(row[0].mark, name))...), append(t.rows, row)
	}
	for _, entry := range parts.Confusion {
		c := count(entry[2])
		if c.class = heat(float64(entry[2]) / float64(max(1, parts.Classes[entry[0]].Rows))); entry[0] != entry[1] {
			c.class += " wrong"
		}
		t.rows[entry[0]][1+entry[1]] = c
	}
	return t
}

func mistakes(parts *result.Breakdown, classes []string, split string) table {
	t := table{name: "confusion", title: "Mistakes on " + split + " rows", columns: append(texts("class", "predicted"), numbers("rows")...)}
	for _, entry := range parts.Confusion {
		if entry[0] != entry[1] {
			t.rows = append(t.rows, []cell{text(classes[entry[0]]), text(classes[entry[1]]), count(entry[2])})
		}
	}
	return t.keepingTop(func(row []cell) float64 { return row[2].exact[0] }, "commonest")
}
