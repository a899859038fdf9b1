package eval_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/tandem-fs/tandem/internal/data/blob"
	"github.com/tandem-fs/tandem/internal/eval"
	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/result"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/job/task"
	"github.com/tandem-fs/tandem/internal/output/jobdir"
	"github.com/tandem-fs/tandem/internal/sys/cache"
	"github.com/tandem-fs/tandem/learner"
)

const oneLearner = `
views: [{name: a, groups: "a.*"}, {name: b, groups: "b.*"}]
learners: [multinomial-nb]
`

// fixed finishes a run as if its searches had ended at once with some outcomes, and trains all from scratch.
func (d *driver) fixed(run job.Run, outcomes ...search.Outcome) *result.Findings {
	plain, spec := *d, *d.spec
	plain.spec, plain.memory = &spec, cache.New(1<<30)
	spec.Runs = []job.Run{{Strategy: search.All, Views: run.Views}}
	plain.trainPlainly()
	outcome := outcomes[len(outcomes)-1]
	outcome.Trials = outcomes[:len(outcomes)-1]
	r, _, err := jobdir.Assemble(d.Context(), &spec, []job.RunState{plain.finishAt(0, job.RunState{Search: search.Stored{Search: search.Summary(outcome)}})}, d.blobs)
	if err != nil {
		d.Fatal(err)
	}
	return r.Runs[0].Findings
}

// cutShort returns what a search had selected after some steps, by undoing the others.
func cutShort(found search.Outcome, steps int) search.Outcome {
	short := search.Outcome{Selected: found.Selected, Alpha: found.Alpha}
	for last := len(found.Steps) - 1; last >= steps; last-- {
		short.Selected, short.Alpha = found.Steps[last].Apply(short.Selected), found.Steps[last-1].Alpha
	}
	return short
}

func TestCurvesAreTheFiguresOfFixedSelections(t *testing.T) {
	for seed, plan := range []string{
		"strategies: [sffs, dual-sffs, sbfs]\nsearch: {keep: b.01}",
		"strategies: dual-sffs\nsplit: {test_folds: 2, validation_folds: 2}\nmetric: macro-f1",
		"strategies: dual-sffs\nsplit: {repeats: 2}\nrefit: true\nmetric: accuracy",
	} {
		d := newDriver(t, writeJob(t, randomRows(rand.New(rand.NewPCG(uint64(seed), 9)), 5), oneLearner+plan))
		_, details := d.detailed()
		for i, run := range d.spec.Runs {
			got, outcome := details.Runs[i], d.search(i).Search.Outcome()
			figures := func(steps int, alpha *int) *result.Findings {
				var outcomes []search.Outcome
				for _, found := range append(slices.Clone(outcome.Trials), outcome) {
					found = cutShort(found, steps)
					if alpha != nil {
						found.Alpha = *alpha
					}
					outcomes = append(outcomes, found)
				}
				return d.fixed(run, outcomes...)
			}
			var want []float64
			for steps := 1; steps < len(outcome.Steps); steps++ {
				want = append(want, figures(steps, nil).Test.Of(d.spec.Metric))
			}
			want = append(want, figures(math.MaxInt, nil).Test.Of(d.spec.Metric))
			if len(want) < 2 || !slices.Equal(got.TestBySteps, want) {
				t.Errorf("plan %d, %s: the steps score %v, want %v", seed, run.Name, got.TestBySteps, want)
			}
			for alpha := 0; alpha <= 100 && len(run.Views) == 2; alpha += 25 {
				f := figures(math.MaxInt, &alpha)
				if got.Validation.ByAlpha[alpha] != f.Validation.Of(d.spec.Metric) || got.Test.ByAlpha[alpha] != f.Test.Of(d.spec.Metric) {
					t.Errorf("plan %d: α %d scores %v and %v, want %s", seed, alpha, got.Validation.ByAlpha[alpha], got.Test.ByAlpha[alpha], marshal(t, f.Splits))
				}
			}
		}
	}
}

