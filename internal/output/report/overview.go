package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tandem-fs/tandem/internal/job/result"
)

// allGroups names the baseline that selects nothing.
const allGroups = "all groups"

const testMethod = "Tests are paired on the test rows, and Holm's method corrects p for all the tests of the job."

// stripOf returns one metric of some figures.
func stripOf(s *result.Splits, metric string) strip {
	return stripOfFigures(&s.Validation, s.Test, metric)
}

func stripOfFigures(validation, test *result.Figures, metric string) (drawn strip) {
	if validation != nil {
		drawn.validation = new(validation.Of(metric))
	}
	if test != nil {
		drawn.test = new(test.Of(metric))
		if interval, ok := test.Intervals[metric]; ok {
			drawn.interval = &interval
		}
	}
	return drawn
}

func (s strip) cells() []cell {
	cells := []cell{optionalScore(s.validation), optionalScore(s.test), {}}
	if s.interval != nil {
		cells[2] = span(score(s.interval.Low), score(s.interval.High))
		cells[2].class = "soft"
	}
	return cells
}

func scoreColumns() []column {
	return append(numbers("validation", "test"), intervals("95% interval", "test")...)
}

func gainCell(g *result.Gain) cell {
	if g == nil {
		return cell{}
	}
	c := signed(g.Difference)
	c.class = g.Verdict
	if g.Significant() {
		c.mark = markSignificant
	}
	return c
}

// besideBaselines sets a run beside its rivals and its two baselines.
func (jr *jobReport) besideBaselines(r *runReport) tabular {
	t := tabular{
		name: "standing", columns: slices.Concat(texts(jr.metric), numbers("cost"), scoreColumns(), numbers("difference", "p")),
	}
	var strips []strip
	add := func(name string, cost *float64, s strip, g *result.Gain) {
		strips = append(strips, s)
		row := slices.Concat([]cell{text(name), jr.againstBudget(cost)}, s.cells(), []cell{gainCell(g), {}})
		if g != nil {
			row[len(row)-1] = pValue(g.Adjusted)
		}
		t.rows = append(t.rows, row)
	}
	metric := jr.Result.Metric
	add("this run", r.Cost, stripOf(&r.Splits, metric), nil)
	if r.AllGroups != nil {
		add(r.allGroupsName(), r.AllGroupsCost, stripOf(r.AllGroups, metric), r.OverAllGroups)
	}
	for _, v := range r.Rivals {
		if v.LeftOut == "" {
			add(rivalName(v), v.Cost, stripOfFigures(v.Validation, v.Test, metric), v.RunOverRival)
		}
	}
	if jr.Result.Baseline != nil {
		add(jr.Result.BaselineName(), nil, stripOf(jr.Result.Baseline, metric), r.OverBaseline)
	}
	if r.OverBaseline != nil {
		t.note = "A difference is this run's test score less the other's. " +
			"p is corrected for all the tests of the job."
	}
	return jr.explainingBudget(t).withStrips(1, strips)
}

// ranking lists the runs, the best first.
func (jr *jobReport) ranking() tabular {
	t := tabular{
		name: "runs", title: capital(jr.metric) + " of each run, best " + jr.Result.BestBy() + " first",
		columns: slices.Concat(texts("run"), numbers("groups", "cost", "held-out"), scoreColumns(),
			numbers("vs. "+jr.Result.BaselineName(), "vs. "+allGroups, "vs. the first")),
	}
	if jr.tested() {
		t.note = "The differences are on test rows, and " +
			markSignificant + " marks those with a corrected p of at most 0.05."
	}
	if jr.Result.RanksByHeldOut() {
		t.note = strings.TrimSpace(result.HeldOutNote + " " + t.note)
	}
	var strips []strip
	for _, r := range jr.ranked {
		if !r.finished() {
			t.rows = append(t.rows, []cell{r.link(), {text: r.state(), class: "soft"}, {}, {}})
			strips = append(strips, strip{})
			continue
		}
		s, name := stripOf(&r.Splits, jr.Result.Metric), r.link()
		if r == jr.winner {
			name.strong = true
			name.mark = markWinner
		}
		gains := []cell{
			gainCell(r.OverBaseline), gainCell(r.OverAllGroups), gainCell(jr.Result.Compare(r.Name, jr.Result.Best)),
		}
		first := []cell{name, count(len(r.Selected)), jr.againstBudget(r.Cost), optionalScore(r.HeldOut())}
		t.rows = append(t.rows, slices.Concat(first, s.cells(), gains))
		strips = append(strips, s)
	}
	if jr.Result.Baseline != nil {
		s := stripOf(jr.Result.Baseline, jr.Result.Metric)
		t.footer = [][]cell{append([]cell{text(jr.Result.BaselineName()), count(0), {}, {}}, s.cells()...)}
		strips = append(strips, s)
	}
	return jr.explainingBudget(t).withStrips(4, strips)
}

// comparisons lists every test of the job.
func (jr *jobReport) comparisons() tabular {
	t := tabular{
		name: "comparisons", title: "Differences in test " + jr.metric, note: testMethod,
		columns: slices.Concat(texts("run", "against"), numbers("difference", "p", "corrected p"), texts("verdict")),
	}
	add := func(run, other string, g *result.Gain) {
		if g != nil {
			t.rows = append(t.rows, []cell{
				text(run), text(other), signed(g.Difference), pValue(g.P), pValue(g.Adjusted), text(g.Verdict),
			})
		}
	}
	for _, r := range jr.runs {
		if r.finished() {
			add(r.Name, jr.Result.BaselineName(), r.OverBaseline)
			add(r.Name, allGroups, r.OverAllGroups)
			for _, v := range r.Rivals {
				add(r.Name, rivalName(v), v.RunOverRival)
			}
		}
	}
	for _, c := range jr.Result.Comparisons {
		add(c.Run, c.Other, &c.Gain)
	}
	return t
}

