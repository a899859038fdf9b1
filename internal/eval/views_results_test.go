package eval_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tandem-fs/tandem/internal/learn/model"
	"github.com/tandem-fs/tandem/internal/numeric/metric"
	"github.com/tandem-fs/tandem/internal/sys/cache"
)

func TestAVoteOfManyViewsIsSearchedScoredAndSavedAlike(t *testing.T) {
	rows := viewRows(rand.New(rand.NewPCG(2, 5)), 450, 4)
	for i, r := range rows {
		r["split"] = []string{"train", "validation", "test"}[i/6%3]
	}
	path := writeJob(t, rows, `
views:
  - {name: v0, groups: ["v0.*"], learner: pa1}
  - {name: v1, groups: ["v1.*"], learner: multinomial-nb}
  - {name: v2, groups: ["v2.*"]}
  - {name: v3, groups: ["v3.*"]}
learners: [bernoulli-nb]
strategies: [multi-sffs]
split: {column: split, independent: true}
metric: brier
`)
	d := newDriver(t, path)
	want, run := d.everything(), d.result().Runs[0]
	if last := run.Steps[len(run.Steps)-1]; last.Score != run.Validation.Of("brier") ||
		!slices.Equal(last.Weights, run.Weights()) || slices.Contains(last.Weights[:3], 0) {
		t.Errorf("the search ends at %+v, and the run has %v at %v", last, run.Validation, run.Weights())
	}
	if run.AllGroups == nil || run.AllGroups.Validation.Of("brier") > 1.5*run.Validation.Of("brier") {
		t.Errorf("the three learners on all groups have %+v", run.AllGroups)
	}

	text, _ := d.blobs.Get(t.Context(), d.finish(0).Output.Model)
	saved, err := model.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	prediction := predictRows(t, saved, path)
	loss := 0.0
	for r, row := range rows {
		if row["split"] == "test" {
			class := slices.Index(saved.Classes, row["label"].(string))
			loss -= math.Log(prediction.Probabilities[r*len(saved.Classes)+class]) / float64(run.Test.Rows)
		}
	}
	if math.Abs(loss-run.Test.Of(metric.LogLoss)) > 1e-7 {
		t.Errorf("the saved model has a log loss of %v, and the figures %v", loss, run.Test.Of(metric.LogLoss))
	}
	if _, err := model.Parse(bytes.Replace(text, []byte(`"parts":[`), []byte(`"parts":[1,`), 1)); err == nil {
		t.Error("a model with a weight too many was read")
	}

	d.width, d.memory = 1, cache.New(20_000)
	d.trainPlainly()
	if got := d.everything(); !bytes.Equal(got, want) {
		t.Errorf("in small tasks, from scratch:\n got %s\nwant %s", got, want)
	}
}

// The defaults search a pool of the groups that look best, which must not help noise to pass.
func TestAWideViewOfNoiseIsLeftOutByDefault(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 6))
	rows := viewRows(r, 200, 3)
	for _, row := range rows {
		for column := 4; column < 400; column++ {
			row[fmt.Sprint("v2.", column)] = r.NormFloat64()
		}
	}
	plan := "defaults: table\nlearners: [gaussian-nb]\nsplit: {test: 0.1, validation_folds: 3}\nsearch: {max_steps: 2}"
	d := newDriver(t, writeJob(t, rows, viewsPlan(3)+plan))
	last := len(d.spec.Runs) - 1
	got, run := d.search(last).Search.Outcome(), d.spec.Runs[last]
	if run.Strategy != "multi-sffs" || run.Nesting == nil || !slices.Equal(got.LeftOut, []int{2}) || got.Weights()[2] != 0 {
		t.Errorf("%s leaves out %v, and has the weights %v", run.Name, got.LeftOut, got.Weights())
	}
}

func TestARunOverTheBudgetIsNotTheBest(t *testing.T) {
	plan := papersRules + "strategies: [all, sffs]\ncosts: {\"v*\": 1}\nsearch: {max_cost: 1}"
	r := newDriver(t, writeJob(t, viewRows(rand.New(rand.NewPCG(1, 7)), 300, 2), plan)).result()
	all, within := r.Runs[0], r.Runs[1]
	if *all.Cost != 8 || *within.Cost != 1 || all.Validation.Of(r.Metric) <= within.Validation.Of(r.Metric) || r.Best != within.Name {
		t.Errorf("%s is best, of runs that cost %v and %v", r.Best, *all.Cost, *within.Cost)
	}
}

// One row in ten is of the rare class, and it takes three hints to outvote that.
func TestManyViewsAndBudgetsLeaveAPlateau(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 8))
	rows := make([]row, 1200)
	for i := range rows {
		rare := i%10 == 0
		rows[i] = row{"label": fmt.Sprint(rare)}
		for column := range 12 {
			hints := column%4 > 0 && column < 8
			rows[i][fmt.Sprintf("v%d.%d", column/4, column%4)] = r.IntN(10) < 3 || rare && hints && r.IntN(10) < 8
		}
	}
	plan := viewsPlan(3) + "learners: [bernoulli-nb]\nmetric: accuracy\nsplit: {validation: 0.4, independent: true}\n"
	for rest, leaves := range map[string]bool{
		"strategies: [multi-sffs]":                                                 true,
		"strategies: [multi-sffs]\nsearch: {floating: figueroa}":                   false,
		"strategies: [sffs, multi-sffs]\ncosts: {\"*\": 1}\nsearch: {max_cost: 4}": true,
		"strategies: [sffs, multi-sffs]\ncosts: {\"*\": 1}\nsearch: {max_cost: 1}": false,
	} {
		result := newDriver(t, writeJob(t, rows, plan+rest)).result()
		for _, run := range result.Runs {
			score := run.Validation.Of(result.Metric)
			if score > result.Baseline.Validation.Of(result.Metric) != leaves ||
				leaves && run.Steps[len(run.Steps)-1].Score != score {
				t.Errorf("%s: %s selects %v, which scores %v, by the steps %+v", rest, run.Name, run.Selected, score, run.Steps)
			}
		}
	}
}