func TestCandidatesAreThoseOfTheAsks(t *testing.T) {
	removals := 0
	for seed, rules := range []string{"{keep: b.01}", "{floating: pudil, max_steps: 6}", "{patience: 2}"} {
		plan := oneLearner + "strategies: [sffs, dual-sffs, sbfs]\nsearch: " + rules
		d := newDriver(t, writeJob(t, randomRows(rand.New(rand.NewPCG(uint64(seed), 10)), 8), plan))
		_, details := d.detailed()
		for i, state := range d.spec.Start() {
			var asked []search.Ask
			for asks := state.Asks(); len(asks) > 0; asks = state.Asks() {
				asked, state = append(asked, asks[0]), state.Tell(asks[0].ID(), d.answer(asks[0]))
			}
			var want [][]int
			steps, rounds := state.Search.Outcome().Steps, 0
			for _, step := range steps {
				for asked[0].Remove != step.Remove || d.answer(asked[0]).Best[0] != step.Move {
					asked = asked[1:]
				}
				var moves []int
				for _, side := range asked[0].Sides {
					moves = append(moves, len(side.Moves))
				}
				want = append(want, moves)
				if step.Remove == (d.spec.Runs[i].Strategy == search.SBFS) {
					rounds++
				}
			}
			if got := details.Runs[i]; !reflect.DeepEqual(got.Candidates, want) || got.Rounds != rounds {
				t.Errorf("%s, %s: got %v in %d rounds, want %v in %d", rules, d.spec.Runs[i].Name, got.Candidates, got.Rounds, want, rounds)
			}
			removals += len(steps) - rounds
		}
	}
	if removals == 0 {
		t.Error("no search floated")
	}
}

func TestAllGroupsIsTheStrategyAllAndIsFittedOnce(t *testing.T) {
	rows := randomRows(rand.New(rand.NewPCG(1, 11)), 20)
	for _, rest := range []string{"learners: multinomial-nb\nsplit: {test_folds: 2}", "learners: [{type: pa1, epochs: 1}]"} {
		const plan = `views: [{name: a, groups: "a.*"}, {name: b, groups: "b.*"}]
strategies: [sffs, dual-sffs, cbtl, all]
search: {max_steps: 1}
`
		d := newDriver(t, writeJob(t, rows, withCategories+plan+rest))
		runs := d.result().Runs
		for _, run := range runs[:3] {
			if got, want := marshal(t, run.AllGroups), marshal(t, runs[3].Splits); string(got) != string(want) || runs[3].AllGroups != nil {
				t.Errorf("%s: got %s\nwant %s", run.Name, got, want)
			}
		}

		sffs, all := d.search(0), d.search(3)
		fits := func(run int, state job.RunState) int64 {
			d.counts.Fits = 0
			d.finishAt(run, state)
			return d.counts.Fits
		}
		d.memory = cache.New(1 << 30)
		first, again := fits(0, sffs), fits(0, sffs)
		d.memory = cache.New(1 << 30)
		if ofAll, after := fits(3, all), fits(0, sffs); again >= first || after != again || ofAll != again {
			t.Errorf("finishing takes %d fits, then %d; all takes %d, and leaves %d", first, again, ofAll, after)
		}
	}
}

func TestAllGroupsOfAMixedRunVoteByTheirBestAlpha(t *testing.T) {
	const plan = `views: [{name: a, groups: "a.*", learner: bernoulli-nb}, {name: b, groups: "b.*"}]
learners: multinomial-nb
strategies: dual-sffs`
	d := newDriver(t, writeJob(t, randomRows(rand.New(rand.NewPCG(2, 12)), 5), plan))
	run := d.spec.Runs[0]
	var whole search.Search = search.Fixed{Space: search.Space{
		Split: d.spec.Validation(0), Metric: d.spec.Metric, Views: []search.View{run.Views[0].View, run.Views[1].View},
	}}
	ask := whole.Asks()[0]
	outcome := whole.Tell(ask.ID(), d.answer(ask)).Outcome()
	if got, want := marshal(t, d.result().Runs[0].AllGroups), marshal(t, d.fixed(run, outcome).Splits); string(got) != string(want) || outcome.Alpha == 0 {
		t.Errorf("at α %d, got %s\nwant %s", outcome.Alpha, got, want)
	}
}

// narrow is a plugin whose learner fails on more than one column.
type narrow struct {
	learner.Learner
	failure error
}