// costs sets the work done against the count of Figueroa et al. 2018.
func (jr *jobReport) costs() tabular {
	var sizes []column
	for view := range max(2, len(jr.viewNames)) {
		name := fmt.Sprint("n", view+1)
		sizes = append(sizes, numbersAs(strings.Map(subscript, name), name)...)
	}
	t := tabular{
		name: "cost", title: "Work done",
		note: "The paper counts k·n₁·n₂ evaluations for k rounds over views of n₁ and n₂ groups, " +
			"or k·n₁ with one view. That leaves out the floating steps, and the last round that finds no gain, " +
			"so a small search computes more. Fits are the models trained, pairs the candidates of two views " +
			"that were set against each other, and swept those that no bound ruled out. " +
			"Work that runs share counts for each, and caches and retries move the counts.",
		columns: slices.Concat(texts("run"), numbers("k"), sizes, numbersAs("k·n₁·n₂", "evaluations"),
			numbers("fits", "pairs", "swept", "task seconds")),
	}
	if jr.Stats == nil {
		return t
	}
	for _, r := range jr.runs {
		pairs := make([]cell, 2)
		if r.cost.Pairs > 0 {
			pairs = []cell{count(r.cost.Pairs), count(r.cost.ExactSweeps)}
		}
		t.rows = append(t.rows, slices.Concat([]cell{r.link()}, jr.paperCount(r, len(sizes)),
			[]cell{count(r.cost.Fits)}, pairs, []cell{rounded(r.cost.TaskSeconds, 2)}))
	}
	return t
}

func subscript(r rune) rune {
	if '0' <= r && r <= '9' {
		return '₀' + r - '0'
	}
	return r
}

// paperCount returns k, the sizes of so many views, and their product. They are empty for a run without rounds.
func (jr *jobReport) paperCount(r *runReport, views int) []cell {
	if !r.finished() || r.details.Rounds <= 0 {
		return make([]cell, 1+views+1)
	}
	sizes := make([]cell, views)
	evaluations := int64(r.details.Rounds)
	for side, index := range jr.Details.Plan.Runs[r.index].Views {
		n := len(jr.Details.Plan.Views[index].Groups)
		sizes[min(side, views-1)] = count(n)
		evaluations *= int64(n)
	}
	product := count(evaluations)
	if len(jr.Details.Plan.Runs[r.index].Views) > 2 { // the paper has no count for them
		product = cell{}
	}
	return slices.Concat([]cell{count(r.details.Rounds)}, sizes, []cell{product})
}

// conclusion tells what the test rows say of the winner. That nothing helps, or that a rival wins, is an alert.
func (jr *jobReport) conclusion() (alert string, lines []string) {
	alert = jr.Result.NothingHelps()
	ruling := jr.Result.AgainstRivals()
	if ruling.Beaten {
		alert = ruling.Lines[0]
		ruling.Lines = ruling.Lines[1:]
	}
	lines = append(jr.Result.Conclusion(), ruling.Lines...)
	if n := len(jr.winner.Trials); n > 0 && !jr.winner.Selects() {
		lines = append(lines, fmt.Sprintf("The test figures pool %d models, each on its own split.", n))
	} else if n > 0 {
		lines = append(lines, fmt.Sprintf("The test figures pool %d searches, each on its own split. "+
			"The groups above come from one more.", n))
	}
	if s := jr.winner.Stability; s != nil && s.Index != nil {
		lines = append(lines, fmt.Sprintf("Their selections have a stability of %s, "+
			"where 1 is full agreement and 0 is chance.", rounded(*s.Index, 2).text))
	}
	return alert, lines
}

// warnings returns what was noticed in the data, then what went wrong in the runs.
func (jr *jobReport) warnings() []string {
	warnings := slices.Clone(jr.Result.Warnings)
	var failed []string
	for _, r := range jr.runs {
		if !r.finished() && r.pending == nil {
			failed = append(failed, r.Name)
		}
	}
	for _, caveat := range append([]result.Caveat{{Text: "Failed", Runs: failed}}, jr.Result.Caveats()...) {
		if caveat.Runs != nil {
			warnings = append(warnings, fmt.Sprintf("%s: %s.", caveat.Text, abridge(caveat.Runs, 6)))
		}
	}
	return warnings
}

// remarks returns what a reader of one run's figures should know.
func (r runReport) remarks() (remarks []string) {
	switch {
	case r.pending != nil:
		return []string{"This run has not ended. It is scored on test rows when it does."}
	case !r.finished():
		return []string{"This run failed: " + cmp.Or(r.cost.Failure, "stats.json says why.")}
	case r.TestWithheld:
		remarks = append(remarks, "The time budget cut short the searches of the test folds, so there are no test figures.")
	case r.Stopped != "":
		remarks = append(remarks, "The time budget cut this search short.")
	}
	if r.Cost != nil && !r.Selects() {
		remarks = append(remarks, "This run scores the groups that it is given, whatever they cost.")
	}
	if r.Shortlist > 0 {
		remarks = append(remarks, fmt.Sprintf("A quick score ranked each step's candidates, and only the best %d "+
			"got a full fit. search.shortlist: 0 fits them all.", r.Shortlist))
	}
	if r.Unconverged {
		remarks = append(remarks,
			"A model behind these figures did not converge: allow more passes, or scale the features.")
	}
	return remarks
}
