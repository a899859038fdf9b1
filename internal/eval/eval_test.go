package eval_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tandem-fs/tandem/internal/data/table"
	"github.com/tandem-fs/tandem/internal/data/tablefile"
	"github.com/tandem-fs/tandem/internal/eval"
	"github.com/tandem-fs/tandem/internal/job/task"
	"github.com/tandem-fs/tandem/internal/learn/model"
	"github.com/tandem-fs/tandem/internal/numeric/metric"
	"github.com/tandem-fs/tandem/internal/output/jobdir"
	"github.com/tandem-fs/tandem/internal/sys/cache"
)

type row = map[string]any

func marshal(tb testing.TB, value any) []byte {
	text, err := json.Marshal(value)
	if err != nil {
		tb.Fatal(err)
	}
	return text
}

// writeJob saves rows and the rest of a plan, and returns the plan's path. The defaults are the paper's unless it says.
func writeJob(t *testing.T, rows []row, plan string) string {
	var data []byte
	for _, r := range rows {
		data = append(append(data, marshal(t, r)...), '\n')
	}
	if !strings.HasPrefix(plan, "data:") {
		plan = "data: {path: rows.jsonl, label: label}\n" + plan
	}
	if !strings.Contains(plan, "defaults:") {
		plan = "defaults: paper\n" + plan
	}
	dir := t.TempDir()
	for name, text := range map[string]string{"rows.jsonl": string(data), "plan.yaml": plan} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return filepath.Join(dir, "plan.yaml")
}

// randomRows has columns of every kind in views a and b. Some are copies and some are constant, to make ties.
func randomRows(r *rand.Rand, columns int) []row {
	classes := 2 + r.IntN(6)
	rows := make([]row, 90+r.IntN(40))
	for i := range rows {
		label := i % classes
		rows[i] = row{"label": fmt.Sprint("c", label), "split": []string{"train", "train", "validation", "test"}[i/classes%4], "site": []any{"x", "y", "z", "x", "y", "z", nil}[r.IntN(7)], "weight": r.IntN(4)}
		for _, view := range []string{"a", "b"} {
			var value any
			for column := range columns {
				hint := r.IntN(classes)
				if r.IntN(4) == 0 {
					hint = label
				}
				switch column % 7 {
				case 0, 4:
					value = map[string]float64{fmt.Sprint("k", hint): 1, fmt.Sprint("k", r.IntN(40)): r.Float64()}
				case 1:
					value = fmt.Sprint("v", hint)
				case 3:
					value = []any{nil, float64(hint) * 1.5, 0, hint % 2}[r.IntN(4)]
				case 5:
					value = 0
				case 6:
					value = hint%2 == 0
				}
				rows[i][fmt.Sprintf("%s.%02d", view, column)] = value
			}
		}
	}
	return rows
}

const twoViews = `
groups: [{name: a.low, columns: ["a.0[0-2]"]}, {name: a.overlap, columns: ["a.0[2-3]"]}]
views: [{name: a, groups: ["a.*"]}, {name: b, groups: ["b.*"]}]
learners: [multinomial-nb, {type: bernoulli-nb, smoothing: 0.5}]
`

// stepsAtOnce has a search ask for its first step first, and not for the score without features.
const stepsAtOnce = "search: {floating: figueroa}\n"

const withCategories = "data: {path: rows.jsonl, label: label, category: site, weight: weight}\n"

