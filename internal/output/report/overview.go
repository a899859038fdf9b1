package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tandem-fs/tandem/internal/job/result"
)

// The baselines' names.
const (
	frequencies = "class frequencies"
	allGroups   = "all groups"
)

const testMethod = "Tests are paired on the test rows, and Holm's method corrects p for all the tests of the job."

// stripOf returns one metric of some figures.
func stripOf(s *result.Splits, metric string) strip {
	drawn := strip{validation: new(s.Validation.Of(metric))}
	if s.Test != nil {
		drawn.test = new(s.Test.Of(metric))
		if interval, ok := s.Test.Intervals[metric]; ok {
			drawn.interval = &interval
		}
	}
	return drawn
}

func (s strip) cells() []cell {
	cells := []cell{optional(s.validation, 4), optional(s.test, 4), {}}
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
	if c.class = g.Verdict; significant(g) {
		c.mark = markSignificant
	}
	return c
}

// standing sets a run beside its two baselines.
func (v *view) standing(r *run) table {
	t := table{name: "standing", columns: slices.Concat(texts(v.metric), scoreColumns(), numbers("difference", "p"))}
	var strips []strip
	add := func(name string, s *result.Splits, g *result.Gain) {
		if s == nil {
			return
		}
		strips = append(strips, stripOf(s, v.Result.Metric))
		row := slices.Concat([]cell{text(name)}, strips[len(strips)-1].cells(), []cell{gainCell(g), {}})
		if g != nil {
			row[len(row)-1] = pValue(g.Adjusted)
		}
		t.rows = append(t.rows, row)
	}
	add("this run", &r.Splits, nil)
	add(allGroups, r.AllGroups, r.OverAllGroups)
	add(frequencies, v.Result.Baseline, r.OverBaseline)
	if r.OverBaseline != nil {
		t.note = "A difference is this run's test score less the baseline's. p is corrected for all the tests of the job."
	}
	return t.withStrips(1, strips)
}

// ranking lists the runs by their validation score.
func (v *view) ranking() table {
	t := table{
		name: "runs", title: capital(v.metric) + " of each run, best on validation first",
		columns: slices.Concat(texts("run"), numbers("groups"), scoreColumns(), numbers("vs. "+frequencies, "vs. "+allGroups, "vs. the first")),
	}
	if v.tested() {
		t.note = "The differences are on test rows, and " + markSignificant + " marks those with a corrected p of at most 0.05."
	}
	var strips []strip
	for _, r := range v.ranked {
		if !r.finished() {
			t.rows, strips = append(t.rows, []cell{r.link(), {text: r.state(), class: "soft"}}), append(strips, strip{})
			continue
		}
		s, name := stripOf(&r.Splits, v.Result.Metric), r.link()
		if r == v.winner {
			name.strong, name.mark = true, markWinner
		}
		gains := []cell{gainCell(r.OverBaseline), gainCell(r.OverAllGroups), gainCell(v.Result.Compare(r.Name, v.Result.Best))}
		t.rows, strips = append(t.rows, slices.Concat([]cell{name, count(len(r.Selected))}, s.cells(), gains)), append(strips, s)
	}
	if v.Result.Baseline != nil {
		s := stripOf(v.Result.Baseline, v.Result.Metric)
		t.footer, strips = [][]cell{append([]cell{text(frequencies), count(0)}, s.cells()...)}, append(strips, s)
	}
	return t.withStrips(2, strips)
}

// comparisons lists every test of the job.
func (v *view) comparisons() table {
	t := table{
		name: "comparisons", title: "Differences in test " + v.metric, note: testMethod,
		columns: slices.Concat(texts("run", "against"), numbers("difference", "p", "corrected p"), texts("verdict")),
	}
	add := func(run, other string, g *result.Gain) {
		if g != nil {
			t.rows = append(t.rows, []cell{text(run), text(other), signed(g.Difference), pValue(g.P), pValue(g.Adjusted), text(g.Verdict)})
		}
	}
	for _, r := range v.runs {
		if r.finished() {
			add(r.Name, frequencies, r.OverBaseline)
			add(r.Name, allGroups, r.OverAllGroups)
		}
	}
	for _, c := range v.Result.Comparisons {
		add(c.Run, c.Other, &c.Gain)
	}
	return t
}

