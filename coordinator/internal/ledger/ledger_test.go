package ledger_test

import (
	"bytes"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tandem-fs/tandem/coordinator/internal/ledger"
	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/job/task"
	"github.com/tandem-fs/tandem/internal/testkit/jobtest"
)

var update = flag.Bool("update", false, "write the fixtures of a new format")

// history returns a command of every kind: one run ends, one fails and one stays in mid-step.
func history() []ledger.Command {
	spec := fixtureSpec(2, search.All, search.SFFS, search.DualSFFS)
	at := time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)
	all, dual := spec.Start()[0].Asks()[0], spec.Start()[2].Asks()[0]
	second := spec.Start()[2].Tell(dual.ID(), jobtest.Answer(dual)).Asks()[0]
	effort, saved := job.Effort{Tasks: 2, Busy: time.Second}, &task.Checkpoint{Done: task.Set{{To: 1}}}
	commands := []ledger.Command{
		{Job: "j", At: at, Submit: spec},
		{Job: "j", At: at, Runs: []int{0}, Ask: all.ID(), Answer: new(jobtest.Answer(all)), Effort: effort},
		{Job: "j", At: at, Runs: []int{0}, Output: jobtest.Solve(spec)[0].Output, Effort: effort},
		{Job: "j", At: at, Runs: []int{1}, Ask: spec.Start()[1].Asks()[0].ID(), Checkpoint: saved},
		{Job: "j", At: at, Runs: []int{1}, Failure: "no luck"},
		{Job: "j", At: at, Runs: []int{2}, Ask: dual.ID(), Checkpoint: saved},
		{Job: "j", At: at, Runs: []int{2}, Ask: dual.ID(), Answer: new(jobtest.Answer(dual)), Effort: effort},
		{Job: "j", At: at, Runs: []int{2}, Ask: second.ID(), Checkpoint: saved},
		{Job: "j", At: at, Pin: map[string]string{"forest": "abc"}, Worked: time.Minute},
		{Job: "j", At: at, Order: ledger.Cancel},
		{Job: "k", At: at, Revive: ledger.NewJob("old", spec, at).Revived("k")},
		{Job: "k", At: at, Order: ledger.Stop},
		{Job: "k", At: at, Order: ledger.Resume},
		{Job: "gone", At: at, Order: ledger.Delete},
		{Job: "gone", At: at, Order: ledger.Sweep},
	}
	revisions := map[string]int64{}
	for i, c := range commands {
		commands[i].Revision = revisions[c.Job]
		revisions[c.Job]++
	}
	return commands
}

