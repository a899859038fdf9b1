package report

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/tandem-fs/tandem/internal/job/result"
)

// tablesOf returns a run's tables. Those of one name have the same columns in every run.
func (jr *jobReport) tablesOf(r *runReport) []tabular {
	named := r.namingSearcher
	if !r.finished() {
		return []tabular{named(jr.steps(r))}
	}
	return []tabular{
		named(jr.steps(r)), named(jr.runnersUp(r)), named(jr.sizes(r)), named(jr.experts(r)), named(jr.trials(r)),
		stability(r), missing(r), selection(r), named(jr.alphas(r)), jr.weights(r), jr.rivals(r), named(jr.worth(r)),
		jr.contenders(r), named(jr.metrics(r)), named(jr.classes(r)), named(jr.categories(r)), named(jr.judges(r)),
		named(jr.confusion(r)), named(predictedNumbers(r)),
	}
}

func (r runReport) tableNamed(name string) tabular {
	if i := slices.IndexFunc(r.tables, func(t tabular) bool { return t.name == name }); i >= 0 {
		return r.tables[i]
	}
	return tabular{}
}

func (r runReport) steps() []result.Step {
	switch {
	case r.finished():
		return r.Steps
	case r.pending != nil:
		return r.pending.Steps
	}
	return nil
}

// at returns a pointer to an element, or nil if the list is too short.
func at[T any](list []T, i int) *T {
	if i >= len(list) {
		return nil
	}
	return &list[i]
}

// testBySteps returns the test score after each of the run's steps. Under test folds or repeats there are none:
// the scores that the details have are of other searches, whose steps took other groups.
func (r runReport) testBySteps() []float64 {
	if !r.finished() || len(r.Trials) > 0 {
		return nil
	}
	return r.details.TestBySteps
}

func (r runReport) stepsNote() string {
	switch {
	case r.finished() && len(r.Trials) > 0:
		return "These steps are of the last search, which made the selection and has no test rows."
	case len(r.testBySteps()) > 0:
		return "The search saw only validation rows. Test scores were added afterwards."
	}
	return ""
}

func (jr *jobReport) steps(r *runReport) tabular {
	columns := slices.Concat(numbers("step"), texts("action", "groups"), alphaColumn)
	for _, name := range jr.viewNames {
		columns = append(columns, numbers(name+" alone")...)
	}
	columns = append(columns, numbers("cost", "validation "+jr.metric, "test "+jr.metric)...)
	t := tabular{name: "steps", title: "Steps", note: r.stepsNote(), columns: columns}
	if r.pending != nil && jr.Details.Plan.Search.Size == "held-out" {
		t.reason = "If other learners search in place of " + r.Learner + ", these scores are theirs."
	}
	for i, step := range r.steps() {
		action := cell{text: step.Action, class: step.Action}
		row := []cell{count(i + 1), action, names(step.Groups), optional(step.Alpha, 2)}
		for side := range jr.viewNames {
			alone := at(step.ViewScores, side)
			if weight := at(step.Weights, side); weight != nil && *weight == 0 {
				alone = nil
			}
			row = append(row, optionalScore(alone))
		}
		test := at(r.testBySteps(), i)
		t.rows = append(t.rows, append(row, amount(step.Cost), score(step.Score), optionalScore(test)))
	}
	return t
}

func (jr *jobReport) runnersUp(r *runReport) tabular {
	t := tabular{
		name: "runners-up", title: "Runners-up of each step",
		note: "Place 1 is the move that was taken. A small gap means that other rows might have chosen otherwise.",
		columns: slices.Concat(numbers("step", "place"), texts("groups"), alphaColumn,
			numbers("validation "+jr.metric, "gap")),
	}
	for i, step := range r.Steps {
		t.rows = append(t.rows, []cell{
			count(i + 1), count(1), names(step.Groups), optional(step.Alpha, 2), score(step.Score), {},
		})
		t.rows[len(t.rows)-1][0].class = "taken"
		for place, move := range step.RunnersUp {
			t.rows = append(t.rows, []cell{
				count(i + 1), count(place + 2), names(move.Groups), optional(move.Alpha, 2), score(move.Score),
				score(math.Abs(step.Score - move.Score)),
			})
		}
	}
	return t
}

