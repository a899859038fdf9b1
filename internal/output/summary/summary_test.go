package summary

import (
	"slices"
	"strings"
	"testing"

	"github.com/tandem-fs/tandem/internal/job/result"
	"github.com/tandem-fs/tandem/internal/numeric/stats"
)

func scoring(loss float64) *result.Figures {
	return &result.Figures{
		Scores: map[string]float64{"log-loss": loss, "rmse": loss, "mae": loss / 2, "accuracy": 1 - loss}, Rows: 1200,
		Units: 1200, Intervals: map[string]stats.Interval{"log-loss": {Low: loss - 0.05, High: loss + 0.05}},
	}
}

func splits(loss float64) *result.Splits {
	return &result.Splits{Validation: *scoring(loss - 0.1), Test: scoring(loss)}
}

// gain is that of a run with a loss of 0.2.
func gain(other float64, verdict string) *result.Gain {
	return &result.Gain{Difference: 0.2 - other, Verdict: verdict}
}

type job struct {
	*result.Result
	details *result.Details
	run     *result.Run
}

// triumph makes up a job whose selection clearly beats everything.
func triumph() job {
	found := &result.Findings{
		Selected: []string{"a", "b"}, Splits: *splits(0.2), AllGroups: splits(0.3),
		OverChance: gain(0, result.Better), OverBaseline: gain(0.6, result.Better), OverAllGroups: gain(0.3, result.Better),
		Rivals: []result.Rival{
			{Name: result.Trees, Groups: 3, Test: scoring(0.4), RunOverRival: gain(0.4, result.Better)},
			{Name: result.Lasso, Groups: 2, Test: scoring(0.5), RunOverRival: gain(0.5, result.Better)},
		},
	}
	r := &result.Result{Metric: "log-loss", Best: "blend/sffs", Baseline: splits(0.6)}
	r.Runs = []result.Run{{Name: r.Best, Learner: "blend", Strategy: "sffs", Findings: found}}
	details := &result.Details{Data: result.Data{Columns: 3, Label: "y"}, Plan: result.Plan{
		Groups: []string{"a", "b", "c"}, Views: []result.PlanView{{Groups: []int{0, 1, 2}}},
		Learners: []result.PlanLearner{{Type: "blend"}}, Runs: []result.PlanRun{{Views: []int{0}, Learners: []int{0}}},
	}}
	return job{r, details, &r.Runs[0]}
}

func (j job) learnNothing() {
	j.run.OverChance = gain(0, result.Unclear)
	j.run.OverBaseline = gain(0.6, result.Unclear)
	j.run.OverAllGroups = gain(0.3, result.Unclear)
	for i := range j.run.Rivals {
		j.run.Rivals[i].RunOverRival.Verdict = result.Unclear
	}
}

func (j job) dropTest() {
	j.run.Test, j.run.AllGroups.Test, j.Baseline.Test = nil, nil, nil
	j.run.OverChance, j.run.OverBaseline, j.run.OverAllGroups = nil, nil, nil
	j.run.Rivals = []result.Rival{{Name: result.Trees, Validation: scoring(0.15)}}
}

