package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tandem-fs/tandem/internal/job/result"
)

// splitNames go with runReport.breakdowns.
var splitNames = [2]string{"validation", "test"}

// figures gives a run's score by every metric.
func figures(r *runReport) tabular {
	t := tabular{name: "figures", title: "Every metric", columns: append(texts("figure"), scoreColumns()...)}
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
	if r.Validation.Figures != nil && (r.Test == nil || r.Test.Figures != nil) {
		add("Macc", func(f *result.Figures) cell { return score(f.Macc) })
		add("pooled Macc", func(f *result.Figures) cell { return score(f.PooledMacc) })
		for depth := range r.Validation.Qacc {
			add(fmt.Sprint("Qacc at depth ", depth+1),
				func(f *result.Figures) cell { return optionalScore(at(f.Qacc, depth)) })
		}
	}
	add("rows", func(f *result.Figures) cell { return count(f.Rows) })
	if len(r.details.Validation.Classes) > 0 {
		add("rows with a tie", func(f *result.Figures) cell { return count(f.Ties) })
	}
	return t
}

// A subgroup is some rows of each split, such as those of a class, with their score.
type subgroup struct {
	name   string
	rows   [2]int
	scores [2]float64
	more   []cell
}

// In a table of bySubgroup, each of these columns is for validation, and the next for test.
const (
	firstScoreColumn = 1
	firstRowsColumn  = 3
)

// bySubgroup makes a table with a row for each subgroup that has rows.
func bySubgroup(t tabular, of, metric string, all []subgroup, more ...string) tabular {
	t.columns = slices.Concat(texts(of), numbers("validation "+metric, "test "+metric),
		numbers("validation rows", "test rows"), numbers(more...))
	for _, s := range all {
		if s.rows == [2]int{} {
			continue
		}
		row := append([]cell{text(s.name), {}, {}, {}, {}}, s.more...)
		for split, rows := range s.rows {
			if rows > 0 {
				row[firstScoreColumn+split] = score(s.scores[split])
				row[firstRowsColumn+split] = count(rows)
			}
		}
		t.rows = append(t.rows, row)
	}
	return t
}

// drawSubgroups draws the scores of a table of bySubgroup. Of many subgroups it keeps those with the most rows.
func drawSubgroups(t tabular) tabular {
	number := func(c cell) *float64 { return at(c.exact, 0) }
	t = t.keepingTop(func(row []cell) (rows float64) {
		for _, n := range slices.Concat(row[firstRowsColumn].exact, row[firstRowsColumn+1].exact) {
			rows += n
		}
		return rows
	}, "with the most rows")
	strips := make([]strip, len(t.rows))
	for i, row := range t.rows {
		strips[i] = strip{validation: number(row[firstScoreColumn]), test: number(row[firstScoreColumn+1])}
	}
	return t.withStrips(1, strips)
}

// mostRows is the most rows that the page shows of a table that grows with the data.
const mostRows = 30

// keepingTop cuts a long table down to its heaviest rows, and says where the others are.
func (t tabular) keepingTop(weight func(row []cell) float64, which string) tabular {
	if len(t.rows) > mostRows {
		t.note += fmt.Sprintf(" These are the %d %s, of %s: tables/%s.csv has all.", mostRows, which,
			count(len(t.rows)).text, t.name)
		heaviestFirst := func(a, b []cell) int { return cmp.Compare(weight(b), weight(a)) }
		t.rows = slices.SortedStableFunc(slices.Values(t.rows), heaviestFirst)[:mostRows]
	}
	return t
}

func correlation(r *float64) string {
	if r == nil {
		return ""
	}
	return fmt.Sprintf("the splits correlate with r = %s", rounded(*r, 2).text)
}

func (jr *jobReport) classes(r *runReport) tabular {
	all := make([]subgroup, len(jr.Details.Data.Classes))
	for split, parts := range r.breakdowns() {
		for i, part := range parts.Classes {
			s := &all[i]
			s.name = jr.Details.Data.Classes[i]
			s.rows[split] = part.Rows
			s.scores[split] = part.MRR
			s.more = make([]cell, 3) // of the last split only
			if part.Rows > 0 {
				s.more = []cell{score(part.Precision), score(part.Accuracy), score(part.F1)}
			}
		}
	}
	last := splitNames[len(r.breakdowns())-1]
	t := tabular{name: "classes", title: "By class", finding: correlation(r.details.ClassCorrelation)}
	return bySubgroup(t, "class", "MRR", all, last+" precision", last+" recall", last+" F1")
}

