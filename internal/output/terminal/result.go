package terminal

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/tandem-fs/tandem/internal/job/result"
	"github.com/tandem-fs/tandem/internal/numeric/metric"
)

// detailedRuns is the most runs whose steps are all printed. Of more, only the best run's are.
// Beside rivals, the other runs show only their votes.
const detailedRuns = 6

// PrintResult writes the runs' steps, then the figures of all runs beside the baselines, and what follows from them.
func PrintResult(w io.Writer, r *result.Result) error {
	var text strings.Builder
	for _, run := range r.Runs {
		if run.Failed || run.Name != r.Best && len(r.Runs) > detailedRuns {
			continue
		}
		tables := viewTables(run)
		if run.Name == r.Best || run.Rivals == nil {
			tables = selectionTables(r, run)
		}
		if tables != nil {
			fmt.Fprintf(&text, "%s\n%s\n", quoteIfNeeded(run.Name), strings.Join(tables, "\n"))
		}
	}
	text.WriteString(align(figureRows(r)))
	if r.RanksByHeldOut() {
		fmt.Fprintln(&text, result.HeldOutNote)
	}
	if r.Baseline != nil {
		fmt.Fprintf(&text, "\n%s", gainTable(r))
	}
	if r.Baseline != nil && r.Baseline.Validation.Figures != nil {
		fmt.Fprintf(&text, "\n%s", align(treeRows(r)))
	}
	if grid := r.Grid(); len(grid.Learners) > 1 && len(grid.Strategies) > 1 {
		fmt.Fprintf(&text, "\n%s", align(gridRows(r, grid)))
	}
	if best, err := r.Find(""); err == nil {
		if rows := rivalRows(r, r.Runs[best]); len(rows) > 1 {
			fmt.Fprintf(&text, "\n%s%s", align(rows), trialsNote(r.Runs[best]))
		}
	}
	lines := append(r.Conclusion(), r.AgainstRivals().Lines...)
	if line := r.NothingHelps(); line != "" {
		lines = slices.Insert(lines, 0, line)
	}
	if r.Best != "" && len(r.Runs) > 1 {
		lines = slices.Insert(lines, 0, "Best "+r.BestBy()+": "+quoteIfNeeded(r.Best))
	}
	for i, line := range lines {
		if i == 0 {
			text.WriteString("\n")
		}
		fmt.Fprintln(&text, quoteIfNeeded(line))
	}
	for _, caveat := range r.Caveats() {
		fmt.Fprintf(&text, "\n%s: %s\n", caveat.Text, nameList(caveat.Runs))
	}
	for _, warning := range r.Warnings { // they were first shown a whole search ago
		fmt.Fprintf(&text, "\nWarning: %s\n", quoteIfNeeded(warning))
	}
	_, err := io.WriteString(w, text.String())
	return err
}

// selectionTables returns the tables that say what a run selected, and how.
func selectionTables(r *result.Result, run result.Run) (tables []string) {
	if len(run.Worth) > 0 || run.Choice != nil {
		return append(weighedTables(r, run), viewAndCostTables(r, run)...)
	}
	if len(run.Steps) > 0 {
		tables = append(tables, align(stepRows(r, run)))
	}
	if len(run.Sizes) > 0 {
		tables = append(tables, sizeTable(run, sizeRows(r, run)))
	}
	if len(run.Experts) > 0 {
		tables = append(tables, align(expertRows(r, run)))
	} else if run.Selects() && !stepsShowSelection(run) {
		tables = append(tables, align([][]string{{"", "selected: " + nameList(run.Selected)}}))
	}
	tables = append(tables, viewAndCostTables(r, run)...)
	if run.Stability != nil {
		tables = append(tables, align(stabilityRows(run)))
	}
	return tables
}

// stepsShowSelection reports whether a run selected just what its steps added.
func stepsShowSelection(run result.Run) bool {
	added := 0
	for _, step := range run.Steps {
		if step.Action != "add" {
			return false
		}
		added += len(step.Groups)
	}
	return added == len(run.Selected)
}