// costs sets the work done against the count of Figueroa et al. 2018.
func (v *view) costs() table {
	t := table{
		name: "cost", title: "Work done",
		note: "The paper counts k·n₁·n₂ evaluations for k rounds over views of n₁ and n₂ groups, or k·n₁ with one view. " +
			"That leaves out the floating steps, and the last round that finds no gain, so a small search computes more. " +
			"Fits are the models trained, pairs the candidates of two views that were set against each other, and swept those that no bound ruled out. " +
			"Work that runs share counts for each, and caches and retries move the counts.",
		columns: slices.Concat(texts("run"), numbers("k"), spelt("n₁", "n1"), spelt("n₂", "n2"), spelt("k·n₁·n₂", "evaluations"),
			numbers("fits", "pairs", "swept", "task seconds")),
	}
	if v.Stats == nil {
		return t
	}
	for _, r := range v.runs {
		row := append([]cell{r.link()}, make([]cell, 4)...)
		if r.finished() && r.details.Rounds > 0 {
			evaluations := int64(r.details.Rounds)
			for side, index := range v.Details.Plan.Runs[r.index].Views {
				n := len(v.Details.Plan.Views[index].Groups)
				row[2+min(side, 1)], evaluations = count(n), evaluations*int64(n)
			}
			row[1], row[4] = count(r.details.Rounds), count(evaluations)
		}
		row = append(row, count(r.cost.Fits), cell{}, cell{}, rounded(r.cost.TaskSeconds, 2))
		if r.cost.Pairs > 0 {
			row[6], row[7] = count(r.cost.Pairs), count(r.cost.ExactSweeps)
		}
		t.rows = append(t.rows, row)
	}
	return t
}

// conclusion words what the test rows say of the winner.
func (v *view) conclusion() []string {
	lines := v.Result.Conclusion()
	if n := len(v.winner.Trials); n > 0 && !v.winner.Selects() {
		lines = append(lines, fmt.Sprintf("The test figures pool %d models, each on its own split.", n))
	} else if n > 0 {
		lines = append(lines, fmt.Sprintf("The test figures pool %d searches, each on its own split. The groups above come from one more.", n))
	}
	if s := v.winner.Stability; s != nil && s.Index != nil {
		lines = append(lines, fmt.Sprintf("Their selections have a stability of %s, where 1 is full agreement and 0 is chance.", rounded(*s.Index, 2).text))
	}
	return lines
}

// warnings returns what was noticed in the data, then what befell the runs.
func (v *view) warnings() []string {
	warnings := slices.Clone(v.Result.Warnings)
	var failed []string
	for _, r := range v.runs {
		if !r.finished() && r.pending == nil {
			failed = append(failed, r.Name)
		}
	}
	for _, caveat := range append([]result.Caveat{{Text: "Failed", Runs: failed}}, v.Result.Caveats()...) {
		if caveat.Runs != nil {
			warnings = append(warnings, fmt.Sprintf("%s: %s.", caveat.Text, abridge(caveat.Runs, 6)))
		}
	}
	return warnings
}

// remarks returns what a reader of one run's figures should know.
func (r run) remarks() (remarks []string) {
	switch {
	case r.pending != nil:
		return []string{"This run has not ended. It is scored on test rows when it does."}
	case !r.finished():
		return []string{"This run failed: " + cmp.Or(r.cost.Failure, "stats.json says why.")}
	case r.Stopped != "" && r.Trials != nil:
		remarks = append(remarks, "The time budget ran out, so the test figures pool searches that were cut short, or never begun.")
	case r.Stopped != "":
		remarks = append(remarks, "The time budget cut this search short.")
	}
	if r.Unconverged {
		remarks = append(remarks, "A model behind these figures did not converge: allow more passes, or scale the features.")
	}
	return remarks
}
