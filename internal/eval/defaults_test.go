package eval_test

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/result"
	"github.com/tandem-fs/tandem/internal/numeric/metric"
	"github.com/tandem-fs/tandem/internal/output/jobdir"
	"github.com/tandem-fs/tandem/internal/sys/cache"
)

const tableDefaults = "defaults: table\nsplit: {column: split}\n"

// twoThatTell has a class that follows a and b, beside columns of noise.
func twoThatTell() []row {
	r := rand.New(rand.NewPCG(3, 5))
	rows := make([]row, 200)
	for i := range rows {
		a, b := r.NormFloat64(), r.NormFloat64()
		rows[i] = row{
			"label": 2*a+b+r.NormFloat64()/3 > 0, "split": []string{"train", "train", "train", "test"}[i%4],
			"a": a, "b": b, "idle": r.NormFloat64(), "spare": []any{nil, r.Float64()}[r.IntN(2)],
		}
	}
	return rows
}

func TestADefaultJobIsTheSameHoweverTheWorkIsDone(t *testing.T) {
	d := newDriver(t, writeJob(t, twoThatTell(), tableDefaults))
	want := d.everything()

	// The last of the open asks goes first, in the smallest tasks, with next to nothing cached.
	d.width = 1
	d.memory = cache.New(20_000)
	state := d.spec.Start()[0]
	for asks := state.Asks(); len(asks) > 0; asks = state.Asks() {
		last := asks[len(asks)-1]
		state = state.Tell(last.ID(), d.answer(last))
	}
	r, details := d.assembled(state)
	if got := marshal(t, []any{r, details}); !bytes.Equal(got, want) {
		t.Errorf("got %s\nwant %s", got, want)
	}
}

// assembled finishes a job's only run where it stands.
func (d *driver) assembled(state job.RunState) (*result.Result, *result.Details) {
	r, details, err := jobdir.Assemble(d.Context(), d.spec, []job.RunState{d.finishAt(0, state)}, d.blobs)
	if err != nil {
		d.Fatal(err)
	}
	return r, details
}

func TestTestRowsChooseNothingInADefaultJob(t *testing.T) {
	rows := twoThatTell()
	choices := func() (text []byte, score float64) {
		run := newDriver(t, writeJob(t, rows, tableDefaults)).result().Runs[0]
		if !slices.Equal(run.Selected, []string{"a", "b"}) {
			t.Errorf("it selects %v", run.Selected)
		}
		text = marshal(t, []any{run.Choice, run.Steps, run.Validation, run.Worth})
		for _, size := range run.Sizes {
			text = append(text, marshal(t, size.Move)...)
		}
		for _, v := range run.Rivals {
			text = append(text, marshal(t, []any{v.Params, v.Selected, v.Validation})...)
		}
		return text, run.Test.Of(metric.LogLoss)
	}
	before, scoreBefore := choices()
	for i, r := range rows {
		if r["split"] == "test" {
			r["label"] = i%8 == 3
			r["idle"] = 100 * (i % 8)
			r["a"] = r["b"]
		}
	}
	if after, scoreAfter := choices(); !bytes.Equal(before, after) || scoreBefore == scoreAfter {
		t.Errorf("before: %v %s\nafter: %v %s", scoreBefore, before, scoreAfter, after)
	}
}

func TestATimeBudgetEndsADefaultJobWithTheBestSoFar(t *testing.T) {
	d := newDriver(t, writeJob(t, twoThatTell(), tableDefaults+"search: {time_budget: 1h}"))
	states := []job.RunState{d.spec.Start()[0]}
	for asks := states[0].Asks(); len(asks) > 0; asks = states[len(states)-1].Asks() {
		states = append(states, states[len(states)-1].Tell(asks[0].ID(), d.answer(asks[0])))
	}
	// Before any answer, after the first ranking, after the first step's two asks, halfway, and just before the end.
	for answers, want := range map[int][]string{0: {}, 1: {}, 3: {"a"}, len(states) / 2: {"a", "b"}, len(states) - 2: {"a", "b"}} {
		r, _ := d.assembled(states[answers].Stop())
		run := r.Runs[0]
		if run.Stopped != "time" || !slices.Equal(run.Selected, want) {
			t.Errorf("after %d answers: stopped is %q with %v, want %v", answers, run.Stopped, run.Selected, want)
		}
		if run.Choice.Size != len(want) {
			t.Errorf("after %d answers: the choice has the size %d, want %d", answers, run.Choice.Size, len(want))
		}
		if accuracy := run.Test.Of(metric.Accuracy); len(want) > 0 && accuracy < 0.7 {
			t.Errorf("after %d answers: the test accuracy is %v", answers, accuracy)
		}
	}
}
