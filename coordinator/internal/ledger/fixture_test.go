package ledger_test

import (
	"bytes"
	"reflect"
	"testing"
	"time"

	"github.com/tandem-fs/tandem/coordinator/internal/ledger"
	"github.com/tandem-fs/tandem/internal/data/blob"
	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/job/task"
	"github.com/tandem-fs/tandem/internal/testkit/jobtest"
)

// answer gives both categories the same best move, if the ask tells them apart.
func answer(ask search.Ask) search.Answer {
	found := jobtest.Answer(ask)
	if ask.ByCategory {
		found.Best = append(found.Best, found.Best[0])
		found.Best[1].Category = 1
	}
	return found
}

// advance gives a run up to so many answers.
func advance(state job.RunState, answers int) job.RunState {
	for asks := state.Asks(); len(asks) > 0 && answers > 0; asks, answers = state.Asks(), answers-1 {
		state = state.Tell(asks[0].ID(), answer(asks[0]))
	}
	return state
}

// fixtureSpec returns a job as the first release would have made it.
func fixtureSpec(groups int, strategies ...string) *job.Spec {
	spec := jobtest.Spec(groups, strategies...).WithNumerics(1)
	spec.ToTheLetter = false
	return spec
}

// elaborateJob has the optional parts that history lacks, and a search of each strategy under way.
func elaborateJob() *ledger.Job {
	spec := fixtureSpec(3, search.SFFS, search.DualSFFS, search.SBFS, search.CbTL)
	spec.Data = blob.NewRef(blob.Data, nil)
	spec.Split = job.Split{Column: "part", By: "site", TestFolds: 2, Repeats: 3}
	spec.Positive = new(1)
	spec.Refit = true
	spec.Seed = 7
	spec.Budget = time.Hour
	spec.Warnings = []string{"few rows"}
	spec.Rules = search.Rules{MaxSteps: 5, MaxGroups: 5, MinGroups: 2, MinGain: 1, Patience: 3, Pudil: true, Strict: true}
	spec.Trials[0].Sources = []int{0, 1}
	spec.Trials[0].CategoryRows = []int{12, 8}
	spec.Learners[0] = job.Learner{
		Name: "forest", Type: "forest", Params: map[string]any{"trees": 9.0}, Plugin: "sklearn",
		Tree: [][]int{{0}, {1}}, Refits: true, Strips: true,
	}
	spec.Runs[0].Subset = "small"
	spec.Runs[0].Views[0].Keep = []int{1}
	spec.Runs[1].Mixed = "forest+forest"

	j := ledger.NewJob("j", spec, time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC))
	for i, run := range j.Runs {
		j.Runs[i].RunState = advance(run.RunState, 3)
	}
	saved := task.SavedMargins{
		Folder: "scratch/0-1-1", Blocks: []task.Block{{Range: task.Range{To: 1}, Ref: blob.NewRef(blob.Margins, nil)}},
	}
	ask := j.Runs[1].Asks()[0]
	j.Checkpoints = map[search.ID]task.Checkpoint{
		ask.ID(): {Best: answer(ask).Best[:1], Margins: [2]task.SavedMargins{saved}, Strips: saved},
	}
	return j
}

func TestAnElaborateJobOfEveryFormatKeepsEveryKeyAndGoesOn(t *testing.T) {
	want := must(elaborateJob().Encode())
	for format := 1; format <= ledger.Format; format++ {
		j := must(ledger.DecodeJob(fixture(t, "elaborate", format, want)))
		if got := must(j.Encode()); !bytes.Equal(got, want) {
			t.Errorf("format %d comes back as\n%s\nwant\n%s", format, got, want)
		}
		checkGoesOn(t, j)
	}
}

func checkGoesOn(t *testing.T, j *ledger.Job) {
	if _, named := j.Checkpoints[j.Runs[1].Asks()[0].ID()]; !named {
		t.Error("the open ask has lost its checkpoint")
	}
	const plenty = 1000
	for i, start := range j.Spec.Start() {
		got, want := advance(j.Runs[i].RunState, plenty).Search, advance(start, plenty).Search
		if len(j.Runs[i].Asks()) == 0 || !got.Finished() || !reflect.DeepEqual(got.Outcome(), want.Outcome()) {
			t.Errorf("%s goes on to %+v, want %+v", j.Spec.Runs[i].Name, got.Outcome(), want.Outcome())
		}
	}
}
