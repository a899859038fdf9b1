package result

import (
	"fmt"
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
		return []string{
			"There are no test rows to check these figures, and a search's own validation score flatters it.",
		}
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
			lines = append(lines, fmt.Sprintf("%s %s %s.", subject, finding.words, rivals))
			subject = "It"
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
		names = append(names, "the "+r.BaselineName())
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
	note("Test figures pool searches that were cut short, or never begun",
		func(run Run) bool { return run.Stopped != "" && run.Trials != nil })
	note("Did not converge (allow more passes, or scale the features)", func(run Run) bool { return run.Unconverged })
	note("No baseline of all groups, whose model was too large, failed or timed out",
		func(run Run) bool { return run.AllGroups == nil && run.Selects() })
	note("In over 5% of the rows the true class ties with another, which counts against the model",
		func(run Run) bool { return 20*run.Final().Ties > run.Final().Rows })
	return caveats
}
