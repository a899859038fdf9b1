package eval_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/sys/cache"
)

// tiedRows has a label and a target, and in each of the views a and b: numbers, small whole numbers, many copies of a
// telling column, many constants, a category and a column with gaps. Every class has as many rows in each site.
func tiedRows(seed uint64) []row {
	r := rand.New(rand.NewPCG(seed, 7))
	rows := make([]row, 96)
	for i := range rows {
		label := i % (2 + int(seed%2))
		target := float64(label) + r.NormFloat64()/2
		rows[i] = row{"label": fmt.Sprint("c", label), "target": target, "site": fmt.Sprint("s", i/6%2)}
		for _, view := range []string{"a", "b"} {
			telling := target + r.NormFloat64()
			for column := range 17 {
				var value any
				switch {
				case column == 0:
					value = fmt.Sprint("v", (label+r.IntN(3)/2)%3)
				case column == 1:
					value = []any{nil, target + 2*r.NormFloat64()}[min(r.IntN(5), 1)]
				case column%4 == 0:
					value = telling
				case column%4 == 1:
					value = 3
				case column%4 == 2:
					value = r.IntN(2 + label%2)
				default:
					value = target/2 + r.NormFloat64()
				}
				rows[i][fmt.Sprintf("%s.%02d", view, column)] = value
			}
		}
	}
	return rows
}

const (
	ofClasses = "data: {path: rows.jsonl, label: label, category: site}\n"
	ofNumbers = "data: {path: rows.jsonl, target: target, category: site}\n"
	tiedViews = `views: [{name: a, groups: ["a.*"]}, {name: b, groups: ["b.*"]}]` + "\n"
)

// setShortlist gives every view a shortlist of some size.
func (d *driver) setShortlist(size int) {
	for _, run := range d.spec.Runs {
		for i := range run.Views {
			run.Views[i].Shortlist = size
		}
	}
}

// outcomes returns what each run's search finds, without the moves that it did not take.
func (d *driver) outcomes() (outcomes []search.Outcome) {
	for run := range d.spec.Runs {
		outcome := d.search(run).Search.Outcome()
		outcome.Steps = slices.Clone(outcome.Steps)
		for i := range outcome.Steps {
			outcome.Steps[i].RunnersUp = nil
		}
		outcomes = append(outcomes, outcome)
	}
	return outcomes
}

func TestCloseStandInsTakeTheStepsOfFullFits(t *testing.T) {
	const (
		forward  = "strategies: [sffs]\nsearch: {max_steps: 5, patience: 2}"
		backward = "strategies: [sbfs]\nsearch: {min_groups: 30}"
		dual     = "strategies: [dual-sffs]\nsearch: {max_steps: 2}"
		experts  = "strategies: [cbtl]\nsearch: {max_steps: 2}"
	)
	for seed, c := range []struct{ data, learner, metric, search string }{
		{ofClasses, "lda", "accuracy", forward},
		{ofClasses, "lda", "log-loss", backward},
		{ofClasses, "lda", "macro-f1", experts},
		{ofClasses, "logistic", "mrr", forward},
		{ofClasses, "logistic", "roc-auc", forward},
		{ofClasses, "logistic", "accuracy", dual},
		{ofClasses, "ridge", "accuracy", backward},
		{ofClasses, "ridge", "balanced-accuracy", forward},
		{ofNumbers, "ridge", "rmse", forward},
		{ofNumbers, "ridge", "r2", backward},
		{ofNumbers, "ridge", "rmse", dual},
		{ofNumbers, "ridge", "mae", experts},
	} {
		plan := fmt.Sprintf("%slearners: [%s]\nmetric: %s\nsplit: {validation_folds: 3, test: 0}\n%s",
			c.data+tiedViews, c.learner, c.metric, c.search)
		d := newDriver(t, writeJob(t, tiedRows(uint64(seed)), plan))
		d.setShortlist(0)
		want := d.outcomes()
		d.setShortlist(3) // fewer than there are copies, or constants
		if got := d.outcomes(); !reflect.DeepEqual(got, want) || len(want[0].Steps) == 0 {
			t.Errorf("%+v:\n got %+v\nwant %+v", c, got, want)
		}
	}
}

func TestShortlistsDoNotDependOnHowTheWorkIsDone(t *testing.T) {
	const trees = "{type: boosted-trees, trees: 5}"
	for seed, plan := range []string{
		ofClasses + "learners: [" + trees + ", pa]\nstrategies: [sffs, dual-sffs]\nsplit: {test_folds: 2}",
		ofNumbers + "learners: [ridge, knn]\nstrategies: [sffs, dual-sffs, cbtl]\nsplit: {validation_folds: 2}",
		ofNumbers + "learners: [" + trees + "]\nstrategies: [dual-sffs, cbtl]\nmetric: mae",
	} {
		d := newDriver(t, writeJob(t, tiedRows(uint64(seed)), plan+"\nsearch: {max_steps: 2, shortlist: 2}\n"+tiedViews))
		want := d.everything()
		d.width = 5
		d.memory = cache.New(200_000)
		if got := d.everything(); !bytes.Equal(got, want) {
			t.Errorf("seed %d:\n got %s\nwant %s", seed, got, want)
		}
	}
}

// A plugin has no stand-in of its own. The one that it borrows must find the columns that tell.
func TestAPluginBorrowsAStandIn(t *testing.T) {
	for _, data := range []string{ofClasses, ofNumbers} {
		plan := "learners: [knn]\nstrategies: [sffs]\nsplit: {validation_folds: 3}\nsearch: {max_steps: 1, shortlist: 2}"
		d := newDriver(t, writeJob(t, tiedRows(0), data+tiedViews+plan))
		d.trainPlainly()
		step := d.search(0).Search.Outcome().Steps[0]
		var column int
		if _, err := fmt.Sscanf(d.spec.Groups[step.Groups[0]].Name[2:], "%d", &column); err != nil || column%4 != 0 {
			t.Errorf("it selects %s", d.spec.Groups[step.Groups[0]].Name)
		}
		if step.Candidates[0] != 34 || len(step.RunnersUp) != 1 {
			t.Errorf("the step is %+v, want two full fits of 34 candidates", step)
		}
	}
}

// A few rows of coin flips give many a row two equal probabilities, which rounding alone tells apart.
func TestRoundingOfTiesDoesNotChangeAStep(t *testing.T) {
	for _, seed := range []uint64{56, 76, 82, 135, 136} { // on these a list that never grew would miss the best
		r := rand.New(rand.NewPCG(seed, 8))
		rows := make([]row, 24)
		for i := range rows {
			rows[i] = row{"label": fmt.Sprint("c", i%2)}
			for column := range 20 {
				rows[i][fmt.Sprintf("x%02d", column)] = r.IntN(2)
			}
		}
		plan := fmt.Sprintf("learners: [lda, ridge, logistic]\nstrategies: [sffs]\nmetric: %s\n"+
			"split: {validation_folds: 3, test: 0}\nsearch: {max_steps: 4, patience: 2}",
			[]string{"accuracy", "macro-f1"}[seed%2])
		d := newDriver(t, writeJob(t, rows, plan))
		d.setShortlist(0)
		want := d.outcomes()
		d.setShortlist(2)
		for run, got := range d.outcomes() {
			if !reflect.DeepEqual(got, want[run]) {
				t.Errorf("seed %d, %s:\n got %+v\nwant %+v", seed, d.spec.Runs[run].Name, got, want[run])
			}
		}
	}
}