func (n narrow) Fit(ctx context.Context, p learner.Problem) (learner.Model, error) {
	if len(p.X.Columns) > 2 {
		return nil, n.failure
	}
	return n.Learner.Fit(ctx, p)
}

type plugins struct{ learner narrow }

func (p plugins) Learner(string, map[string]any) (learner.Learner, error) { return p.learner, nil }

func TestOnlyAnOutageOfAllGroupsFailsTheTask(t *testing.T) {
	d := newDriver(t, writeJob(t, randomRows(rand.New(rand.NewPCG(3, 13)), 2), "learners: multinomial-nb\nsearch: {max_steps: 1}"))
	state := d.search(0)
	d.spec.Learners[0].Plugin = "narrow"
	l, err := plainLearners{}.Learner("multinomial-nb", nil)
	if err != nil {
		t.Fatal(err)
	}
	finish := func(failure error) (task.Result, error) {
		runner := eval.Runner{Plugins: plugins{narrow{l, failure}}}
		return runner.Run(t.Context(), d.spec, d.blobs, d.memory, task.Task{Kind: task.Finish, Outcome: new(state.Search.Outcome())})
	}
	if _, err := finish(blob.ErrUnavailable); !errors.Is(err, blob.ErrUnavailable) {
		t.Errorf("got %v", err)
	}
	done, err := finish(errors.New("too wide"))
	if err != nil {
		t.Fatal(err)
	}
	state.Output = done.Output
	r, _, err := jobdir.Assemble(t.Context(), d.spec, []job.RunState{state}, d.blobs)
	if err != nil || r.Runs[0].AllGroups != nil || r.Runs[0].Test == nil {
		t.Errorf("got %s and %v", marshal(t, r), err)
	}
}

func TestAllGroupsIsLeftOutIfItsModelWouldBeHuge(t *testing.T) {
	rows := make([]row, 1000)
	for i := range rows {
		words := map[string]int{}
		for word := range 85 {
			words[fmt.Sprint(i, ".", word)] = 1
		}
		rows[i] = row{"label": fmt.Sprint("c", i%200), "words": words}
	}
	d := newDriver(t, writeJob(t, rows, "learners: pa1\nsplit: {test: 0}"))
	r, _, err := jobdir.Assemble(t.Context(), d.spec, []job.RunState{d.finishAt(0, d.spec.Start()[0].Stop())}, d.blobs)
	if err != nil || r.Runs[0].AllGroups != nil {
		t.Errorf("got %+v and %v", r.Runs[0].AllGroups, err)
	}
}

func TestTestRowsCountAsTheirUnits(t *testing.T) {
	rows := make([]row, 40)
	for i := range rows {
		rows[i] = row{"label": fmt.Sprint("c", i%2), "x": i, "owner": fmt.Sprint("o", i/4), "split": []string{"train", "validation", "test"}[min(i/8, 2)]}
	}
	rows[38]["owner"], rows[39]["owner"] = nil, nil
	r := newDriver(t, writeJob(t, rows, "learners: multinomial-nb\nsplit: {column: split, by: owner}")).result()
	if got := r.Runs[0].Test; got.Rows != 24 || got.Units != 6+2 {
		t.Errorf("got %d units of %d rows", got.Units, got.Rows)
	}
}