func TestTheSummarySaysWhatTheFiguresShow(t *testing.T) {
	for name, c := range map[string]struct {
		change func(job)
		// alert starts the alerts, which are none if it is empty.
		alert string
		says  []string
	}{
		"all is beaten": {func(job) {}, "", []string{
			"Kept 2 of 3 columns to predict y", "the model is right 80.0% of the time; guessing is right 40.0%.",
			"1,200 test rows", "log loss, here 0.2000. Lower is better.", "Nothing in the table below does.",
			"clearly better than guessing. It is clearly better than all 3 columns.", "it clearly beats each.",
			"0.1500 to 0.2500", "The model, blend, is a weighted mean", "The search, sffs, adds one column",
		}},
		"all columns are ahead": {func(j job) { j.run.OverAllGroups = gain(0.19, result.Unclear) }, "", []string{
			"Yes, as far as", "It is no better than all 3 columns, but not clearly worse.",
		}},
		"all columns are behind": {func(j job) { j.run.OverAllGroups = gain(0.21, result.Unclear) }, "", []string{
			"Yes, as far as", "It is ahead of all 3 columns, though that may be luck.",
		}},
		"all columns win": {func(j job) { j.run.OverAllGroups = gain(0.1, result.Worse) }, "Using all 3", []string{
			"Yes: all 3 columns would do clearly better.", "It is clearly worse than all 3 columns.",
		}},
		"a rival is ahead": {func(j job) { j.run.Rivals[1].RunOverRival = gain(0.1, result.Unclear) }, "", []string{
			"it clearly beats the boosted trees. It is behind the lasso's selection, though that may be luck.",
		}},
		"a rival wins": {
			func(j job) { j.run.Rivals[0].RunOverRival = gain(0.1, result.Worse) },
			"A rival wins: this selection is clearly worse than the boosted trees.",
			[]string{"Yes: the boosted trees would do"},
		},
		"a rival over the budget wins": {func(j job) {
			j.MaxCost, j.run.Cost, j.run.Rivals[0].Cost = 62, new(46.0), new(310.0)
			j.run.Rivals[0].RunOverRival = gain(0.1, result.Worse)
		}, "", []string{"(cost 46 of 62)", "Within the budget, nothing", "not counted: the boosted trees."}},
		"guessing wins": {
			func(j job) { j.run.OverBaseline = gain(0.1, result.Worse) }, "By log loss, the model is clearly worse", nil,
		},
		"noise": {job.learnNothing, "Nothing helps, as far as", []string{
			"not clearly better than chance.", "none is clearly better than chance either.",
		}},
		"nothing is kept": {
			func(j job) { j.learnNothing(); j.run.Selected = nil }, "Nothing helps: no", []string{"Kept none of 3"},
		},
		"only a rival learns": {
			func(j job) { j.learnNothing(); j.run.Rivals[0].OverChance = gain(0, result.Better) }, "The test rows do not", nil,
		},
		"few units": {func(j job) { j.learnNothing(); j.run.Test.Units = 6 }, "", []string{"cannot tell", "only 6 units"}},
		"copies": {func(j job) { j.run.Copies, j.run.TestWithoutCopies = 40, scoring(0.25) }, "40 of the 1,200", []string{
			"without a copy, the log loss is 0.2500", "On the test rows, the model", "with the copies among them",
		}},
		"no test rows": {job.dropTest, "", []string{
			"On the rows that chose it, the model is right 90.0%", "cannot tell", "though nothing tests that", "no test rows",
		}},
		"held-out rows alone": {func(j job) {
			j.dropTest()
			j.run.Choice = &result.Choice{Contender: result.Contender{HeldOut: new(0.17)}}
		}, "", []string{"it is 0.1700", "It is behind the boosted trees"}},
		"another learner searched": {func(j job) {
			j.dropTest()
			j.run.Choice = &result.Choice{Contender: result.Contender{Learner: "logistic"}}
		}, "", []string{"These figures are of logistic", "logistic, searched in place of blend"}},
		"no search and no test rows": {
			func(j job) { j.dropTest(); j.run.Strategy = "all" }, "", []string{"On the validation rows, the model"},
		},
		"nothing is kept, and an untested rival is ahead": {
			func(j job) { j.dropTest(); j.run.Selected, j.run.Rivals[0].Validation = nil, scoring(0.01) }, "",
			[]string{"Kept none of 3", "It is behind the boosted trees"},
		},
		"nothing is kept in time": {
			func(j job) { j.learnNothing(); j.run.Selected, j.run.Stopped = nil, "time" }, "The time budget ran out", nil,
		},
		"noise so far": {func(j job) { j.learnNothing(); j.run.Stopped = "time" }, "The test rows do not", nil},
		"test folds": {
			func(j job) { j.run.Trials = make([]result.Trial, 5) }, "", []string{"1,200 test rows, each set aside"},
		},
		"a sample": {func(j job) {
			j.details.Plan.Split.SampleOnly = true
			j.details.Plan.Split.Sizes = []result.SplitSize{{Validation: 20000, Test: 1200}}
		}, "", []string{"a random sample of 20,000 rows"}},
		"a run has failed": {
			func(j job) { j.Runs = append(j.Runs, result.Run{Name: "knn/sffs", Failed: true}) }, "",
			[]string{"Only 1 of them finished."},
		},
		"repeats":            {func(j job) { j.details.Plan.Split.Repeats = 3 }, "", []string{"1,200 predictions"}},
		"withheld":           {func(j job) { j.dropTest(); j.run.TestWithheld = true }, "", []string{"the time budget ran out"}},
		"numbers":            {func(j job) { j.Metric = "rmse" }, "", []string{"misses by 0.1 on average; guessing misses by 0.3."}},
		"groups":             {func(j job) { j.details.Data.Columns = 9 }, "", []string{"2 of 3 groups of columns", "A group is"}},
		"almost never wrong": {func(j job) { j.run.Test = scoring(0.0001) }, "", []string{"right 99.9%"}},
		"no search":          {func(j job) { j.run.Strategy = "all" }, "", []string{"Used 2 of 3", "This model is clearly"}},
		"experts": {
			func(j job) { j.run.Experts = []result.Expert{{Selected: []string{"c", "a"}}} }, "", []string{"Kept 3 of 3"},
		},
		"folds disagree": {func(j job) {
			j.run.Worth = []result.Worth{{Group: "b", Chosen: new(1.0)}, {Group: "a", Chosen: new(0.4)}}
		}, "", []string{"kept 1 of these 2 columns every time. Under half of them kept a,"}},
		"a rare class is missed": {func(j job) {
			j.details.Data.Classes = []string{"No", "Once", "Yes"}
			j.details.Runs = []*result.RunDetails{{Test: &result.Breakdown{Classes: []result.ClassPart{
				{Part: result.Part{Rows: 1000, Accuracy: 0.9}}, {Part: result.Part{Rows: 9}},
				{Part: result.Part{Rows: 191, Accuracy: 0.234}},
			}}}}
		}, "", []string{"Of the rows of the class Yes, though, it finds only 23.4%."}},
		"another run wins": {func(j job) {
			j.Runs = append(j.Runs, result.Run{Name: "knn/sffs", Findings: &result.Findings{}})
			j.Comparisons = []result.Comparison{{Run: j.Best, Other: "knn/sffs", Gain: *gain(0.1, result.Worse)}}
		}, "Another run wins", []string{"Yes: knn/sffs would", "2 runs, is blend/sffs.", "clearly worse than knn/sffs."}},
	} {
		j := triumph()
		c.change(j)
		s := New(j.Result, j.details)
		if alerts := strings.Join(s.Alerts, " "); !strings.HasPrefix(alerts, c.alert) || (alerts == "") != (c.alert == "") {
			t.Errorf("%s: the alerts are %q, want %q", name, alerts, c.alert)
		}
		said := strings.Join(slices.Concat([]string{s.Headline}, s.Quality.Sentences, s.Comparison.Sentences,
			s.Certainty.Sentences, s.Method.Sentences), " ")
		for _, want := range c.says {
			if !strings.Contains(said, want) {
				t.Errorf("%s: want %q in: %s", name, want, said)
			}
		}
	}
}

