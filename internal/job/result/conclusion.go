package result

import (
	"fmt"
	"slices"
	"strings"
)

// Conclusion says, a sentence to a line, how the run that is best on validation fares on the test rows.
func (r *Result) Conclusion() []string {
	index, err := r.Find("")
	if err != nil {
		return nil
	}
	best := r.Runs[index]
	if best.Test == nil {
		return []string{"There are no test rows to check these figures, and a search's own validation score flatters it."}
	}
	if best.OverBaseline == nil {
		return []string{"The test rows are a single unit, which is too few for an interval or a test."}
	}
	var lines []string
	subject := "On the test rows, " + best.Name
	for _, finding := range []struct{ verdict, words string }{
		{Better, "is significantly better than"},
		{Worse, "is significantly worse than"},
		{Unclear, "does not differ significantly from"},
	} {
		if rivals := r.rivals(best, finding.verdict); rivals != "" {
			lines, subject = append(lines, fmt.Sprintf("%s %s %s.", subject, finding.words, rivals)), "It"
		}
	}
	return lines
}

// rivals words the runs and baselines against which a run has one verdict.
func (r *Result) rivals(run Run, verdict string) string {
	const mostNamed = 3
	has := func(gain *Gain) bool { return gain != nil && gain.Verdict == verdict }
	var names []string
	for _, other := range r.Runs {
		if has(r.Compare(run.Name, other.Name)) {
			names = append(names, other.Name)
		}
	}
	if len(names) > mostNamed {
		names = []string{fmt.Sprint(len(names), " other runs")}
	}
	if has(run.OverAllGroups) {
		names = append(names, "its learner on all groups")
	}
	if has(run.OverBaseline) {
		names = append(names, "the class frequencies")
	}
	if len(names) < 2 {
		return strings.Join(names, "")
	}
	last, conjunction := len(names)-1, " and "
	if verdict == Unclear {
		conjunction = " or "
	}
	return strings.Join(names[:last], ", ") + conjunction + names[last]
}

// A Caveat is something that weakens the figures of some runs.
type Caveat struct {
	Text string
	Runs []string
}

// Caveats returns those that apply to any finished run.
func (r *Result) Caveats() (caveats []Caveat) {
	note := func(text string, applies func(Run) bool) {
		var names []string
		for _, run := range r.Runs {
			if !run.Failed && applies(run) {
				names = append(names, run.Name)
			}
		}
		if names != nil {
			caveats = append(caveats, Caveat{text, names})
		}
	}
	note("Stopped by the time budget", func(run Run) bool { return run.Stopped != "" })
	note("Test figures pool searches that were cut short, or never begun", func(run Run) bool { return run.Stopped != "" && run.Trials != nil })
	note("Did not converge (allow more passes, or scale the features)", func(run Run) bool { return run.Unconverged })
	note("No baseline of all groups, whose model was too large, failed or timed out", func(run Run) bool { return run.AllGroups == nil && run.Selects() })
	note("In over 5% of the rows the true class ties with another, which counts against the model", func(run Run) bool { return 20*run.Final().Ties > run.Final().Rows })
	return caveats
}

// gainTable sets each run's final score beside its interval and its baselines.
func (r *Result) gainTable() string {
	rows := [][]string{{"run", r.Grid().Split + " " + r.Metric, "95% interval", "all groups", "class frequencies"}}
	var legend string
	for _, run := range r.Runs {
		if run.Failed {
			continue
		}
		score, interval := run.Final().Of(r.Metric), "-"
		if bounds, ok := run.Final().Intervals[r.Metric]; ok {
			interval = figure(bounds.Low) + " to " + figure(bounds.High)
			legend = "; * marks a significant one (paired t-test, Holm's correction, 5%)"
		}
		beside := func(baseline *Splits, gain *Gain) string {
			if baseline == nil {
				return "-"
			}
			other, mark := baseline.Final().Of(r.Metric), ""
			if gain != nil && gain.Verdict != Unclear {
				mark = "*"
			}
			return fmt.Sprintf("%s (%+.4f%s)", figure(other), score-other, mark)
		}
		rows = append(rows, []string{run.Name, figure(score), interval, beside(run.AllGroups, run.OverAllGroups), beside(r.Baseline, run.OverBaseline)})
	}
	if legend == "" { // no run has an interval
		for i, row := range rows {
			rows[i] = slices.Delete(row, 2, 3)
		}
	}
	return fmt.Sprintf("%sIn brackets is the run's difference%s.\n", align(rows), legend)
}

// stabilityRows lists the groups that most trials selected.
func stabilityRows(run Run) [][]string {
	rows := [][]string{{"", fmt.Sprintf("of %d trials", len(run.Trials)), "groups"}}
	for groups := run.Stability.Groups; len(groups) > 0; {
		var names []string
		trials := groups[0].Trials
		for ; len(groups) > 0 && groups[0].Trials == trials; groups = groups[1:] {
			names = append(names, groups[0].Group)
		}
		rows = append(rows, []string{"", fmt.Sprint(trials), list(names)})
	}
	if index := run.Stability.Index; index != nil {
		rows = append(rows, []string{"", "stability", fmt.Sprintf("%.2f (1 if the trials agree, 0 if only by chance)", *index)})
	}
	return rows
}