func replay(commands ...ledger.Command) ledger.Ledger {
	l := ledger.Ledger{}
	for _, c := range commands {
		l.Apply(c)
	}
	return l
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestCommandsMoveTheirRuns(t *testing.T) {
	j := replay(history()...)["j"]
	if j.Runs[0].Output == nil || j.Runs[0].Effort.Tasks != 4 || j.Runs[1].Failure != "no luck" ||
		j.Runs[2].Answers != 1 || j.Ended() {
		t.Errorf("runs: %+v", j.Runs)
	}
	if _, kept := j.Checkpoints[j.Runs[2].Asks()[0].ID()]; !kept || len(j.Checkpoints) != 1 {
		t.Errorf("only the open ask should have a checkpoint: %v", j.Checkpoints)
	}
	if j.State() != job.Cancelled || j.Plugins["forest"] != "abc" || j.Worked != time.Minute {
		t.Errorf("job: %+v", j)
	}
	if revived := j.Revived("new"); revived.State() != job.Running || revived.HasFailure() || !j.HasFailure() {
		t.Errorf("revived: %+v", revived)
	}
	if l := replay(history()...); !l["k"].Runs[1].Stopped || l["gone"].Live() || !l["gone"].Swept {
		t.Errorf("stopped: %+v, deleted: %+v", l["k"], l["gone"])
	}
}

func TestRepeatedAndStrayCommandsChangeNothing(t *testing.T) {
	l := replay(history()...)
	want := must(l.Encode())
	stray := []ledger.Command{
		{Job: "unknown", Runs: []int{0}, Failure: "x"}, {Job: "j", Runs: []int{-1, 0, 3}, Failure: "x"},
	}
	for i, c := range append(history(), stray...) {
		l.Apply(c)
		if !bytes.Equal(must(l.Encode()), want) {
			t.Fatalf("command %d changed the ledger", i)
		}
	}
}

func TestApplyLeavesEarlierJobsAlone(t *testing.T) {
	l := ledger.Ledger{}
	for i, c := range history() {
		snapshot := maps.Clone(l)
		want := must(snapshot.Encode())
		l.Apply(c)
		if !bytes.Equal(must(snapshot.Encode()), want) {
			t.Errorf("command %d changed a snapshot", i)
		}
	}
}

// fixture returns a sample of one format. The flag -update writes that of the present one.
func fixture(t *testing.T, name string, format int, present []byte) []byte {
	path := fmt.Sprintf("testdata/%s-%d.json", name, format)
	if *update && format == ledger.Format {
		if err := os.WriteFile(path, present, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return must(os.ReadFile(path))
}

func TestEveryFormatStillReads(t *testing.T) {
	l := replay(history()...)
	entry, snapshot, mirror := must(ledger.EncodeEntries(history(), 1<<20))[0], must(l.Encode()), must(l["j"].Encode())
	for format := 1; format <= ledger.Format; format++ {
		for name, c := range map[string]struct{ got, want []byte }{
			"entry": {
				must(replay(must(ledger.DecodeEntry(fixture(t, "entry", format, entry)))...).Encode()), snapshot,
			},
			"snapshot": {must(must(ledger.Decode(fixture(t, "snapshot", format, snapshot))).Encode()), snapshot},
			"mirror":   {must(must(ledger.DecodeJob(fixture(t, "mirror", format, mirror))).Encode()), mirror},
		} {
			if !bytes.Equal(c.got, c.want) {
				t.Errorf("the %s of format %d gives\n%s\nwant\n%s", name, format, c.got, c.want)
			}
		}
	}
}

func TestAJobsStateDoesNotGrowWithItsValidationFolds(t *testing.T) {
	const trials = 20
	measure := func(folds int) (allocations float64, snapshot int) {
		spec := jobtest.Spec(2, search.SFFS, search.DualSFFS)
		spec.Trials = slices.Repeat([]job.Trial{{Folds: folds, ValidationRows: 1000}}, trials)
		first := spec.Start()[0].Asks()[0]
		commands := []ledger.Command{
			{Job: "j", Submit: spec},
			{Job: "j", Revision: 1, Runs: []int{0}, Ask: first.ID(), Answer: new(jobtest.Answer(first))},
		}
		return testing.AllocsPerRun(5, func() { replay(commands...) }), len(must(replay(commands...).Encode()))
	}
	fewAllocations, fewBytes := measure(200)
	manyAllocations, manyBytes := measure(800)
	if manyAllocations > 1.1*fewAllocations || manyBytes != fewBytes {
		t.Errorf("200 folds take %v allocations and %d bytes, and 800 take %v and %d",
			fewAllocations, fewBytes, manyAllocations, manyBytes)
	}
}

func TestUnknownFormatIsRefusedByName(t *testing.T) {
	future := []byte(`{"format": 7, "body": {"of": "another shape"}}`)
	_, entryErr := ledger.DecodeEntry(future)
	_, snapshotErr := ledger.Decode(future)
	_, mirrorErr := ledger.DecodeJob(future)
	for _, err := range []error{entryErr, snapshotErr, mirrorErr} {
		if err == nil || !strings.Contains(err.Error(), "format 7") {
			t.Errorf("got %v", err)
		}
	}
}