func TestCommandsSuitThePlaceAndTheModel(t *testing.T) {
	lines := func(j job, at Place) string {
		var all []string
		for _, c := range Next(j.Result, j.details, at) {
			all = append(all, strings.TrimPrefix(c.Line, "tandem "))
		}
		return strings.Join(all, "; ")
	}
	j := triumph()
	if got := lines(j, Place{}); got != "predict . new.csv --out predictions.csv; transform . new.csv --out selected.csv" {
		t.Errorf("got %s", got)
	}
	j.run.Sizes = []result.Size{{Move: result.Move{Groups: []string{"a"}}, Saved: true}}
	j.details.Data.Label = "the $class"
	const smaller = "; transform ./-out 'my table.csv' --keep 'the $class' --size 1 --out fewer.csv"
	if got := lines(j, Place{Folder: "-out", Table: "my table.csv"}); !strings.HasSuffix(got, smaller) {
		t.Errorf("got %s", got)
	}
	j.run.Selected = nil
	if got := lines(j, Place{Folder: "j", Fetch: "tandem fetch j --out j"}); got != "fetch j --out j" {
		t.Errorf("with nothing kept, got %s", got)
	}
}

func TestASelectionThatWinsIsNamedWithAWayToTakeIt(t *testing.T) {
	j := triumph()
	j.run.Rivals[1].Selected = []string{"a", `c: "d"`}
	if next := Next(j.Result, j.details, Place{}); len(next) != 2 {
		t.Errorf("a rival that has lost is offered: %q", next)
	}
	j.run.Rivals[1].RunOverRival = gain(0.1, result.Worse)
	if alert := New(j.Result, j.details).Alerts[0]; !strings.HasSuffix(alert, `The lasso's selection is a and c: "d".`) {
		t.Errorf("got %q", alert)
	}
	next := Next(j.Result, j.details, Place{})
	if next[2].Line != "strategies: [all]" || next[3].Line != `subsets: [{name: rival, groups: ["a", "c: \"d\""]}]` {
		t.Errorf("got %q", next)
	}
}
