package ledger_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"github.com/tandem-fs/tandem/coordinator/internal/ledger"
	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/job/task"
	"github.com/tandem-fs/tandem/internal/testkit/jobtest"
)

// wholeJob returns the commands that take a job to the end of its searches, with a checkpoint before each answer.
// It lists them twice: with the present ids of their asks, and with those of format 1.
func wholeJob(spec *job.Spec) (present, format1 []ledger.Command) {
	present = []ledger.Command{{Job: "j", Submit: spec}}
	format1 = slices.Clone(present)
	j := replay(present...)["j"]
	for run := range j.Runs {
		for len(j.Runs[run].Asks()) > 0 {
			asks := j.Runs[run].Asks()
			ask := asks[len(asks)-1]
			var sharing []int
			for i, other := range j.Runs {
				if slices.ContainsFunc(other.Asks(), func(a search.Ask) bool { return a.ID() == ask.ID() }) {
					sharing = append(sharing, i)
				}
			}
			saved := &task.Checkpoint{Done: task.Set{{To: 1}}}
			for _, c := range []ledger.Command{{Checkpoint: saved}, {Answer: new(answer(ask))}} {
				c.Job = "j"
				c.Revision = j.Revision + 1
				c.Runs = sharing
				c.Ask = ask.ID()
				j = j.Apply(c)
				present = append(present, c)
				c.Ask = ask.Format1ID()
				format1 = append(format1, c)
			}
		}
	}
	return present, format1
}

func TestALogMayChangeFormatAtAnyEntry(t *testing.T) {
	spec := jobtest.Spec(2, search.SFFS, search.CbTL, search.DualSFFS) // CbTL shares the asks of SFFS
	spec.Trials = slices.Repeat([]job.Trial{{Folds: 3, ValidationRows: 20, Sources: []int{0, 1},
		CategoryRows: []int{12, 8}}}, 2)
	present, format1 := wholeJob(spec)
	if !slices.ContainsFunc(present, func(c ledger.Command) bool { return len(c.Runs) > 1 }) {
		t.Fatal("no ask is shared")
	}
	migrated, want := ledger.Ledger{}, ledger.Ledger{}
	for i, c := range format1 {
		entry := fmt.Appendf(nil, `{"format": 1, "body": [%s]}`, must(json.Marshal(c)))
		migrated.Apply(must(ledger.DecodeEntry(entry))[0])
		want.Apply(present[i])
		snapshot := must(migrated.Encode())
		if !bytes.Equal(snapshot, must(want.Encode())) {
			t.Fatalf("the ledgers differ after command %d", i)
		}
		migrated = must(ledger.Decode(snapshot)) // an old entry may follow a new snapshot
	}
}

func TestEntriesAreCutByTheirBytes(t *testing.T) {
	const limit = 400
	var decoded []ledger.Command
	entries := must(ledger.EncodeEntries(history(), limit))
	for _, entry := range entries {
		commands := must(ledger.DecodeEntry(entry))
		if envelope := 32; len(commands) > 1 && len(entry) > limit+envelope {
			t.Errorf("%d commands share an entry of %d bytes", len(commands), len(entry))
		}
		decoded = append(decoded, commands...)
	}
	if len(entries) == len(decoded) || !bytes.Equal(must(json.Marshal(decoded)), must(json.Marshal(history()))) {
		t.Errorf("%d entries hold %+v", len(entries), decoded)
	}
}