func TestResultIsTheSameHoweverTheWorkIsDone(t *testing.T) {
	plans := []string{
		"strategies: [sffs, dual-sffs, all]\nsplit: {validation_folds: 3}",
		"strategies: [sffs, dual-sffs]\nsplit: {test_folds: 2, repeats: 2}\nsearch: {max_groups: 3}",
		"strategies: [cbtl, sbfs]\nsplit: {column: split}\nsearch: {max_groups: 2, keep: b.01}",
		"strategies: [cbtl, dual-sffs]\nmetric: log-loss\nsearch: {max_steps: 1}",
	}
	for seed := range uint64(len(plans)) {
		rows := randomRows(rand.New(rand.NewPCG(seed, 1)), 8)
		d := newDriver(t, writeJob(t, rows, withCategories+twoViews+plans[seed]))
		want := d.everything()

		// Through stored blocks, in small tasks, with next to nothing cached; and then also trained from scratch.
		for i := range d.spec.Learners {
			d.spec.Learners[i].Refits = false
		}
		d.width, d.memory = 3, cache.New(20_000)
		if got := d.everything(); !bytes.Equal(got, want) {
			t.Fatalf("seed %d:\n got %s\nwant %s", seed, got, want)
		}
		d.trainPlainly()
		if got := d.everything(); !bytes.Equal(got, want) {
			t.Fatalf("seed %d, from scratch:\n got %s\nwant %s", seed, got, want)
		}
	}
}

func TestTestRowsInfluenceOnlyTheTestFigures(t *testing.T) {
	rows := randomRows(rand.New(rand.NewPCG(1, 3)), 8)
	const plan = twoViews + "split: {column: split}\nrefit: true"
	before := newDriver(t, writeJob(t, rows, plan)).result()
	for _, r := range rows {
		if r["split"] == "test" {
			r["label"], r["a.00"], r["b.01"], r["b.04"] = "c0", row{"new": 9}, "new", row{"k1": 50}
		}
	}
	after := newDriver(t, writeJob(t, rows, plan)).result()
	for i, run := range after.Runs {
		if run.Test.Of(metric.LogLoss) == before.Runs[i].Test.Of(metric.LogLoss) {
			t.Errorf("%s: the test figures did not move", run.Name)
		}
		was := before.Runs[i]
		run.Test, run.AllGroups.Test, run.OverBaseline, run.OverAllGroups = was.Test, was.AllGroups.Test, was.OverBaseline, was.OverAllGroups
		run.OverChance = was.OverChance
		if got, want := marshal(t, run), marshal(t, was); !bytes.Equal(got, want) {
			t.Errorf("got %s\nwant %s", got, want)
		}
	}
}

func TestSavedModelsReproduceTheTestFigures(t *testing.T) {
	rows := randomRows(rand.New(rand.NewPCG(2, 4)), 8)
	path := writeJob(t, rows, withCategories+strings.Replace(twoViews, "smoothing: 0.5", "scale: standard", 1)+
		"split: {column: split}\nrefit: true\nstrategies: [sffs, dual-sffs, cbtl, all]\nsearch: {max_steps: 3}")
	d := newDriver(t, path)
	runs := d.result().Runs
	for i, state := range d.states() {
		text, _ := d.blobs.Get(t.Context(), state.Output.Model)
		saved, err := model.Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		prediction := predictRows(t, saved, path)
		right := 0
		for r, class := range prediction.Classes {
			if rows[r]["split"] == "test" && rows[r]["label"] == saved.Classes[class] {
				right++
			}
		}
		test := runs[i].Test
		if want := int(math.Round(test.Of(metric.Accuracy) * float64(test.Rows))); right != want {
			t.Errorf("%s predicts %d test rows, but its figures are %+v", runs[i].Name, right, *test)
		}
	}
}

func TestBaselineGivesTiesToTheFirstClassAndModelsLoseThem(t *testing.T) {
	var rows []row
	for split, labels := range map[string]string{"train": "aabbc", "validation": "aabc", "test": "c"} {
		for _, label := range labels {
			rows = append(rows, row{"label": string(label), "split": split, "x": 1})
		}
	}
	r := newDriver(t, writeJob(t, rows, "split: {column: split}\nlearners: [multinomial-nb]")).result()
	if got := r.Baseline.Validation; got.Of(metric.Accuracy) != 0.5 || got.Ties != 3 || math.Abs(got.Of(metric.MRR)-(1+1+1.0/2+1.0/3)/4) > 1e-15 {
		t.Errorf("the baseline has %+v", got)
	}
	if got := r.Runs[0].Validation; got.Of(metric.Accuracy) != 0 || got.Ties != 3 || math.Abs(got.Of(metric.MRR)-(1.5+1.0/3)/4) > 1e-15 {
		t.Errorf("a lone feature has %+v", got)
	}
}

