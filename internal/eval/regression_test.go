package eval_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tandem-fs/tandem/internal/data/tablefile"
	"github.com/tandem-fs/tandem/internal/job/result"
	"github.com/tandem-fs/tandem/internal/learn/model"
	"github.com/tandem-fs/tandem/internal/numeric/metric"
	"github.com/tandem-fs/tandem/internal/output/jobdir"
)

const regressionPlan = `data: {path: rows.jsonl, target: y, category: site}
split: {column: split}
views: [{name: a, groups: "a*"}, {name: b, groups: "b*"}]
learners: [ridge, knn, {type: boosted-trees, trees: 20}]
strategies: [sffs, dual-sffs, sbfs, cbtl, all]
`

// pricedRows have a target in the millions that two of six columns explain.
func pricedRows() (rows []row) {
	r := rand.New(rand.NewPCG(1, 3))
	for i := range 300 {
		fields := row{"split": []string{"train", "train", "validation", "test"}[i%4], "site": fmt.Sprint("s", i%3)}
		for _, name := range []string{"a1", "a2", "a3", "b1", "b2", "b3"} {
			fields[name] = r.NormFloat64()
		}
		fields["y"] = 1e6 * (5 + fields["a2"].(float64) - fields["b3"].(float64) + r.NormFloat64()/4)
		rows = append(rows, fields)
	}
	return rows
}

func TestARegressionsFiguresAreThoseOfItsSavedModels(t *testing.T) {
	rows := pricedRows()
	path := writeJob(t, rows, regressionPlan)
	d := newDriver(t, path)
	states := d.states()
	r, details, err := jobdir.Assemble(t.Context(), d.spec, states, d.blobs)
	if err != nil {
		t.Fatal(err)
	}
	input, err := tablefile.Read(t.Context(), filepath.Join(filepath.Dir(path), "rows.jsonl"), tablefile.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for i, run := range r.Runs {
		text, err := d.blobs.Get(t.Context(), states[i].Output.Model)
		if err != nil {
			t.Fatal(err)
		}
		saved, err := model.Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		prediction, err := saved.Predict(input, nil)
		if err != nil {
			t.Fatal(err)
		}
		var squares float64
		for row := 3; row < len(rows); row += 4 {
			squares += math.Pow(prediction.Columns()[0].Numbers[row]-rows[row]["y"].(float64), 2)
		}
		if got, want := run.Test.Of(metric.RMSE), math.Sqrt(squares/75); math.Abs(got/want-1) > 1e-7 {
			t.Errorf("%s reports an RMSE of %v, and its model has %v", run.Name, got, want)
		}
		if !slices.Contains(run.Selected, "a2") || !slices.Contains(run.Selected, "b3") || run.OverBaseline.Verdict != result.Better {
			t.Errorf("%s selects %v, and against the mean is %+v", run.Name, run.Selected, run.OverBaseline)
		}
		if n := len(run.Steps); n > 0 && run.Steps[n-1].Score != run.Validation.Of(metric.RMSE) {
			t.Errorf("%s ends at %v, but its figure is %v", run.Name, run.Steps[n-1].Score, run.Validation.Of(metric.RMSE))
		}
		if points := details.Runs[i].Test.Points; len(points) != 75 {
			t.Errorf("%s has %d points to draw", run.Name, len(points))
		}
	}
}

func TestARegressionDoesNotDependOnTheSizeOfTasks(t *testing.T) {
	path := writeJob(t, pricedRows(), regressionPlan+"search: {shortlist: 2, max_steps: 3}")
	whole, single := newDriver(t, path), newDriver(t, path)
	single.width = 1
	if !bytes.Equal(whole.everything(), single.everything()) {
		t.Error("the results differ")
	}
}

func TestAnOutlyingTestRowCountsInFull(t *testing.T) {
	rows := pricedRows()
	rows[3]["y"] = 1e13
	d := newDriver(t, writeJob(t, rows, `data: {path: rows.jsonl, target: y, category: site}
split: {column: split}
views: [{name: a, groups: "a*"}, {name: b, groups: "b*"}]
strategies: dual-sffs
`))
	r, details, err := jobdir.Assemble(t.Context(), d.spec, d.states(), d.blobs)
	if err != nil {
		t.Fatal(err)
	}
	want := 1e13 / math.Sqrt(75)
	for name, got := range map[string]float64{
		"run": r.Runs[0].Test.Of(metric.RMSE), "baseline": r.Baseline.Test.Of(metric.RMSE),
		"curve by α": details.Runs[0].Test.ByAlpha[50],
	} {
		if math.Abs(got/want-1) > 1e-5 {
			t.Errorf("the %s has an RMSE of %v, want %v", name, got, want)
		}
	}
}
