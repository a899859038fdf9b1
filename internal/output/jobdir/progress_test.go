package jobdir

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/search"
)

func TestProgressIsNotedAtIntervalsAndAtTheEnd(t *testing.T) {
	path := t.TempDir()
	d, err := Open(path)
	must(t, err)
	defer d.Close()
	must(t, d.Claim("a", false))
	journal := d.Journal(&job.Spec{Runs: make([]job.Run, 1)})
	note := func(state job.State, answers int, now time.Time) {
		run := job.RunStatus{Answers: answers, RunState: job.RunState{Search: search.Stored{Search: search.Summary{}}}}
		journal.Note(job.Status{State: state, Runs: []job.RunStatus{run}}, now)
	}
	expect := func(answers int) {
		t.Helper()
		noted, err := LoadProgress(path) // while the folder is locked
		must(t, err)
		if got := noted.Status.Runs[0].Answers; got != answers {
			t.Errorf("the note has %d answers, want %d", got, answers)
		}
	}
	began := time.Now()
	note(job.Running, 0, began)
	note(job.Running, 1, began.Add(-time.Second))
	expect(0)
	journal.Flush()
	expect(1)
	note(job.Running, 2, began.Add(time.Hour))
	expect(2)
	must(t, d.DropProgress())
	note(job.Done, 3, began.Add(2*time.Hour))
	journal.Flush()
	if noted, err := LoadProgress(path); noted != nil || err != nil {
		t.Errorf("a job that has ended has the note %v, %v", noted, err)
	}
}

func TestProgressOfFormat1IsReadAndOthersAreRefused(t *testing.T) {
	stored, err := os.ReadFile("testdata/progress-1.json")
	must(t, err)
	path := t.TempDir()
	put(t, path, "state/tandem.progress", string(stored))
	noted, err := LoadProgress(path)
	must(t, err)
	if steps := noted.Status.Runs[0].Search.Outcome().Steps; len(steps) != 1 || noted.Spec.Runs[0].Name != "multinomial-nb/sffs" {
		t.Errorf("read the steps %v of %v", steps, noted.Spec.Runs)
	}
	for text, reason := range map[string]string{
		`{"format": 2}`: "has format 2", `{"format": 1}`: "damaged", "": "tandem.progress",
	} {
		put(t, path, "state/tandem.progress", text)
		if _, err := LoadProgress(path); err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("%q gives the error %v, want %q", text, err, reason)
		}
	}
}