func TestOverflowNamesLearnerAndGroups(t *testing.T) {
	var rows []row
	for i := range 30 {
		rows = append(rows, row{"label": fmt.Sprint(i % 2), "huge": 1e308})
	}
	d := newDriver(t, writeJob(t, rows, stepsAtOnce+"learners: [multinomial-nb]"))
	ask := d.spec.Start()[0].Asks()[0]
	_, err := eval.Runner{}.Run(t.Context(), d.spec, d.blobs, d.memory, task.Task{Kind: task.Fit, Ask: &ask, Range: task.Candidates(ask)})
	if err == nil || !strings.Contains(err.Error(), "multinomial-nb on [huge]: a prediction is not a finite number") {
		t.Errorf("got %v", err)
	}
}

func TestStepScoresAreTheValidationFigures(t *testing.T) {
	rows := randomRows(rand.New(rand.NewPCG(3, 5)), 4)
	for _, m := range metric.For(metric.Classes) {
		name := m.Name
		r := newDriver(t, writeJob(t, rows, twoViews+"search: {max_steps: 2}\nmetric: "+name)).result()
		for _, run := range r.Runs {
			if last := run.Steps[len(run.Steps)-1]; last.Score != run.Validation.Of(name) {
				t.Errorf("%s ends at %s %v, but its figure is %v", run.Name, name, last.Score, run.Validation.Of(name))
			}
			if best, _ := r.Find(""); metric.Named(name).Better(run.Validation.Of(name), r.Runs[best].Validation.Of(name)) {
				t.Errorf("%s has a better %s than the best run", run.Name, name)
			}
		}
	}
}