func (jr *jobReport) categories(r *runReport) tabular {
	all := make([]subgroup, len(jr.Details.Data.Categories))
	for split, parts := range r.breakdowns() {
		for i, part := range parts.Categories {
			all[i].name = jr.Details.Data.Categories[i]
			all[i].rows[split] = part.Rows
			all[i].scores[split] = part.Score
		}
	}
	t := tabular{name: "categories", title: "By category", finding: correlation(r.details.CategoryCorrelation)}
	return bySubgroup(t, "category", jr.metric, all)
}

func judges(r *runReport) tabular {
	var needed []subgroup
	drawn := subgroup{name: "drawn"}
	for split, parts := range r.breakdowns() {
		for _, part := range parts.Judges {
			s := &drawn
			if !part.Drawn {
				name := fmt.Sprint(part.Judges)
				i, found := slices.BinarySearchFunc(needed, name, func(s subgroup, name string) int {
					// The names are whole numbers, so the shorter is the smaller.
					return cmp.Or(cmp.Compare(len(s.name), len(name)), cmp.Compare(s.name, name))
				})
				if !found {
					needed = slices.Insert(needed, i, subgroup{name: name})
				}
				s = &needed[i]
			}
			s.rows[split] = part.Rows
			s.scores[split] = part.MRR
		}
	}
	t := tabular{
		name: "judges", title: "By judges needed", note: "A drawn label is one that the judges never agreed on.",
	}
	return bySubgroup(t, "judges", "MRR", append(needed, drawn))
}

// confusion lists the cells of both splits' confusion matrices that are not 0.
func (jr *jobReport) confusion(r *runReport) tabular {
	t := tabular{
		name: "confusion", title: "Confusion", columns: append(texts("split", "class", "predicted"), numbers("rows")...),
	}
	classes := jr.Details.Data.Classes
	for split, parts := range r.breakdowns() {
		for _, entry := range parts.Confusion {
			t.rows = append(t.rows, []cell{
				text(splitNames[split]), text(classes[entry[0]]), text(classes[entry[1]]), count(entry[2]),
			})
		}
	}
	return t
}

// widestMatrix is the most classes whose confusion matrix fits a page.
const widestMatrix = 20

// matrix draws the confusion of the test rows or, without any, of the validation rows.
func (jr *jobReport) matrix(r *runReport) tabular {
	split, classes := len(r.breakdowns())-1, jr.Details.Data.Classes
	parts := r.breakdowns()[split]
	if len(classes) > widestMatrix {
		return mistakes(parts, classes, splitNames[split])
	}
	t := tabular{
		name: "matrix", title: "Confusion on " + splitNames[split] + " rows", columns: numbers(""),
		note: "A row is a true class and a column a predicted one. Shading gives the share of the row.",
	}
	// Long names would make wide columns, so numbers stand in for them.
	numbered := slices.ContainsFunc(classes, func(name string) bool { return len(name) > 4 })
	for i, name := range classes {
		row := make([]cell, 1+len(classes))
		row[0].text = name
		if numbered {
			row[0].mark = fmt.Sprint(i + 1)
		}
		t.columns = append(t.columns, numbers(cmp.Or(row[0].mark, name))...)
		t.rows = append(t.rows, row)
	}
	for _, entry := range parts.Confusion {
		c := count(entry[2])
		c.class = heat(float64(entry[2]) / float64(max(1, parts.Classes[entry[0]].Rows)))
		if entry[0] != entry[1] {
			c.class += " wrong"
		}
		t.rows[entry[0]][1+entry[1]] = c
	}
	return t
}

func mistakes(parts *result.Breakdown, classes []string, split string) tabular {
	t := tabular{
		name: "confusion", title: "Mistakes on " + split + " rows",
		columns: append(texts("class", "predicted"), numbers("rows")...),
	}
	for _, entry := range parts.Confusion {
		if entry[0] != entry[1] {
			t.rows = append(t.rows, []cell{text(classes[entry[0]]), text(classes[entry[1]]), count(entry[2])})
		}
	}
	return t.keepingTop(func(row []cell) float64 { return row[2].exact[0] }, "commonest")
}