func expertRows(r *result.Result, run result.Run) [][]string {
	rows := [][]string{{"", "category", "rows", r.Metric, "dropped", "groups"}}
	for _, e := range run.Experts {
		rows = append(rows, []string{
			"", e.Category, strconv.Itoa(e.Rows), figure(e.Score), nameList(e.Dropped), nameList(e.Selected),
		})
	}
	return append(rows, []string{"", "(any other)", "-", "-", "-", nameList(run.Selected)})
}

func treeRows(r *result.Result) [][]string {
	split := r.Grid().Split
	rows := [][]string{{"run", split + " macc"}}
	for depth := range r.Baseline.Validation.Qacc {
		rows[0] = append(rows[0], fmt.Sprint("qacc ", depth+1))
	}
	for _, run := range r.Runs {
		if run.Failed || r.Final(&run.Splits) == nil {
			continue
		}
		row := []string{run.Name, figure(r.Final(&run.Splits).Macc)}
		for _, qacc := range r.Final(&run.Splits).Qacc {
			row = append(row, figure(qacc))
		}
		rows = append(rows, row)
	}
	return rows
}

func gridRows(r *result.Result, grid result.Grid) [][]string {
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

func stepRows(r *result.Result, run result.Run) [][]string {
	rows := [][]string{{"", "step", "action", r.Metric, "groups"}}
	if run.Alpha != nil {
		rows[0] = []string{"", "step", "action", r.Metric, "α", "groups"}
	}
	for i, step := range run.Steps {
		row := []string{"", strconv.Itoa(i + 1), step.Action, figure(step.Score)}
		if step.Alpha != nil {
			row = append(row, fmt.Sprintf("%.2f", *step.Alpha))
		}
		rows = append(rows, append(row, nameList(step.Groups)))
	}
	return rows
}

// headlineMetrics returns those of the table of all runs: the first two for the job's kind of
// target, with the job's own metric in first place if it is neither.
func headlineMetrics(r *result.Result) []string {
	const most = 2
	var names []string
	for _, m := range metric.For(metric.Named(r.Metric).Target) {
		names = append(names, m.Name)
	}
	names = names[:min(most, len(names))]
	if !slices.Contains(names, r.Metric) {
		names[0] = r.Metric
	}
	return names
}

func figureRows(r *result.Result) [][]string {
	metrics := headlineMetrics(r)
	heldOut := "held-out " + r.Metric
	heading := []string{"run", "groups", "cost", "α", heldOut}
	for _, split := range []string{"validation", "test"} {
		heading = append(heading, split+" "+metrics[0])
		heading = append(heading, metrics[1:]...)
	}
	rows := [][]string{heading}
	add := func(validation, test *result.Figures, first ...string) {
		rows = append(rows, slices.Concat(first, scoreCells(validation, metrics), scoreCells(test, metrics)))
	}
	var anyCost, anyAlpha bool
	for _, run := range r.Runs {
		if run.Failed {
			add(nil, nil, run.Name, "failed", "-", "-", "-")
			continue
		}
		alpha := "-"
		if run.Alpha != nil {
			alpha = fmt.Sprintf("%.2f", *run.Alpha)
			anyAlpha = true
		}
		anyCost = anyCost || run.Cost != nil
		add(&run.Validation, run.Test,
			run.Name, strconv.Itoa(len(run.Selected)), costCell(r, run.Cost), alpha, optionalFigure(run.HeldOut()))
	}
	if r.Baseline != nil {
		add(&r.Baseline.Validation, r.Baseline.Test, r.BaselineName(), "0", "0", "-", "-")
	}
	for title, shown := range map[string]bool{"cost": anyCost, "α": anyAlpha, heldOut: r.RanksByHeldOut()} {
		if !shown {
			rows = withoutColumn(rows, title)
		}
	}
	return rows
}

// withoutColumn deletes the column that has a title in the first row.
func withoutColumn(rows [][]string, title string) [][]string {
	column := slices.Index(rows[0], title)
	for i, row := range rows {
		rows[i] = slices.Delete(row, column, column+1)
	}
	return rows
}

// scoreCells has a dash for each metric if there are no figures.
func scoreCells(figures *result.Figures, metrics []string) []string {
	if figures == nil {
		return slices.Repeat([]string{"-"}, len(metrics))
	}
	var cells []string
	for _, name := range metrics {
		cells = append(cells, figure(figures.Of(name)))
	}
	return cells
}

// gainTable sets each run's final score beside its interval and its baselines.
func gainTable(r *result.Result) string {
	rows := [][]string{{"run", r.Grid().Split + " " + r.Metric, "95% interval", "all groups", r.BaselineName()}}
	anyInterval := false
	for _, run := range r.Runs {
		if run.Failed || r.Final(&run.Splits) == nil {
			continue
		}
		score := r.Final(&run.Splits).Of(r.Metric)
		interval := "-"
		if bounds, ok := r.Final(&run.Splits).Intervals[r.Metric]; ok {
			interval = figure(bounds.Low) + " to " + figure(bounds.High)
			anyInterval = true
		}
		beside := func(baseline *result.Splits, gain *result.Gain) string {
			if baseline == nil {
				return "-"
			}
			return besideScore(score, r.Final(baseline).Of(r.Metric), gain)
		}
		rows = append(rows, []string{
			run.Name, figure(score), interval,
			beside(run.AllGroups, run.OverAllGroups), beside(r.Baseline, run.OverBaseline),
		})
	}
	const legend = "In brackets is the run's difference"
	if anyInterval {
		return align(rows) + legend + "; * marks a significant one (paired t-test, Holm's correction, 5%).\n"
	}
	return align(withoutColumn(rows, "95% interval")) + legend + ".\n"
}

// stabilityRows lists the groups that most trials selected.
func stabilityRows(run result.Run) [][]string {
	rows := [][]string{{"", fmt.Sprintf("of %d trials", len(run.Trials)), "groups"}}
	for groups := run.Stability.Groups; len(groups) > 0; {
		var names []string
		trials := groups[0].Trials
		for ; len(groups) > 0 && groups[0].Trials == trials; groups = groups[1:] {
			names = append(names, groups[0].Group)
		}
		rows = append(rows, []string{"", fmt.Sprint(trials), nameList(names)})
	}
	if index := run.Stability.Index; index != nil {
		explained := fmt.Sprintf("%.2f (1 if the trials agree, 0 if only by chance)", *index)
		rows = append(rows, []string{"", "stability", explained})
	}
	return rows
}

func figure(x float64) string { return result.FormatScore(x) }

func optionalFigure(x *float64) string {
	if x == nil {
		return "-"
	}
	return figure(*x)
}

func costCell(r *result.Result, cost *float64) string {
	if cost == nil {
		return "-"
	}
	return r.NotingBudget(result.FormatCost(*cost), cost)
}

func signed(x float64) string {
	if x < 0 {
		return figure(x)
	}
	return "+" + figure(x)
}

// nameList joins names, and counts those that would make the line too long to read.
func nameList(names []string) string {
	const most = 20
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", nameList(names[:most]), len(names)-most)
	}
	shown := make([]string, len(names))
	for i, name := range names {
		shown[i] = quoteIfNeeded(name)
	}
	return cmp.Or(strings.Join(shown, ", "), "-")
}

func align(rows [][]string) string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for i, cell := range row {
			row[i] = quoteIfNeeded(cell)
		}
		_, _ = fmt.Fprintln(table, strings.Join(row, "\t")) // a Builder takes every write
	}
	_ = table.Flush()
	return text.String()
}

// quoteIfNeeded quotes a name that would move the cursor or break the table.
func quoteIfNeeded(name string) string {
	if strings.ContainsFunc(name, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control) }) {
		return strconv.Quote(name)
	}
	return name
}