func (jr *jobReport) sizes(r *runReport) tabular {
	t := tabular{
		name: "sizes", title: "The selection of each size",
		columns: slices.Concat(numbers("size"), texts("groups"), alphaColumn,
			jr.sizeScoreColumns()),
	}
	for _, best := range r.Sizes {
		t.rows = append(t.rows, []cell{
			count(len(best.Groups)), names(best.Groups), optional(best.Alpha, 2), amount(best.Cost), score(best.Score),
			optionalScore(best.HeldOut),
		})
	}
	return t
}

func (jr *jobReport) experts(r *runReport) tabular {
	t := tabular{
		name: "experts", title: "Experts",
		note: "An expert trains without the categories that it dropped, which are listed in order. " +
			"It was chosen on its category's few validation rows, so their score flatters it.",
		columns: slices.Concat(texts("category", "dropped", "groups"),
			numbers("validation rows", "validation "+jr.metric)),
	}
	for _, e := range r.Experts {
		t.rows = append(t.rows, []cell{
			text(e.Category), namesOrNone(e.Dropped), namesOrNone(e.Selected), count(e.Rows), score(e.Score),
		})
	}
	return t
}

func (jr *jobReport) trials(r *runReport) tabular {
	t := tabular{
		name: "trials", title: "Test folds and repeats", note: "The run's test figures pool the test rows of all these.",
		columns: slices.Concat(numbers("split"), texts("groups"), alphaColumn,
			numbers("validation "+jr.metric, "test "+jr.metric, "test rows")),
	}
	for i, trial := range r.Trials {
		t.rows = append(t.rows, []cell{
			count(i + 1), namesOrNone(trial.Selected), optional(trial.Alpha, 2), score(trial.Score),
			score(jr.score(&trial.Test)), count(trial.Test.Rows),
		})
	}
	return t
}

func stability(r *runReport) tabular {
	t := tabular{
		name: "stability", title: "How often each group was selected",
		columns: slices.Concat(texts("group"), []column{{axis: " "}}, numbers("searches", "share")),
	}
	if r.Stability == nil {
		return t
	}
	if index := r.Stability.Index; index != nil {
		t.finding = fmt.Sprintf("stability index %s", rounded(*index, 2).text)
		t.note = "Nogueira's index is 1 if all searches select alike, and about 0 if they agree as chance would."
	}
	for _, f := range r.Stability.Groups {
		t.rows = append(t.rows, []cell{text(f.Group), bar(f.Share), count(f.Trials), rounded(f.Share, 2)})
	}
	return t.withBars(0, 3, fmt.Sprintf("share of the %d searches", len(r.Trials)))
}

func missing(r *runReport) tabular {
	t := tabular{
		name: "missing", title: "Missing numbers",
		note:    "Trees take them as they are, and other learners give them the training median.",
		columns: append(texts("column"), numbers("rows")...),
	}
	for _, name := range slices.Sorted(maps.Keys(r.Missing)) {
		t.rows = append(t.rows, []cell{text(name), count(r.Missing[name])})
	}
	return t
}

func selection(r *runReport) tabular {
	t := tabular{name: "selected", title: "Selected groups", columns: texts("view", "group")}
	for _, side := range r.sides() {
		for _, group := range side.Selected {
			t.rows = append(t.rows, []cell{text(side.Name), text(group)})
		}
	}
	return t
}

// sides returns a run's views, or one without a name.
func (r runReport) sides() []result.View {
	switch {
	case r.pending != nil:
		return []result.View{{Selected: r.pending.Selected}}
	case !r.finished():
		return nil
	case r.Views != nil:
		return r.Views
	}
	return []result.View{{Selected: r.Selected}}
}

func (jr *jobReport) alphas(r *runReport) tabular {
	t := tabular{
		name: "alpha", title: capital(jr.metric) + " against α",
		columns: slices.Concat(alphaColumn, numbers("validation", "test")),
	}
	if len(r.Trials) > 0 {
		t.note = "The test scores pool the folds and repeats, each with its own selection."
	}
	for i, x := range r.details.Validation.ByAlpha {
		row := []cell{rounded(float64(i)/100, 2), score(x), {}}
		if r.details.Test != nil {
			row[2] = optionalScore(at(r.details.Test.ByAlpha, i))
		}
		t.rows = append(t.rows, row)
	}
	return t
}
