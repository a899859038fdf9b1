package result

import (
	"strings"
	"testing"
)

func printed(t *testing.T, r *Result) string {
	var text strings.Builder
	if err := r.Print(&text); err != nil {
		t.Fatal(err)
	}
	return strings.Join(strings.Fields(text.String()), " ")
}

func finished(learner, strategy string, test float64) Run {
	splits := Splits{Validation: Figures{Scores: map[string]float64{"mrr": 0.9}}, Test: &Figures{Scores: map[string]float64{"mrr": test}}}
	return Run{Name: learner + "/" + strategy, Learner: learner, Strategy: strategy, Findings: &Findings{Splits: splits}}
}

func TestPrintSetsLearnersAgainstStrategies(t *testing.T) {
	r := &Result{Metric: "mrr", Baseline: &Splits{Test: &Figures{}}, Runs: []Run{
		finished("a", "sffs", 0.1), finished("a", "cbtl", 0.2), finished("b", "sffs", 0.3),
		{Name: "b/cbtl", Learner: "b", Strategy: "cbtl", Failed: true},
	}}
	r.Runs[0].Unconverged, r.Runs[2].Stopped = true, "time"
	r.Runs[1].Experts = []Expert{{Category: "red\x1b[31m", Dropped: []string{"x", "y"}, Selected: []string{"g"}, Score: 0.5, Rows: 7}}
	r.Runs[1].Selected, r.Runs[2].Trials = []string{"h"}, []Trial{{}}
	got := printed(t, r)
	for _, want := range []string{
		"test mrr sffs cbtl a 0.1000 0.2000 b 0.3000 -",
		`"red\x1b[31m" 7 0.5000 x, y g (any other) - - - h`,
		"or never begun: b/sffs",
		"Stopped by the time budget: b/sffs",
		"scale the features): a/sffs",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("%q lacks %q", got, want)
		}
	}
}

func TestPrintNamesASelectionThatItsStepsDoNotShow(t *testing.T) {
	step := func(action, group string) Step { return Step{Action: action, Move: Move{Groups: []string{group}}} }
	for name, c := range map[string]struct {
		steps []Step
		named bool
	}{
		"added":    {[]Step{step("add", "g"), step("add", "h")}, false},
		"kept":     {[]Step{step("add", "h")}, true},
		"backward": {[]Step{step("remove", "i"), step("remove", "j")}, true},
		"no steps": {nil, true},
	} {
		run := finished("a", "sffs", 0)
		run.Selected, run.Steps = []string{"g", "h"}, c.steps
		if got := printed(t, &Result{Metric: "mrr", Runs: []Run{run}}); strings.Contains(got, "selected: g, h") != c.named {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestPrintListsTheBestOfEachSize(t *testing.T) {
	run := finished("a", "sffs", 0)
	run.Sizes = []Move{{Groups: []string{"g"}, Score: 0.5}, {Groups: strings.Split("abcdefghijklmnopqrstuv", ""), Score: 0.25}}
	got := printed(t, &Result{Metric: "mrr", Runs: []Run{run}})
	if !strings.Contains(got, "size best mrr groups 1 0.5000 g 22 0.2500 a, b,") || !strings.Contains(got, "s, t and 2 more") {
		t.Errorf("got %q", got)
	}
}

func TestPrintEndsWithWhatWeakensTheFigures(t *testing.T) {
	r := &Result{Metric: "mrr", Warnings: []string{"x leaks"}, Runs: []Run{finished("a", "sffs", 0), finished("a", "all", 0), finished("b", "sffs", 0)}}
	r.Runs[2].AllGroups = &Splits{}
	r.Runs[1].Test, r.Runs[2].Test = &Figures{Rows: 100, Ties: 5}, &Figures{Rows: 100, Ties: 6}
	if got := printed(t, r); !strings.Contains(got, "timed out: a/sffs In over") || !strings.HasSuffix(got, "against the model: b/sffs Warning: x leaks") {
		t.Errorf("got %q", got)
	}
}

func TestPrintQuotesOnlyTheNameThatNeedsIt(t *testing.T) {
	run := finished("a", "sffs", 0)
	run.Selected = []string{"g", "h\ni"}
	if got := printed(t, &Result{Metric: "mrr", Runs: []Run{run}}); !strings.Contains(got, `selected: g, "h\ni"`) {
		t.Errorf("got %q", got)
	}
}
