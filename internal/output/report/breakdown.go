package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tandem-fs/tandem/internal/job/result"
	"github.com/tandem-fs/tandem/internal/numeric/metric"
	"github.com/tandem-fs/tandem/internal/numeric/stats"
	"github.com/tandem-fs/tandem/internal/output/figure"
)

// splitNames go with runReport.breakdowns.
var splitNames = [2]string{"validation", "test"}

// metrics gives a run's score by every metric. Of two classes, MRR says no more than accuracy does.
func (jr *jobReport) metrics(r *runReport) tabular {
	t := tabular{name: "figures", title: "Every metric", mixed: true, columns: append(texts("figure"), scoreColumns()...)}
	positive := jr.Details.Plan.Positive
	if classes := jr.Details.Data.Classes; positive == "" && len(classes) == 2 {
		positive = classes[1] // as in package metric
	}
	if positive != "" {
		t.note = "F1 and average precision are those of the class " + positive + "."
	}
	for _, m := range r.Validation.Metrics() {
		if m.Name == metric.MRR && len(jr.Details.Data.Classes) == 2 && jr.Result.Metric != metric.MRR {
			continue
		}
		t.rows = append(t.rows, append([]cell{text(m.Title)}, scoreCells(scoresOf(&r.Splits, m.Name))...))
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
func bySubgroup(t tabular, of, scoreTitle string, all []subgroup, more ...string) tabular {
	t.columns = slices.Concat(texts(of), numbers("validation "+scoreTitle, "test "+scoreTitle),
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
	if len(t.rows) == 0 {
		return t
	}
	scoreTitle := strings.TrimPrefix(t.columns[firstScoreColumn].title, "validation ")
	if len(t.rows) > mostRows {
		t.title += fmt.Sprintf(", for the %d largest", mostRows)
	}
	number := func(c cell) *float64 { return at(c.exact, 0) }
	t = t.keepingTop(func(row []cell) (rows float64) {
		for _, n := range slices.Concat(row[firstRowsColumn].exact, row[firstRowsColumn+1].exact) {
			rows += n
		}
		return rows
	}, "with the most rows")
	strips := make([]figure.Scores, len(t.rows))
	for i, row := range t.rows {
		strips[i] = figure.Scores{Validation: number(row[firstScoreColumn]), Test: number(row[firstScoreColumn+1])}
	}
	return t.withStrips(1, scoreTitle, strips)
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

// correlation says how far the scores of some subgroups agree between the splits.
func correlation(all []subgroup) string {
	var validation, test []float64
	for _, s := range all {
		if s.rows[0] > 0 && s.rows[1] > 0 {
			validation = append(validation, s.scores[0])
			test = append(test, s.scores[1])
		}
	}
	r := stats.Pearson(validation, test)
	if r == nil {
		return ""
	}
	return fmt.Sprintf("the splits correlate with r = %s", rounded(*r, 2).text)
}

// A classScore is a figure that each class has.
type classScore struct {
	title string
	of    func(result.ClassPart) float64
}

var (
	precision = classScore{"precision", func(p result.ClassPart) float64 { return p.Precision }}
	recall    = classScore{"recall", func(p result.ClassPart) float64 { return p.Accuracy }}
	f1        = classScore{"F1", func(p result.ClassPart) float64 { return p.F1 }}
)

// partScore returns the job's metric for a part of the rows. Accuracy stands in for a metric that is not a mean
// over rows, such as ROC AUC, and for a loss that an earlier release did not store.
func (jr *jobReport) partScore() (title string, of func(result.Part) float64) {
	switch {
	case jr.Result.Metric == metric.MRR:
		return jr.metric, func(p result.Part) float64 { return p.MRR }
	case jr.hasLosses:
		return jr.metric, func(p result.Part) float64 { return *cmp.Or(p.Loss, new(0.0)) }
	}
	return metric.Accuracy, func(p result.Part) float64 { return p.Accuracy }
}

// lacksLosses reports whether a run has details whose classes have no Loss.
func lacksLosses(d *result.RunDetails) bool {
	return d != nil && !slices.ContainsFunc(d.Validation.Classes, func(p result.ClassPart) bool { return p.Loss != nil })
}

// classScore is partScore for one class, whose accuracy is called its recall.
func (jr *jobReport) classScore() classScore {
	title, of := jr.partScore()
	switch {
	case jr.Result.Metric == metric.MacroF1 || jr.Result.Metric == "f1":
		return f1
	case title == metric.Accuracy:
		return recall
	}
	return classScore{title, func(p result.ClassPart) float64 { return of(p.Part) }}
}

func (jr *jobReport) classes(r *runReport) tabular {
	drawn := jr.classScore()
	others := []classScore{precision, recall, f1}
	others = slices.DeleteFunc(others, func(s classScore) bool { return s.title == drawn.title })
	all := make([]subgroup, len(jr.Details.Data.Classes))
	for split, parts := range r.breakdowns() {
		for i, part := range parts.Classes {
			s := &all[i]
			s.name = jr.Details.Data.Classes[i]
			s.rows[split] = part.Rows
			s.scores[split] = drawn.of(part)
			s.more = make([]cell, len(others)) // of the last split only
			for j, other := range others {
				if part.Rows > 0 {
					s.more[j] = score(other.of(part))
				}
			}
		}
	}
	var titles []string
	for _, other := range others {
		titles = append(titles, splitNames[len(r.breakdowns())-1]+" "+other.title)
	}
	t := tabular{
		name: "classes", title: "By class", finding: correlation(all),
		note: "Recall is the share of a class's rows that the model gets right, and precision the share of the rows " +
			"that it gives the class that have it. F1 is high only if both are.",
	}
	return bySubgroup(t, "class", drawn.title, all, titles...)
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
	t := tabular{name: "categories", title: "By category", finding: correlation(all)}
	return bySubgroup(t, "category", jr.metric, all)
}

func (jr *jobReport) judges(r *runReport) tabular {
	scoreTitle, scoreOf := jr.partScore()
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
			s.scores[split] = scoreOf(part.Part)
		}
	}
	t := tabular{
		name: "judges", title: "By judges needed", note: "A drawn label is one that the judges never agreed on.",
	}
	return bySubgroup(t, "judges", scoreTitle, append(needed, drawn))
}
