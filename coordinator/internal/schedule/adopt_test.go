package schedule

import (
	"testing"

	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/job/task"
	"github.com/tandem-fs/tandem/internal/testkit/jobtest"
)

// halfDone returns a harness whose job has finished its first run, and taken two steps of its second.
func halfDone(t *testing.T) *harness {
	h, spec := newHarness(t, 1), jobtest.Spec(3, search.SFFS, search.DualSFFS)
	h.submit("j", spec)
	h.work(func(l task.Lease) bool { return l.Run == spec.Runs[0].Name || h.log["j"].Runs[1].Answers < 2 })
	if runs := h.log["j"].Runs; runs[0].Output == nil || runs[1].Answers != 2 || runs[1].Ended() {
		t.Fatalf("the runs are %+v", runs)
	}
	return h
}

// age makes the committed job one of other numerics, with a checkpoint.
func (h *harness) age(numerics int) {
	j := *h.log["j"]
	j.Spec = j.Spec.WithNumerics(numerics)
	j.Checkpoints = map[search.ID]task.Checkpoint{"ask": {}}
	h.log["j"] = &j
}

func TestAnUnfinishedJobOfEarlierNumericsKeepsOnlyItsSteps(t *testing.T) {
	for name, goOn := range map[string]func(*harness) (id string){
		"running": func(h *harness) string {
			h.elect()
			return "j"
		},
		"cancelled": func(h *harness) string {
			h.log["j"].Cancelled = true
			h.elect()
			if len(h.Pending().Commands) > 0 {
				t.Error("a job was adopted before it was resumed")
			}
			h.Resume("j", h.now)
			return "j"
		},
		"revived": func(h *harness) string {
			revived := h.log["j"].Revived("k")
			clear(h.log)
			h.elect()
			h.Revive(revived, h.now)
			return "k"
		},
	} {
		t.Run(name, func(t *testing.T) {
			h := halfDone(t)
			h.age(job.Numerics - 1)
			before := h.log["j"]
			id := goOn(h)
			h.commit()
			j := h.log[id]
			if j.Spec.Numerics != job.Numerics || j.Spec.Digest() != before.Spec.Digest() {
				t.Errorf("it has numerics %d, or another digest", j.Spec.Numerics)
			}
			if first := j.Spec.FirstNumerics(); first != job.Numerics-1 {
				t.Errorf("it is said to have begun with numerics %d", first)
			}
			if len(j.Checkpoints) > 0 || j.Runs[0].Ended() || j.Runs[1].Answers != 2 {
				t.Errorf("it has the checkpoints %v and the runs %+v", j.Checkpoints, j.Runs)
			}
			if id == "j" && !h.deleted["scratch/0-"] || h.deleted[h.jobs[id].scratch()] {
				t.Errorf("the deleted margins are %v", h.deleted)
			}
			h.work(nil)
			h.checkSolved(id, 0, 1)
			if got, want := h.log[id].Runs[0].Answers, before.Runs[0].Answers; got != want {
				t.Errorf("the finished run has %d answers, and had %d", got, want)
			}
		})
	}
}

func TestAFinishedJobAndOneOfLaterNumericsStayAsTheyAre(t *testing.T) {
	finished, later := newHarness(t, 1), halfDone(t)
	finished.submit("j", jobtest.Spec(3, search.SFFS))
	finished.work(nil)
	finished.age(job.Numerics - 1)
	later.age(job.Numerics + 1)
	for _, h := range []*harness{finished, later} {
		h.elect()
		h.Resume("j", h.now)
		if commands := h.Pending().Commands; len(commands) > 0 || len(h.leaseAll("w")) > 0 {
			t.Errorf("it has tasks, or the commands %+v", commands)
		}
	}
	if wait := later.Waiting("j"); wait.For != job.NeedsRelease {
		t.Errorf("the later job waits for %q", wait)
	}
}