func TestBreakdownsOfRowsWhoseRanksAreKnown(t *testing.T) {
	// The hint is what the model will say. Next it ranks a, then b, then c, by their frequency.
	var rows []row
	labels := "item,label,judges,status\n"
	add := func(split, label, hint string, site any, verdict string) {
		labels += fmt.Sprintf("r%d,%s,%s\n", len(rows), label, verdict)
		rows = append(rows, row{"id": fmt.Sprint("r", len(rows)), "split": split, "hint": hint, "site": site})
	}
	for _, label := range "aaaaaaaabbbbbbcccc" {
		add("train", string(label), string(label), "x", "2,decided")
	}
	for _, label := range "abc" {
		add("validation", string(label), string(label), "x", "3,decided")
	}
	add("validation", "c", "a", "x", "3,decided") // rank 3
	add("test", "a", "a", "x", "2,decided")
	add("test", "a", "b", "y", "14,drawn")   // rank 2
	add("test", "b", "b", "y", "14,decided") // rank 1
	add("test", "c", "b", nil, "14,drawn")   // rank 3
	add("test", "b", "b", "x", ",")
	path := writeJob(t, rows, `data: {path: rows.jsonl, id: id, label: label, labels: labels.csv, category: site}
split: {column: split}
learners: multinomial-nb`)
	if err := os.WriteFile(filepath.Join(filepath.Dir(path), "labels.csv"), []byte(labels), 0o600); err != nil {
		t.Fatal(err)
	}
	_, details := newDriver(t, path).detailed()
	part := func(rows int, mrr, accuracy float64) result.Part {
		return result.Part{Rows: rows, MRR: mrr, Accuracy: accuracy}
	}
	want := result.Breakdown{
		Classes: []result.ClassPart{
			{Part: part(2, 0.75, 0.5), Precision: 1, F1: 2.0 / 3}, {Part: part(2, 1, 1), Precision: 0.5, F1: 2.0 / 3}, {Part: part(1, 1.0/3, 0)},
		},
		Categories: []result.CategoryPart{{Part: part(2, 1, 1), Score: 1}, {Part: part(2, 0.75, 0.5), Score: 0.75}},
		Judges:     []result.JudgesPart{{Judges: 2, Part: part(1, 1, 1)}, {Judges: 14, Part: part(1, 1, 1)}, {Drawn: true, Part: part(2, 5.0/12, 0)}},
		Confusion:  [][3]int{{0, 0, 1}, {0, 1, 1}, {1, 1, 2}, {2, 1, 1}},
	}
	got := details.Runs[0]
	if !reflect.DeepEqual(*got.Test, want) {
		t.Errorf("got %s\nwant %s", marshal(t, got.Test), marshal(t, want))
	}
	// The classes' MRR is (1, 1, 2/3) on validation rows. Only one category has rows in both splits.
	if math.Abs(*got.ClassCorrelation-13.0/14) > 1e-12 || got.CategoryCorrelation != nil || got.Validation.Categories[1].Rows != 0 {
		t.Errorf("got %s", marshal(t, got))
	}
}

func TestDetailsNameThePlan(t *testing.T) {
	const plan = `strategies: [sffs, dual-sffs, sbfs]
split: {test: 0, by: site}
search: {max_steps: 1, min_gain: 0.001, floating: pudil, patience: 2, keep: b.00, time_budget: 90s}
seed: 7`
	d := newDriver(t, writeJob(t, randomRows(rand.New(rand.NewPCG(4, 14)), 2), oneLearner+plan))
	_, details := d.detailed()
	got, trial := details.Plan, d.spec.Trials[0]
	want := result.Plan{
		Groups: []string{"a.00", "a.01", "b.00", "b.01"}, Learners: got.Learners, Seed: 7,
		Views: []result.PlanView{{Groups: []int{0, 1, 2, 3}, Keep: []int{2}}, {Name: "a", Groups: []int{0, 1}}, {Name: "b", Groups: []int{2, 3}, Keep: []int{2}}},
		Runs: []result.PlanRun{
			{Views: []int{0}, Learners: []int{0}}, {Views: []int{1, 2}, Learners: []int{0, 0}}, {Views: []int{0}, Learners: []int{0}},
		},
		Split:  result.PlanSplit{Split: job.Split{By: "site", Repeats: 1}, ValidationFolds: 1, Sizes: []result.SplitSize{{Train: trial.TrainRows, Validation: trial.ValidationRows}}},
		Search: result.PlanSearch{MaxSteps: 1, MinGain: 0.001, Patience: 2, Floating: "pudil", TimeBudget: "1m30s"},
	}
	if !reflect.DeepEqual(got, want) || got.Learners[0].Params["smoothing"] != 1.0 || "data/"+details.Data.Digest != d.spec.Data.Key {
		t.Errorf("got %s\nwant %s", marshal(t, details), marshal(t, want))
	}
	if run := details.Runs[1]; run.Test != nil || run.TestBySteps != nil || len(run.Validation.ByAlpha) != 101 {
		t.Errorf("without test rows, got %s", marshal(t, run))
	}
}
