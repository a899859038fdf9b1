package result

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/tandem-fs/tandem/internal/numeric/metric"
)

// detailedRuns is the most runs whose steps are all printed. Of more, only the best run's are.
const detailedRuns = 6

// Print writes the runs' steps, then the figures of all runs beside the baselines, and what follows from them.
func (r *Result) Print(w io.Writer) error {
	var text strings.Builder
	for _, run := range r.Runs {
		if run.Failed || len(r.Runs) > detailedRuns && run.Name != r.Best {
			continue
		}
		if tables := r.details(run); tables != nil {
			fmt.Fprintf(&text, "%s\n%s\n", plain(run.Name), strings.Join(tables, "\n"))
		}
	}
	text.WriteString(align(r.figureRows()))
	if r.Baseline != nil {
		fmt.Fprintf(&text, "\n%s", r.gainTable())
	}
	if r.Baseline != nil && r.Baseline.Validation.Figures != nil {
		fmt.Fprintf(&text, "\n%s", align(r.treeRows()))
	}
	if grid := r.Grid(); len(grid.Learners) > 1 && len(grid.Strategies) > 1 {
		fmt.Fprintf(&text, "\n%s", align(r.gridRows(grid)))
	}
	lines := r.Conclusion()
	if r.Best != "" && len(r.Runs) > 1 {
		lines = slices.Insert(lines, 0, "Best on validation: "+plain(r.Best))
	}
	for i, line := range lines {
		if i == 0 {
			text.WriteString("\n")
		}
		fmt.Fprintln(&text, plain(line))
	}
	for _, caveat := range r.Caveats() {
		fmt.Fprintf(&text, "\n%s: %s\n", caveat.Text, list(caveat.Runs))
	}
	for _, warning := range r.Warnings { // they were first shown a whole search ago
		fmt.Fprintf(&text, "\nWarning: %s\n", plain(warning))
	}
	_, err := io.WriteString(w, text.String())
	return err
}

// details returns the tables that say what a run selected, and how.
func (r *Result) details(run Run) (tables []string) {
	if len(run.Steps) > 0 {
		tables = append(tables, align(r.stepRows(run)))
	}
	if len(run.Sizes) > 0 {
		tables = append(tables, align(r.sizeRows(run)))
	}
	if len(run.Experts) > 0 {
		tables = append(tables, align(r.expertRows(run)))
	} else if run.Selects() && !stepsShowSelection(run) {
		tables = append(tables, align([][]string{{"", "selected: " + list(run.Selected)}}))
	}
	if run.Stability != nil {
		tables = append(tables, align(stabilityRows(run)))
	}
	return tables
}

// stepsShowSelection reports whether a run selected just what its steps added.
func stepsShowSelection(run Run) bool {
	added := 0
	for _, step := range run.Steps {
		if step.Action != "add" {
			return false
		}
		added += len(step.Groups)
	}
	return added == len(run.Selected)
}

func (r *Result) expertRows(run Run) [][]string {
	rows := [][]string{{"", "category", "rows", r.Metric, "dropped", "groups"}}
	for _, e := range run.Experts {
		rows = append(rows, []string{"", e.Category, strconv.Itoa(e.Rows), figure(e.Score), list(e.Dropped), list(e.Selected)})
	}
	return append(rows, []string{"", "(any other)", "-", "-", "-", list(run.Selected)})
}

func (r *Result) sizeRows(run Run) [][]string {
	rows := [][]string{{"", "size", "best " + r.Metric, "groups"}}
	for _, best := range run.Sizes {
		rows = append(rows, []string{"", strconv.Itoa(len(best.Groups)), figure(best.Score), list(best.Groups)})
	}
	return rows
}

func (r *Result) treeRows() [][]string {
	split := r.Grid().Split
	rows := [][]string{{"run", split + " macc"}}
	for depth := range r.Baseline.Validation.Qacc {
		rows[0] = append(rows[0], fmt.Sprint("qacc ", depth+1))
	}
	for _, run := range r.Runs {
		if run.Failed {
			continue
		}
		row := []string{run.Name, figure(run.Final().Macc)}
		for _, qacc := range run.Final().Qacc {
			row = append(row, figure(qacc))
		}
		rows = append(rows, row)
	}
	return rows
}

func (r *Result) gridRows(grid Grid) [][]string {
	rows := [][]string{append([]string{grid.Split + " " + r.Metric}, grid.Strategies...)}
	for i, learner := range grid.Learners {
		row := []string{learner}
		for _, score := range grid.Scores[i] {
			if score == nil {
				row = append(row, "-")
			} else {
				row = append(row, figure(*score))
			}
		}
		rows = append(rows, row)
	}
	return rows
}

func (r *Result) stepRows(run Run) [][]string {
	rows := [][]string{{"", "step", "action", r.Metric, "groups"}}
	if run.Alpha != nil {
		rows[0] = []string{"", "step", "action", r.Metric, "α", "groups"}
	}
	for i, step := range run.Steps {
		row := []string{"", strconv.Itoa(i + 1), step.Action, figure(step.Score)}
		if step.Alpha != nil {
			row = append(row, fmt.Sprintf("%.2f", *step.Alpha))
		}
		rows = append(rows, append(row, list(step.Groups)))
	}
	return rows
}

func (r *Result) figureRows() [][]string {
	first := r.Metric
	if first == metric.Accuracy {
		first = metric.MRR
	}
	rows := [][]string{{"run", "groups", "α", "validation " + first, "accuracy", "test " + first, "accuracy"}}
	for _, run := range r.Runs {
		if run.Failed {
			rows = append(rows, []string{run.Name, "failed", "-", "-", "-", "-", "-"})
			continue
		}
		alpha := "-"
		if run.Alpha != nil {
			alpha = fmt.Sprintf("%.2f", *run.Alpha)
		}
		rows = append(rows, append([]string{run.Name, strconv.Itoa(len(run.Selected)), alpha}, run.cells(first)...))
	}
	if r.Baseline != nil {
		rows = append(rows, append([]string{"class frequencies", "0", "-"}, r.Baseline.cells(first)...))
	}
	return rows
}

func (s Splits) cells(first string) []string {
	cells := []string{figure(s.Validation.Of(first)), figure(s.Validation.Of(metric.Accuracy))}
	if s.Test == nil {
		return append(cells, "-", "-")
	}
	return append(cells, figure(s.Test.Of(first)), figure(s.Test.Of(metric.Accuracy)))
}

func figure(x float64) string { return fmt.Sprintf("%.4f", x) }

// list joins names, and counts those that would make the line too long to read.
func list(names []string) string {
	const most = 20
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", list(names[:most]), len(names)-most)
	}
	shown := make([]string, len(names))
	for i, name := range names {
		shown[i] = plain(name)
	}
	return cmp.Or(strings.Join(shown, ", "), "-")
}

func align(rows [][]string) string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for i, cell := range row {
			row[i] = plain(cell)
		}
		_, _ = fmt.Fprintln(table, strings.Join(row, "\t")) // a Builder takes every write
	}
	_ = table.Flush()
	return text.String()
}

// plain quotes a name that would move the cursor or break the table.
func plain(name string) string {
	if strings.ContainsFunc(name, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control) }) {
		return strconv.Quote(name)
	}
	return name
}
