package result

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tandem-fs/tandem/internal/numeric/metric"
)

// Conclusion says, a sentence to a line, how the run that is best on validation fares on the test rows.
func (r *Result) Conclusion() []string {
	index, err := r.Find("")
	if err != nil {
		return nil
	}
	best := r.Runs[index]
	switch {
	case best.TestWithheld:
		return []string{"There are no test figures: the time budget ran out before all the searches behind them had ended. " +
			"Raise search.time_budget, or use one split. A search's own validation score flatters it."}
	case best.Test == nil:
		return []string{
			"There are no test rows to check these figures, and a search's own validation score flatters it.",
		}
	case best.Copies > 0:
		return r.withoutCopies(best)
	case best.OverBaseline == nil:
		return []string{"The test rows are a single unit, which is too few for an interval or a test."}
	}
	return r.verdicts(best, "On the test rows")
}

// withoutCopies is the conclusion where the plan's own split has put copies on both sides.
func (r *Result) withoutCopies(best Run) []string {
	flattered := fmt.Sprintf("%d of the %d test rows have a copy among the training or validation rows, "+
		"which flatters the test figures.", best.Copies, best.Test.Rows)
	if best.OverBaseline == nil {
		return []string{flattered, "Too few others are left to test anything: keep copies on one side of the split."}
	}
	score := fmt.Sprintf("Without them the test %s is %s.",
		metric.Named(r.Metric).Title, FormatScore(best.TestWithoutCopies.Of(r.Metric)))
	return append([]string{flattered, score}, r.verdicts(best, "On those other rows")...)
}

// tooFewUnits all fall on one side by chance once in 32 times, and a run shares the level with its model of all groups.
const tooFewUnits = 6

func (r *Result) verdicts(run Run, where string) (lines []string) {
	subject := where + ", " + run.Name
	say := func(predicate string) {
		lines = append(lines, subject+" "+predicate+".")
		subject = "It"
	}
	unskilled := run.OverChance != nil && !run.OverChance.Significant()
	if unskilled && run.Test.Units <= tooFewUnits {
		return []string{fmt.Sprintf("The test rows are only %d units, too few for any test to be significant: "+
			"set split.test_folds, which tests every unit.", run.Test.Units)}
	}
	if unskilled {
		say("is not significantly better than chance")
	}
	if others := r.others(run, Better); others != "" {
		say("is significantly better than " + others)
	}
	if others := r.others(run, Worse); others != "" {
		say("is significantly worse than " + others)
	}
	if others := r.others(run, Unclear); others != "" && !unskilled {
		say("does not differ significantly from " + others)
	}
	return lines
}

// others words the runs and baselines against which a run has one verdict.
func (r *Result) others(run Run, verdict string) string {
	const mostNamed = 3
	has := func(gain *Gain) bool { return gain != nil && gain.Verdict == verdict }
	var names []string
	for _, other := range r.Runs {
		if has(r.Compare(run.Name, other.Name)) {
			names = append(names, r.NotingBudget(other.Name, other.Cost))
		}
	}
	if len(names) > mostNamed {
		names = []string{fmt.Sprint(len(names), " other runs")}
	}
	if has(run.OverAllGroups) {
		names = append(names, r.NotingBudget("its learner on all groups", run.AllGroupsCost))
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
	note("No test figures, since the searches behind them were cut short", func(run Run) bool { return run.TestWithheld })
	note("Only a shortlist of each step's candidates got a full fit (search.shortlist: 0 fits them all)",
		func(run Run) bool { return run.Shortlist > 0 })
	note("Did not converge (allow more passes, or scale the features)", func(run Run) bool { return run.Unconverged })
	note("No baseline of all groups, whose model was too large, failed or timed out",
		func(run Run) bool { return run.AllGroups == nil && run.Selects() && run.Rivals == nil })
	note("In over 5% of the validation rows the true class ties with another, which a search counts against the model",
		func(run Run) bool { return 20*run.Validation.Ties > run.Validation.Rows })
	return append(caveats, r.rivalCaveats()...)
}

// NothingHelps says so, in a sentence, if the best run has found nothing and no other model has. It is otherwise
// empty, as it is for a run with neither rivals nor a size that withheld rows chose.
func (r *Result) NothingHelps() string {
	index, err := r.Find("")
	if err != nil || slices.ContainsFunc(r.Runs, Run.showsSkill) {
		return ""
	}
	switch best := r.Runs[index]; {
	case best.Rivals == nil && best.Choice == nil:
		return ""
	case len(best.Selected) == 0 && len(best.Experts) == 0:
		return "Nothing helps: no selection did clearly better than the " + r.BaselineName() + ", so no group is selected."
	case best.OverChance != nil && best.Test.Units > tooFewUnits:
		return "Nothing helps, as far as the test rows can show: the selection may well be luck."
	}
	return ""
}

// showsSkill reports whether the run, its model of all groups or a rival has proved better than chance.
func (r Run) showsSkill() bool {
	return !r.Failed && (r.OverChance.Significant() || r.OverAllGroups.Significant() ||
		slices.ContainsFunc(r.Rivals, func(v Rival) bool { return v.OverChance.Significant() }))
}
