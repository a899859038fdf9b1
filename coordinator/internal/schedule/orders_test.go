package schedule

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tandem-fs/tandem/internal/job"
	"github.com/tandem-fs/tandem/internal/job/search"
	"github.com/tandem-fs/tandem/internal/job/task"
	"github.com/tandem-fs/tandem/internal/testkit/jobtest"
)

func withPlugin(id, fingerprint string) Worker {
	return Worker{ID: id, Threads: 1, Plugins: map[string]string{"forest": fingerprint}}
}

// pluginSpec has a run of a plugin, then one of a built-in learner.
func pluginSpec() *job.Spec {
	spec := jobtest.Spec(3, search.SFFS, search.SFFS)
	spec.Learners = append(spec.Learners, job.Learner{Name: "trees", Plugin: "forest"})
	spec.Runs[0].Learner = 1
	spec.Runs[0].Views[0].Learner = 1
	return spec
}

func TestAPluginRunWaitsForAWorkerWithThePinnedPlugin(t *testing.T) {
	h, old, updated := newHarness(t, 1), withPlugin("old", "v1"), withPlugin("updated", "v2")
	h.submit("j", pluginSpec())
	h.work(nil)
	h.checkSolved("j", 1)
	if h.log["j"].Runs[0].Answers > 0 ||
		h.Waiting("j").String() != `a worker with plugin "forest"` {
		t.Fatalf("the plugin's run waits for %q", h.Waiting("j").String())
	}
	if _, ok := h.Lease(old, h.now); !ok {
		t.Fatal("a worker with the plugin gets no task")
	}
	h.commit()
	h.elect()
	h.Heartbeat(updated, h.now)
	if _, ok := h.Lease(updated, h.now); ok || !strings.Contains(h.Waiting("j").String(), `"v1"`) {
		t.Errorf("another fingerprint is served: %v; the job waits for %q", ok, h.Waiting("j").String())
	}
	h.Heartbeat(old, h.now)
	if waiting := h.Waiting("j").String(); waiting != "" {
		t.Errorf("it still waits for %q", waiting)
	}
	for lease, ok := h.Lease(old, h.now); ok; lease, ok = h.Lease(old, h.now) {
		h.Report(old, task.Report{Ticket: lease.Ticket, Result: new(jobtest.Evaluate(lease.Task))}, h.now)
	}
	h.checkSolved("j", 0, 1)
}

func TestResumeTakesAMendedPluginOnlyIfTheBrokenOneLeftNothing(t *testing.T) {
	for answers, want := range []bool{true, false} {
		h, broken, spec := newHarness(t, 1), withPlugin("broken", "v1"), pluginSpec()
		spec.Runs = spec.Runs[:1]
		h.submit("j", spec)
		for h.Job("j").Runs[0].Answers < answers {
			lease, _ := h.Lease(broken, h.now)
			h.Report(broken, task.Report{Ticket: lease.Ticket, Result: new(jobtest.Evaluate(lease.Task))}, h.now)
		}
		lease, _ := h.Lease(broken, h.now)
		h.Report(broken, task.Report{Ticket: lease.Ticket, Failure: "a bug"}, h.now)
		h.Resume("j", h.now)
		if _, served := h.Lease(withPlugin("mended", "v2"), h.now); served != want {
			t.Errorf("after %d answers, the mended plugin is served: %v", answers, served)
		}
	}
}

func TestAResultUnderAPinThatWasLostIsNotUsed(t *testing.T) {
	h, old, updated := newHarness(t, 1), withPlugin("old", "v1"), withPlugin("updated", "v2")
	spec := pluginSpec()
	spec.Runs = spec.Runs[:1]
	h.submit("j", spec)
	late, _ := h.Lease(old, h.now)
	h.elect()
	h.Lease(updated, h.now)
	h.Report(old, task.Report{Ticket: late.Ticket, Result: new(jobtest.Evaluate(late.Task))}, h.now)
	h.commit()
	if h.Progress("j", 0).Done > 0 || h.log["j"].Plugins["forest"] != "v2" {
		t.Errorf("progress %+v under %v", h.Progress("j", 0), h.log["j"].Plugins)
	}
}

func TestTheBudgetCountsOnlyWorkAndOutlivesALeader(t *testing.T) {
	h, spec := newHarness(t, 1), jobtest.Spec(5, search.SFFS, search.DualSFFS)
	spec.Budget = time.Minute
	h.submit("j", spec)
	stopped := func() bool { h.commit(); return h.log["j"].Runs[0].Stopped }
	h.pass(2 * time.Minute)
	h.Report(Worker{}, task.Report{Ticket: h.lease("w").Ticket, Outage: "no route"}, h.now)
	slow := h.lease("w")
	h.pass(2*time.Minute, slow)
	if stopped() {
		t.Fatal("waiting for a worker or for the store spent the budget")
	}
	h.answer(slow, time.Second)
	h.pass(40*time.Second, h.lease("w"))
	if stopped() {
		t.Fatal("it stopped early")
	}
	h.elect()
	h.pass(20*time.Second+clockEvery, h.lease("w"))
	if !stopped() {
		t.Fatalf("it goes on after %v", h.log["j"].Worked)
	}
	h.work(func(l task.Lease) bool {
		if l.Task.Kind != task.Finish {
			t.Errorf("a %s task after the stop", l.Task.Kind)
		}
		return true
	})
	if state := h.log["j"].State(); state != job.Done {
		t.Errorf("the job is %s", state)
	}
}

func TestSweepingACancelledJobSparesWhatItsResumptionStores(t *testing.T) {
	h := newHarness(t, 1)
	h.submit("j", jobtest.Spec(10, search.DualSFFS))
	h.answer(h.lease("w"), time.Minute)
	held := h.lease("w")
	h.pass(checkpointEvery, held)
	h.Cancel("j", h.now)
	if unwanted := h.Renew([]task.Ticket{held.Ticket}, h.now); len(unwanted) != 1 || len(h.leaseAll("w")) > 0 {
		t.Error("work goes on")
	}
	garbage := h.Pending().Garbage
	h.Resume("j", h.now)
	h.work(func(l task.Lease) bool {
		for _, m := range h.boardWanting(l.Ticket).margins {
			if m != nil && slices.ContainsFunc(garbage,
				func(g Garbage) bool { return strings.HasPrefix(m.Folder+"/", g.Prefix) }) {
				t.Fatalf("%s is among %v", m.Folder, garbage)
			}
		}
		return true
	})
	h.checkSolved("j", 0)
}

func TestResumingRetriesAFailedRun(t *testing.T) {
	h := newHarness(t, 1)
	h.submit("j", jobtest.Spec(3, search.SFFS, search.DualSFFS))
	h.Report(Worker{}, task.Report{Ticket: h.lease("w").Ticket, Failure: "out of memory"}, h.now)
	h.work(nil)
	if h.log["j"].State() != job.Failed {
		t.Fatalf("the job is %s", h.log["j"].State())
	}
	h.Resume("j", h.now)
	h.work(nil)
	h.checkSolved("j", 0, 1)
}