func TestWeightsCountAsRepeatedRows(t *testing.T) {
	const rest = `
views: [{name: v, groups: ["?.00", "?.01", "?.02"]}]
split: {column: split}
strategies: all
learners: [{type: bernoulli-nb, class_weight: %s}]`
	var weighted, repeated []row
	for _, r := range randomRows(rand.New(rand.NewPCG(4, 6)), 3) {
		r["weight"] = r["weight"].(int) + 1
		copies := 1
		if r["split"] == "train" {
			copies = r["weight"].(int) * map[bool]int{true: 3, false: 1}[r["label"] == "c1"]
		}
		weighted, repeated = append(weighted, r), append(repeated, slices.Repeat([]row{r}, copies)...)
	}
	got := newDriver(t, writeJob(t, weighted, withCategories+fmt.Sprintf(rest, "{c1: 3}"))).result().Runs[0].Test
	want := newDriver(t, writeJob(t, repeated, fmt.Sprintf(rest, "none"))).result().Runs[0].Test
	if math.Abs(got.Of(metric.LogLoss)-want.Of(metric.LogLoss)) > 1e-7 {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestBalancedWeightsEvenOutThePriors(t *testing.T) {
	var rows []row
	for i := range 50 {
		rows = append(rows, row{"label": fmt.Sprint(i%5 == 0), "x": 1})
	}
	r := newDriver(t, writeJob(t, rows, "learners: [{type: multinomial-nb, class_weight: balanced}]")).result()
	if got := r.Runs[0].Test.Of(metric.LogLoss); math.Abs(got-math.Ln2) > 1e-7 {
		t.Errorf("the log loss is %v, want that of a coin", got)
	}
}

func TestEachViewMayHaveItsOwnLearner(t *testing.T) {
	const plan = `
views: [{name: a, groups: "a.*", learner: sharp}, {name: b, groups: "b.*", learner: {type: pa1, epochs: 2}}]
learners: [multinomial-nb, {type: bernoulli-nb, name: sharp, smoothing: 0.5}]
strategies: dual-sffs`
	runs := newDriver(t, writeJob(t, randomRows(rand.New(rand.NewPCG(5, 7)), 3), plan)).result().Runs
	if len(runs) != 1 || runs[0].Name != "sharp+pa1/dual-sffs" || runs[0].Views[0].Params["smoothing"] != 0.5 || runs[0].Views[1].Params["epochs"] != 2.0 {
		t.Errorf("got %s", marshal(t, runs))
	}
}

func TestAStoppedRunReportsItsFirstSteps(t *testing.T) {
	d := newDriver(t, writeJob(t, randomRows(rand.New(rand.NewPCG(6, 8)), 8), stepsAtOnce+twoViews+"strategies: sffs"))
	full, states := d.result().Runs[0], d.spec.Start()
	ask := states[0].Asks()[0]
	states[0] = states[0].Tell(ask.ID(), d.answer(ask))
	for i := range states {
		states[i] = states[i].Stop()
		states[i].Output = d.run(task.Task{Kind: task.Finish, Run: i, Outcome: new(states[i].Search.Outcome())}).Output
	}
	r, _, err := jobdir.Assemble(t.Context(), d.spec, states, d.blobs)
	if err != nil {
		t.Fatal(err)
	}
	if got := r.Runs[0]; got.Stopped != "time" || len(full.Steps) < 2 || !bytes.Equal(marshal(t, got.Steps), marshal(t, full.Steps[:1])) || len(r.Runs[1].Selected) > 0 {
		t.Errorf("got %s", marshal(t, r.Runs))
	}
}

func TestAFlatTaxonomyChangesNothingAndADeepOneReportsEachDepth(t *testing.T) {
	rows := randomRows(rand.New(rand.NewPCG(1, 3)), 4)
	const rest = twoViews + "split: {column: split}\nsearch: {max_steps: 2}"
	withTree := "data: {path: rows.jsonl, label: label, taxonomy: {separator: /}}\n" + rest
	flatPlan := writeJob(t, rows, "data: {path: rows.jsonl, label: label, taxonomy: {path: tree.csv}}\n"+rest)
	if err := os.WriteFile(filepath.Join(filepath.Dir(flatPlan), "tree.csv"), []byte("label,parent\nc0,\nc1,\nc2,\nc3,\nc4,\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	want, flat := newDriver(t, writeJob(t, rows, rest)).result(), newDriver(t, flatPlan).result()
	for i, run := range flat.Runs {
		if !bytes.Equal(marshal(t, run.Steps), marshal(t, want.Runs[i].Steps)) || !slices.Equal(run.Test.Qacc, []float64{run.Test.Of(metric.Accuracy)}) {
			t.Errorf("got %s", marshal(t, run))
		}
	}
	for i, r := range rows {
		r["label"] = fmt.Sprint(r["label"], []string{"", "/x", "/y"}[i%7%3])
	}
	for _, run := range newDriver(t, writeJob(t, rows, withTree)).result().Runs {
		if q := run.Validation.Qacc; len(q) != 2 || q[1] >= q[0] {
			t.Errorf("%s has Qacc %v", run.Name, q)
		}
	}
}

// predictRows has a saved model predict every row of the table beside a plan.
func predictRows(t *testing.T, saved *model.Saved, planPath string) *model.Prediction {
	t.Helper()
	options := tablefile.Options{Kind: func(name string) table.Kind { return saved.Kinds()[name] }, Threads: 1}
	input, err := tablefile.Read(t.Context(), filepath.Join(filepath.Dir(planPath), "rows.jsonl"), options)
	if err != nil {
		t.Fatal(err)
	}
	prediction, err := saved.Predict(input, nil)
	if err != nil {
		t.Fatal(err)
	}
	return prediction
}
